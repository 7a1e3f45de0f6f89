package review

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Workspace is one root folder under review.
type Workspace struct {
	root     string
	fs       *os.Root
	state    *state.Dir
	presence *state.Presence
	now      func() time.Time
	user     func() queue.Author
	authors  func() []queue.Mention
	walking  sync.Mutex
	tasks    sync.WaitGroup

	// mu guards what follows. It is never held while a file is read or another lock is taken.
	mu       sync.Mutex
	sources  map[string]*source
	folders  map[string]*queue.Folder
	joined   map[string]*joined
	unsaved  map[string]bool
	servers  []string
	editor   Editor
	watcher  *watch.Watcher
	walked   bool // since the watch began
	followed map[string]bool
	subs     map[*Subscription]bool
	timers   map[string]*time.Timer
	closed   bool
}

// Open returns the workspace at root. It reads and creates nothing.
func Open(root string) (*Workspace, error) {
	resolved, err := resolve(root)
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, disk.Named(root, err)
	}
	w := &Workspace{
		root: resolved, fs: dir, state: state.New(dir), now: time.Now,
		sources: map[string]*source{}, folders: map[string]*queue.Folder{}, unsaved: map[string]bool{},
		followed: map[string]bool{}, subs: map[*Subscription]bool{}, timers: map[string]*time.Timer{},
		joined: map[string]*joined{},
	}
	w.presence = w.state.Presence()
	w.user = sync.OnceValue(w.findUser)
	w.authors = sync.OnceValue(w.gitAuthors)
	return w, nil
}

// Close stops watching and withdraws what this process announced.
func (w *Workspace) Close() error {
	w.mu.Lock()
	watcher, again := w.watcher, w.closed
	w.closed = true
	for _, timer := range w.timers {
		timer.Stop()
	}
	w.mu.Unlock()
	if again {
		return nil
	}
	var err error
	if watcher != nil {
		err = watcher.Close()
	}
	w.tasks.Wait()
	return errors.Join(err, w.announce(), w.fs.Close())
}

// Root returns the workspace's folder, with symbolic links resolved.
func (w *Workspace) Root() string { return w.root }

// Abs returns a file's path in the operating system.
func (w *Workspace) Abs(file string) string { return filepath.Join(w.root, filepath.FromSlash(file)) }

// Rel turns a path of the operating system, which need not exist, into a file of the workspace.
// All the links to one file give the same answer.
func (w *Workspace) Rel(path string) (string, error) {
	resolved, err := resolve(path)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(w.root, resolved)
	if err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s is outside the workspace %s", path, w.root)
	}
	return filepath.ToSlash(rel), nil
}

// after runs f once no other call with the same key has come for a while. Close cancels it, or
// waits for it.
func (w *Workspace) after(key string, delay time.Duration, f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	if earlier := w.timers[key]; earlier != nil {
		earlier.Stop()
	}
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		w.mu.Lock()
		if w.closed || w.timers[key] != timer {
			w.mu.Unlock()
			return
		}
		delete(w.timers, key)
		w.tasks.Add(1)
		w.mu.Unlock()
		defer w.tasks.Done()
		f()
	})
	w.timers[key] = timer
}
