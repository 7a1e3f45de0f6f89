package review

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/site"
)

// settle is the wait before work that follows a burst of events from git or rm -r, so that it is
// done once and after them.
const settle = 300 * time.Millisecond

// Watch makes subscribers hear of other processes' changes. Calling it again does nothing.
func (w *Workspace) Watch() {
	w.watcher.Start()
	w.timers.Within("git's folders", 0, func() { // A worktree's and a submodule's lie outside the root.
		if c := w.Git.Now(); c.Dir != "" {
			for _, dir := range []string{c.Dir, filepath.Join(c.Common, "refs", "heads")} {
				if rel, err := filepath.Rel(w.Root(), dir); err == nil {
					w.watcher.Add(filepath.ToSlash(rel))
				}
			}
		}
		w.Store.Changed(nil)
	})
}

// changed tells each part of the paths that changed on disk.
func (w *Workspace) changed(paths []string) {
	change := event.Change{Runs: w.Tree.Changed(paths)}
	ledger, live := path.Join(state.Name, runs.LedgerFile), path.Join(state.Name, state.Live)
	for _, name := range paths {
		// A folder that has just come is reported alone, without what was put in it before it was watched.
		change.Runs = change.Runs || tree.Within(ledger, name) || tree.Within(name, live)
		if dir, ok := w.mayHaveBroughtQueues(name); ok && w.Store.Listed() {
			w.timers.After("walk "+dir, settle, func() { w.Store.Rediscover(dir) })
		}
		if name == ledger && w.Git.Now().Dir != "" {
			w.timers.Within("back up runs", settle, w.Runs.BackUp)
		}
		if tree.IsPlan(name) && w.Git.Now().Dir != "" {
			w.timers.After("back up "+name, settle, func() { w.Plans.BackUp(name) })
		}
		if name == "." || tree.Within(name, state.Name) {
			w.timers.After("presence", settle, w.Presence.Renew)
		}
	}
	for _, file := range w.Text.Followed() {
		if slices.ContainsFunc(paths, func(name string) bool { return bearsOn(name, file) }) {
			change.Files = append(change.Files, file)
			w.Text.DiskChanged(file)
			w.Edits.ResolveSaved(file)
		}
	}
	w.Events.Publish(change)
	w.Store.Changed(paths)
}

// bearsOn reports whether a change to a path can change how a file reads: it holds the file, or configures its site.
func bearsOn(name, file string) bool {
	return tree.Within(file, name) || site.IsConfig(path.Base(name)) && tree.Within(file, path.Dir(name))
}

// mayHaveBroughtQueues returns the folder to search after a path has changed. A new folder can arrive with its queues,
// and a checkout or a merge can bring some into folders that nobody watches.
func (w *Workspace) mayHaveBroughtQueues(name string) (dir string, ok bool) {
	if tree.IsOwn(name) {
		return ".", slices.Contains([]string{"HEAD", "ORIG_HEAD", "index"}, path.Base(name))
	}
	info, err := os.Lstat(w.Abs(name))
	return name, err == nil && info.IsDir() && (name == "." || !tree.IsSkipped(path.Base(name)))
}
