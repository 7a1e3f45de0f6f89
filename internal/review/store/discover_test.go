package store_test

import (
	"os"
	"slices"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
)

func TestAFolderThatOnlyTheJournalNamesIsFoundAfterAWriteOfOurOwn(t *testing.T) {
	f := fixture.NewFolder(t)
	f.Put("a.md", fixture.Plan)
	f.Put("docs/b.md", fixture.Plan)
	f.CommitAll()
	ours, theirs := storetest.Open(f), storetest.Open(f)
	ours.Add("a.md", "First")
	fixture.Must(ours.Files())
	theirs.Add("docs/b.md", "Elsewhere")
	f.OK(os.RemoveAll(f.Path(".sidenote")))
	ours.Add("a.md", "Second")
	if files := fixture.Must(ours.Files()); !slices.Equal(files, []string{"a.md", "docs/b.md"}) {
		t.Errorf("got %q", files)
	}
}
