package review

import (
	"cmp"
	"context"
	"path"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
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
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/internal/review/viewcache"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
	"github.com/sidenote-lsp/sidenote/queue"
)

// openParts gives each part what it needs of the others. Where one needs a part that is opened after it, it gets a
// function that looks that part up when it is called.
func (w *Workspace) openParts(lifetime context.Context) {
	w.Git = git.Track(w.Root())
	w.watcher = watch.New(w.Root(), w.changed)
	w.watcher.Add(path.Join(state.Name, state.Live))
	w.watcher.Add(".git")
	w.Tree = tree.New(lifetime, w.Paths, w.watcher)
	w.Reach = consent.Reach{Answers: consent.For(w.Root()), IsIgnored: w.isIgnored, IsLink: w.isLink}

	repo := git.At(w.Root())
	w.openStore()
	w.openTexts()
	w.openRuns(repo)

	w.People = people.New(repo, w.Store)
	w.Names = names.New(w.Store, w.Runs.MarkNamed)
	w.Threads = threads.New(w.Store, w.Runs)
	w.Edits = edits.New(edits.Deps{
		FS: w.fs, State: w.state, Store: w.Store, Text: w.Text, Events: w.Events, Now: w.now,
		Editor: func() edits.Editor { return w.Editor() }, Read: w.viewWith, Documents: w.Tree.Documents,
		Applied: w.views.Applied, ChangeApplied: w.views.ChangeApplied,
		CheckSaved: w.Presence.CheckSaved, May: w.Threads.May, MayReach: w.Reach.Check, Witness: w.Runs.Witness,
	})
}

func (w *Workspace) openStore() {
	w.Captures = capture.In(w.state)
	w.Store = store.New(store.Deps{
		FS: w.fs, State: w.state, Tree: w.Tree, Git: w.Git, Watcher: w.watcher, Events: w.Events, Timers: w.timers, Now: w.now,
		Committed: w.Captures.Outdate,
		LastSeen:  func(file string) string { return w.Runs.LastSeen(file) },
		Place: func(file, text string, threads []*queue.Thread) []anchor.State {
			return view.States(w.Text.Syntax(file), text, threads)
		},
	})
	w.Sharing = sharing.New(sharing.Deps{FS: w.fs, State: w.state, Store: w.Store, Git: w.Git})
}

func (w *Workspace) openTexts() {
	w.Presence = state.NewPresence(w.state, func(file string) bool {
		keys, _ := w.Store.Keys(file) // A queue that cannot be read has nothing to send.
		return len(keys) > 0
	})
	w.Text = text.New(text.Deps{
		Paths: w.Paths, FS: w.fs, Watcher: w.watcher, Now: w.now, Snapshot: w.state.Snapshot,
		Recheck: func(file string, delay time.Duration) {
			w.timers.After("save of "+file, delay, func() { w.changed([]string{file}) })
		},
		Buffered: func(file string, unsaved bool) {
			w.Presence.SetUnsaved(file, unsaved)
			w.Events.Publish(event.Change{Files: []string{file}})
		},
	})
	w.Changes = change.New(change.Deps{
		FS: w.fs, Git: w.Git,
		Documents: func() ([]string, error) { return w.Tree.Documents(".") },
		Parse:     func(file, source string) (*document.Document, error) { return w.Text.Syntax(file).Parse(source) },
	})
	w.views = viewcache.New(w.Text, w.Git, func(revision string) bool {
		_, kept := w.state.Snapshot(revision)
		return kept
	})
}

func (w *Workspace) openRuns(repo git.Repo) {
	w.Runs = runs.New(runs.Deps{
		State: w.state, Threads: w.Store, Git: repo, Watcher: w.watcher, Events: w.Events, Timers: w.timers, Now: w.now,
		Journal: func() runs.Journal { return w.journal() },
		Disk:    w.Text.Disk, Modified: w.modified, Order: w.views.Order, Checkpoint: w.Changes.Checkpoint,
		CheckSaved: w.Presence.CheckSaved, Announce: w.Presence.Ask, Neighbours: w.neighbours, Closed: w.Captures.DropBatchImages,
	})
	w.Plans = plans.New(plans.Deps{State: w.state, Journal: w.journal, Now: w.now, Witness: w.Runs.Witness})
	w.Since = since.New(since.Deps{Runs: w.Runs.List, Changes: w.Changes, Snapshot: w.state.Snapshot, Follow: w.Store.Follow, View: w.View})
}

func (w *Workspace) journal() journal.Journal { return journal.Of(w.Git.Now()) }

// modified returns when a file was last written, or now if it is gone.
func (w *Workspace) modified(file string) time.Time {
	if info, err := w.fs.Stat(file); err == nil {
		return info.ModTime()
	}
	return w.now()
}

// isIgnored reports whether git ignores a file, or the one that it is a link to.
func (w *Workspace) isIgnored(file string) bool {
	target, _ := w.Rel(w.Abs(file)) // Reading it refuses a link that leads out.
	return w.Git.Now().IsIgnored(cmp.Or(target, file))
}

// isLink reports whether a name leads to another file, or out of the workspace.
func (w *Workspace) isLink(file string) bool {
	target, _ := w.Rel(w.Abs(file))
	return target != file
}
