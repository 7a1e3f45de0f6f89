package state_test

import (
	"context"
	"slices"
	"testing"

	"github.com/gofrs/flock"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// contended returns a state folder whose lock another process holds, and the way to let go of it.
func contended(t *testing.T) (fixture.Folder, *state.Dir, *flock.Flock) {
	f := fixture.NewFolder(t)
	f.Put(".sidenote/lock", "")
	other := flock.New(f.Path(".sidenote/lock"))
	f.OK(other.Lock())
	t.Cleanup(func() { f.OK(other.Close()) })
	return f, state.New(f.FS()), other
}

func TestWaitingForTheLockEndsWithItsContext(t *testing.T) {
	f, dir, _ := contended(t)
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	f.Fails(dir.Locked(ctx, func(tx *state.Tx) error { return tx.Write("x", "") }), "canceled")
}

func TestSoonKeepsOrderAndDoesNotWait(t *testing.T) {
	f, dir, other := contended(t)
	var order []int
	for i := range 3 {
		dir.Soon(func(*state.Tx) error { order = append(order, i); return nil })
	}
	f.OK(other.Unlock())
	dir.Close()
	dir.Soon(func(*state.Tx) error { order = append(order, 3); return nil })
	if !slices.Equal(order, []int{0, 1, 2, 3}) {
		t.Errorf("they ran as %v", order)
	}
}

func TestPresenceNeedsNoLock(t *testing.T) {
	f, dir, _ := contended(t)
	editor, cli := state.NewPresence(dir, nil), state.NewPresence(state.New(f.FS()), nil)
	editor.SetUnsaved("a.md", true)
	f.Fails(cli.CheckSaved("b.md", "a.md"), "a.md has unsaved changes")
	editor.Close()
	f.OK(cli.CheckSaved("a.md"))
}
