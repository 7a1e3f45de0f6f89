package review

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
	"github.com/sidenote-lsp/sidenote/queue"
)

// settle is the wait before work that follows a burst of events from git or rm -r, so that it is
// done once and after them.
const settle = 300 * time.Millisecond

// Watch makes subscribers hear of other processes' changes. Calling it again does nothing.
func (w *Workspace) Watch() {
	w.mu.Lock()
	if w.watcher != nil || w.closed {
		w.mu.Unlock()
		return
	}
	watcher := watch.New(w.root, w.changed)
	w.watcher = watcher
	dirs := append(slices.Collect(maps.Keys(w.folders)), path.Join(state.Name, state.Live), ".git")
	for file := range w.followed {
		dirs = append(dirs, path.Dir(file))
	}
	w.mu.Unlock()
	for _, dir := range dirs {
		watcher.Add(dir)
	}
}

func (w *Workspace) watching() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.watcher != nil
}

// Follow makes a watch report changes to a file that is never viewed, such as a page's style sheet.
func (w *Workspace) Follow(file string) {
	if !fs.ValidPath(file) {
		return
	}
	w.mu.Lock()
	watcher := w.watcher
	w.followed[file] = true
	w.mu.Unlock()
	if watcher != nil {
		watcher.Add(path.Dir(file))
	}
}

// changed turns paths that changed on disk into a [Change].
func (w *Workspace) changed(paths []string) {
	var change Change
	w.mu.Lock()
	followed, known, walked := maps.Clone(w.followed), maps.Clone(w.folders), w.walked
	w.mu.Unlock()

	var tops []string          // anything below these may have changed
	dirty := map[string]bool{} // folders whose queues may have changed
	for _, name := range paths {
		switch {
		case queue.IsLog(path.Base(name)):
			dirty[path.Dir(name)] = true
		case watch.Within(name, ".git"):
			// A checkout or a merge can bring queues into folders that nobody watches.
			if walked && slices.Contains([]string{".git/HEAD", ".git/ORIG_HEAD", ".git/index"}, name) {
				w.after("walk", settle, func() { w.rediscover(".") })
			}
		case strings.HasPrefix(name, state.Name+"/"):
			change.Runs = change.Runs || name == path.Join(state.Name, ledgerFile) || watch.Within(name, path.Join(state.Name, state.Live))
		default:
			tops = append(tops, name)
			if info, err := os.Lstat(w.Abs(name)); walked && err == nil && info.IsDir() && (name == "." || !isSkipped(path.Base(name))) {
				w.after("walk "+name, settle, func() { w.rediscover(name) })
			}
		}
		if name == "." || watch.Within(name, state.Name) {
			w.after("presence", settle, func() { _ = w.announce() }) // The next change tries again.
		}
	}
	below := func(name string) bool {
		return slices.ContainsFunc(tops, func(top string) bool { return watch.Within(name, top) })
	}
	for _, dir := range w.knownFolders() {
		if known[dir] == nil || below(dir) {
			dirty[dir] = true
		}
	}
	for _, dir := range w.joinedTo(dirty) {
		dirty[dir] = true
	}
	for file := range followed {
		if below(file) || dirty[path.Dir(file)] || dirty[appFolder] && w.hasSource(file) {
			change.Files = append(change.Files, file)
		}
		if below(file) {
			w.noticeDisk(file)
		}
	}
	w.publish(change)
	w.publishQueues(slices.Collect(maps.Keys(dirty)))
}

func (w *Workspace) hasSource(file string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sources[file] != nil
}

// rediscover walks a folder again and announces the queues that are new.
func (w *Workspace) rediscover(dir string) {
	before := w.knownFolders()
	_ = w.Discover(dir) // It may be gone again.
	w.publishQueues(slices.DeleteFunc(w.knownFolders(), func(dir string) bool {
		_, known := slices.BinarySearch(before, dir)
		return known
	}))
}

func (w *Workspace) publishQueues(dirs []string) {
	change := Change{Runs: len(dirs) > 0, App: slices.Contains(dirs, appFolder)}
	w.mu.Lock()
	listed := w.walked
	w.mu.Unlock()
	if listed { // Else nobody has asked about files that they do not follow.
		w.eachQueue(dirs, func(dir string, c *queue.Contents) {
			change.Files = append(change.Files, filesOf(storedIn(dir, c))...)
		})
	}
	w.publish(change)
}
