package tree_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

type started struct{}

func (started) Add(string)    {}
func (started) Started() bool { return true }

func documents(f fixture.Folder) (*tree.Tree, func(folder string, want ...string)) {
	files := tree.New(f.T.Context(), fixture.Must(tree.At(f.Dir)), started{})
	return files, func(folder string, want ...string) {
		f.T.Helper()
		if diff := cmp.Diff(want, fixture.Must(files.Documents(folder))); diff != "" {
			f.T.Error(diff)
		}
	}
}

func TestDocumentsAreWhatGitDoesNotIgnore(t *testing.T) {
	f := fixture.NewFolder(t)
	for _, file := range []string{"a.md", "deleted.md", "docs/B b.MD", "docs/c.html", "main.go", "site/built.html", "vendor/x.md", ".github/y.md"} {
		f.Put(file, "text")
	}
	_, expect := documents(f)
	expect(".", "a.md", "deleted.md", "docs/B b.MD", "docs/c.html", "site/built.html")
	f.Put(".gitignore", "site/\n")
	f.CommitAll()
	f.Put("untracked.md", "text")
	f.OK(os.Remove(f.Path("deleted.md")))
	_, expect = documents(f)
	expect(".", "a.md", "docs/B b.MD", "docs/c.html", "untracked.md")
	expect("site", "site/built.html")
	expect(".github", ".github/y.md")
}

func TestTheListIsKeptUntilADocumentComesOrGoes(t *testing.T) {
	f := fixture.NewFolder(t)
	f.Put("docs/a.md", "text")
	files, expect := documents(f)
	expect(".", "docs/a.md")
	f.Put("new/b.md", "text")
	files.Changed([]string{"docs/a.md", "docs/a.md~", ".sidenote/runs.json"})
	expect(".", "docs/a.md")
	files.Changed([]string{"new"})
	expect(".", "docs/a.md", "new/b.md")
	f.OK(os.RemoveAll(f.Path("docs")))
	files.Changed([]string{"docs"})
	expect(".", "new/b.md")
}
