package plans_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/internal/review/plans"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

func TestAnyTitleNamesAPlan(t *testing.T) {
	for title, want := range map[string]string{"Launch plan": "launch-plan", "../../README.MD": "readme", "発売 計画": "発売-計画", "?": "plan"} {
		if got := plans.FileFor(title); got != tree.Plans+"/"+want+".md" {
			t.Errorf("%q is %s", title, got)
		}
	}
	long := strings.Repeat("計", 300)
	if a, b := plans.FileFor(long+"a"), plans.FileFor(long+"b"); a == b || len(a) > 200 {
		t.Errorf("long titles gave %s and %s", a, b)
	}
	if got := plans.Title("\ufeff#hashtag\r## The plan \r\n# Later\n"); got != "The plan" {
		t.Errorf("the title is %q", got)
	}
}

func TestPlansOutlastTheirFolderButOneCanBeDeleted(t *testing.T) {
	f, gitDir := fixture.NewFolder(t), t.TempDir()
	root := fixture.Must(os.OpenRoot(f.Dir))
	defer root.Close()
	p := plans.New(plans.Deps{
		State: state.New(root), Now: time.Now, Witness: func(*state.Tx, ...runs.Edit) error { return nil },
		Journal: func() journal.Journal { return journal.Of(&git.Checkout{Dir: gitDir, Common: gitDir}) },
	})
	kept, dropped := plans.FileFor("kept"), plans.FileFor("dropped")
	f.OK(p.Put(t.Context(), dropped, "# Dropped"))
	f.OK(os.Remove(f.Path(dropped)))
	f.OK(p.Put(t.Context(), kept, "# Kept"))
	f.Put(kept, "# Edited")
	p.BackUp(kept)
	f.Fails(p.Put(t.Context(), kept, "\xff"), "not UTF-8")
	f.OK(os.RemoveAll(f.Path(state.Name)))
	if all := p.List(); len(all) != 1 || all[0].File != kept || all[0].Title != "Edited" {
		t.Errorf("got %+v", all)
	}
}
