package review

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/internal/review/plans"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/sharing"
	"github.com/sidenote-lsp/sidenote/internal/review/since"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
	"github.com/sidenote-lsp/sidenote/queue"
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

	fs       *os.Root
	state    *state.Dir
	presence *state.Presence
	watcher  *watch.Watcher
	timers   *event.Timers
	views    *views
	editor   atomic.Pointer[Editor]
	now      func() time.Time
	user     func() queue.Author
	authors  func() []git.Person
	close    func() error
}

// An Option changes how a workspace is opened.
type Option func(*Workspace)

// WithClock replaces the system's clock, for a test.
func WithClock(now func() time.Time) Option { return func(w *Workspace) { w.now = now } }

// Open returns the workspace at root. It reads and creates nothing.
func Open(root string, options ...Option) (*Workspace, error) {
	paths, err := tree.At(root)
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(paths.Root())
	if err != nil {
		return nil, disk.Named(root, err)
	}
	w := &Workspace{Paths: paths, Events: &event.Hub{}, fs: dir, state: state.New(dir), timers: &event.Timers{}, now: time.Now}
	for _, option := range options {
		option(w)
	}
	lifetime, stop := context.WithCancel(context.Background())
	w.openParts(lifetime)
	w.close = sync.OnceValue(func() error {
		stop()
		err := w.watcher.Close()
		w.timers.Stop()
		w.state.Close()
		w.presence.Close()
		return errors.Join(err, dir.Close())
	})
	return w, nil
}

func (w *Workspace) openParts(lifetime context.Context) {
	repo := git.At(w.Root())
	w.Git = git.Track(w.Root())
	w.user = sync.OnceValue(func() queue.Author { return userOf(repo) })
	w.authors = sync.OnceValue(repo.Authors)
	w.watcher = watch.New(w.Root(), w.changed)
	w.watcher.Add(path.Join(state.Name, state.Live))
	w.watcher.Add(".git")
	w.Tree = tree.New(lifetime, w.Paths, w.watcher)
	w.Captures = capture.In(w.state)
	w.Store = store.New(store.Deps{
		FS: w.fs, State: w.state, Tree: w.Tree, Watcher: w.watcher, Events: w.Events, Now: w.now, Committed: w.Captures.Outdate,
		Git: w.Git, Timers: w.timers, LastSeen: func(file string) string { return w.Runs.LastSeen(file) },
		Place: func(file, text string, threads []*queue.Thread) []anchor.State {
			return view.States(w.Text.Syntax(file), text, threads)
		},
	})
	w.Sharing = sharing.New(sharing.Deps{FS: w.fs, State: w.state, Store: w.Store, Git: w.Git})
	w.Reach = consent.Reach{Answers: consent.For(w.Root()), IsIgnored: func(file string) bool {
		target, _ := w.Rel(w.Abs(file)) // Reading it refuses a link that leads out.
		return w.Git.Now().IsIgnored(cmp.Or(target, file))
	}, IsLink: func(file string) bool {
		target, _ := w.Rel(w.Abs(file))
		return target != file
	}}
	w.presence = state.NewPresence(w.state, func(file string) bool {
		keys, _ := w.Store.Keys(file) // A queue that cannot be read has nothing to send.
		return len(keys) > 0
	})
	w.Text = text.New(text.Deps{
		Paths: w.Paths, FS: w.fs, Watcher: w.watcher, Now: w.now, Snapshot: w.state.Snapshot,
		Recheck: func(file string, delay time.Duration) {
			w.timers.After("save of "+file, delay, func() { w.changed([]string{file}) })
		},
		Buffered: func(file string, unsaved bool) {
			w.presence.SetUnsaved(file, unsaved)
			w.Events.Publish(event.Change{Files: []string{file}})
		},
	})
	w.Changes = change.New(change.Deps{
		FS: w.fs, Git: w.Git, Documents: func() ([]string, error) { return w.Tree.Documents(".") },
		Parse: func(file, source string) (*document.Document, error) { return w.Text.Syntax(file).Parse(source) },
	})
	w.views = &views{text: w.Text, git: w.Git, files: map[string]*fileViews{}, kept: func(revision string) bool {
		_, kept := w.state.Snapshot(revision)
		return kept
	}}
	w.Runs = runs.New(runs.Deps{
		State: w.state, Threads: w.Store, Events: w.Events, Timers: w.timers, Now: w.now, Watcher: w.watcher,
		Disk: w.Text.Disk, Order: w.views.order, CheckSaved: w.presence.CheckSaved, Git: repo,
		Journal: func() runs.Journal { return journal.Of(w.Git.Now()) }, Closed: w.Captures.DropBatchImages, Neighbours: w.neighbours,
		Checkpoint: w.Changes.Checkpoint, Announce: w.presence.Ask, Modified: func(file string) time.Time {
			if info, err := w.fs.Stat(file); err == nil {
				return info.ModTime()
			}
			return w.now()
		},
	})
	w.Plans = plans.New(plans.Deps{State: w.state, Journal: func() journal.Journal { return journal.Of(w.Git.Now()) }, Now: w.now, Witness: w.Runs.Witness})
	w.Since = since.New(since.Deps{Runs: w.Runs.List, Changes: w.Changes, Snapshot: w.state.Snapshot, Follow: w.Store.Follow, View: w.View})
	w.Threads = threads.New(w.Store, w.Runs)
	w.Edits = edits.New(edits.Deps{
		FS: w.fs, State: w.state, Store: w.Store, Text: w.Text, Events: w.Events, Now: w.now,
		Editor: func() edits.Editor { return w.Editor() }, Read: w.viewWith, Documents: w.Tree.Documents, Marked: w.views.applied,
		Mark: w.views.changeApplied, CheckSaved: w.presence.CheckSaved, May: w.Threads.May, Witness: w.Runs.Witness,
		MayReach: w.Reach.Check,
	})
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
	return w.presence.Serve(url), nil
}

// Show announces that one of the owner's tabs shows a document, until stop is called. An ask then opens no other.
func (w *Workspace) Show(file string) (stop func()) { return w.presence.Show(file) }
