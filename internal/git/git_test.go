package git_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
)

func TestOutsideARepositoryEveryAnswerIsEmpty(t *testing.T) {
	repo := git.At(t.TempDir())
	if files, ok := repo.Files(); ok || len(files)+len(repo.Authors())+len(repo.Brought("a.md", git.Moment{}, "a", "b")) > 0 {
		t.Errorf("the files are %q", files)
	}
}

func TestReadingRunsNoProgramAndLeavesTheIndexAlone(t *testing.T) {
	f := fixture.NewFolder(t)
	f.Put(".gitignore", "site/\n")
	f.Put("日本 a.md", "one\n")
	f.CommitAll()
	f.Put("日本 a.md", "two\n")
	f.Put("new.md", "")
	f.Put("site/built.md", "")
	f.Git("config", "core.fsmonitor", "touch ran")
	t.Setenv("GIT_DIR", t.TempDir()) // as in another repository's hook
	index, repo := f.Read(".git/index"), git.At(f.Dir)
	files, _ := repo.Files()
	if diff := cmp.Diff([]string{".gitignore", "new.md", "日本 a.md"}, files); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[string]string{"HEAD": "one\n"}, repo.Texts("日本 a.md", "nowhere", "", "HEAD")); diff != "" {
		t.Error(diff)
	}
	if f.Has("ran") || f.Read(".git/index") != index {
		t.Error("git ran the program, or wrote the index")
	}
}
