package journal_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
)

func of(dir string) journal.Journal { return journal.Of(git.Track(dir).Now()) }

func lines(text string) [][]byte { return bytes.Fields([]byte(text)) }

func holds(t *testing.T, j journal.Journal, store journal.Store, document, want string) {
	t.Helper()
	if got := bytes.Join(j.Lines(store, document), []byte(" ")); string(got) != want {
		t.Errorf("%s %s has %q, want %q", store, document, got, want)
	}
}

func repository(t *testing.T) fixture.Folder {
	f := fixture.NewFolder(t)
	f.Put("plan.md", fixture.Plan)
	f.CommitAll()
	return f
}

func TestLinesOutlastACleanAndEveryWriteChangesTheToken(t *testing.T) {
	f := repository(t)
	j := of(f.Dir)
	j.Append(nil, journal.Private, "my docs/a.md", lines("one two"))
	first := j.Token()
	j.Append(nil, journal.Private, "my docs/a.md", lines("three"))
	j.Append(nil, journal.Shared, "plan.md", lines("four"))
	f.Git("clean", "-fdx")
	holds(t, of(f.Dir), journal.Private, "my docs/a.md", "one two three")
	holds(t, of(f.Dir), journal.Shared, "my docs/a.md", "")
	if got := j.Folders(); !slices.Equal(got, []string{".", "my docs"}) || j.Token() == first {
		t.Errorf("the folders are %q, and the token went from %q to %q", got, first, j.Token())
	}
	j.Replace(nil, journal.Private, "my docs/a.md", lines("two"))
	holds(t, j, journal.Private, "my docs/a.md", "two")
	j.Replace(nil, journal.Private, "my docs/a.md", nil)
	if left := j.In(journal.Private, "my docs").Versions(); len(left) != 0 {
		t.Errorf("%v is left", left)
	}
}

func TestOutsideARepositoryNothingIsWritten(t *testing.T) {
	f := fixture.NewFolder(t)
	t.Chdir(f.Dir)
	j := of(f.Dir)
	j.Append(nil, journal.Private, "a.md", lines("one"))
	j.Write(nil, "runs.json", []byte("{}"))
	if written := fixture.Must(filepath.Glob("*")); j.Exists() || len(written) > 0 {
		t.Errorf("wrote %q", written)
	}
}

func TestARemovedWorktreesJournalIsKeptApartUntilItExpires(t *testing.T) {
	f, linked := repository(t), filepath.Join(t.TempDir(), "topic")
	f.Git("worktree", "add", "--detach", linked)
	of(linked).Append(nil, journal.Private, "plan.md", lines("theirs"))
	holds(t, of(linked), journal.Private, "plan.md", "theirs")
	holds(t, of(f.Dir), journal.Private, "plan.md", "")
	removed := func() []journal.Journal { return journal.Removed(git.Track(f.Dir).Now()) }
	if len(removed()) != 0 {
		t.Fatal("a worktree in use counts as removed")
	}

	f.Git("worktree", "remove", "--force", linked)
	f.Git("worktree", "add", "--detach", linked)
	holds(t, of(linked), journal.Private, "plan.md", "")
	if len(removed()) != 1 {
		t.Fatalf("got %v, want the first worktree's journal", removed())
	}
	old := removed()[0]
	old.Expire(nil, time.Now().Add(-time.Hour))
	holds(t, old, journal.Private, "plan.md", "theirs")
	old.Expire(nil, time.Now().Add(time.Hour))
	holds(t, old, journal.Private, "plan.md", "")
}
