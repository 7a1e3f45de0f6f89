package review

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/names"
	"github.com/sidenote-lsp/sidenote/internal/review/people"
	"github.com/sidenote-lsp/sidenote/internal/review/plans"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/sharing"
	"github.com/sidenote-lsp/sidenote/internal/review/since"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/viewcache"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
)

// A Workspace is one root folder under review.
type Workspace struct {
	tree.Paths
	Tree     *tree.Tree
	Text     *text.Files
	Store    *store.Store
	Threads  threads.Threads
	Runs     *runs.Runs
	Edits    *edits.Edits
	Plans    plans.Plans
	Captures capture.Captures
	Events   *event.Hub
	Sharing  sharing.Sharing
	Reach    consent.Reach
	Git      *git.Tracker
	Changes  change.Changes
	Since    since.Rounds
	Names    names.Names
	People   people.People
	Presence *state.Presence

	fs      *os.Root
	state   *state.Dir
	watcher *watch.Watcher
	timers  *event.Timers
	views   *viewcache.Cache
	editor  atomic.Pointer[Editor]
	now     func() time.Time
	close   func() error
}

// Open returns the workspace at root. It reads and creates nothing.
func Open(root string) (*Workspace, error) { return open(root, time.Now) }

func open(root string, now func() time.Time) (*Workspace, error) {
	paths, err := tree.At(root)
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(paths.Root())
	if err != nil {
		return nil, disk.Named(root, err)
	}
	w := &Workspace{Paths: paths, Events: &event.Hub{}, fs: dir, state: state.New(dir), timers: &event.Timers{}, now: now}
	lifetime, stop := context.WithCancel(context.Background())
	w.openParts(lifetime)
	w.close = sync.OnceValue(func() error {
		stop()
		err := w.watcher.Close()
		w.timers.Stop()
		w.state.Close()
		w.Presence.Close()
		return errors.Join(err, dir.Close())
	})
	return w, nil
}

// Close stops watching and withdraws what this process announced.
func (w *Workspace) Close() error { return w.close() }

// Serve announces that a preview listens at url, which must hold no token, until stop is called.
// Where nothing can be written it still succeeds, so that a read-only workspace can be read.
func (w *Workspace) Serve(ctx context.Context, url string) (stop func(), err error) {
	if _, err := w.Runs.Tally(); err != nil {
		return nil, err
	}
	_ = w.Runs.Resume(ctx)
	w.timers.After("collect", settle, w.collectDaily)
	return w.Presence.Serve(url), nil
}
