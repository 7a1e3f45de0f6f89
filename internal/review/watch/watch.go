package watch

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// gather is how long events are collected after the first, so that the steps of one save make one
// report. It adds to the time from save to page.
const gather = 3 * time.Millisecond

// A Watcher follows folders under one root. It is safe for concurrent use.
type Watcher struct {
	root   string
	report func(paths []string)
	// onlyRoot has every other folder polled. On Windows a watch holds its folder open, and git could then neither remove
	// it nor rename a folder above it.
	onlyRoot bool
	wake     chan struct{}
	stop     chan struct{}
	done     chan struct{}

	mu              sync.Mutex
	started, closed bool
	system          *fsnotify.Watcher // nil when none can be had
	wanted          map[string]bool
	polled          map[string]listing
}

// New returns a watcher that only notes the folders it is given, until it is started. It then calls report, from one
// goroutine, with slash-separated paths relative to root. A folder's path means that anything below it may have
// changed, so "." means everything.
func New(root string, report func(paths []string)) *Watcher {
	return &Watcher{
		root: root, report: report, onlyRoot: runtime.GOOS == "windows",
		wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
		wanted: map[string]bool{}, polled: map[string]listing{},
	}
}

// Start begins to watch. Calling it again does nothing.
func (w *Watcher) Start() { w.start(fsnotify.NewWatcher) }

func (w *Watcher) start(open func() (*fsnotify.Watcher, error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.started || w.closed {
		return
	}
	w.started = true
	w.system, _ = open() // Without one, every folder is polled.
	for _, dir := range slices.Sorted(maps.Keys(w.wanted)) {
		w.arm(dir)
	}
	go w.run()
}

// Started reports whether changes are being reported.
func (w *Watcher) Started() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.started
}

// Close stops the watcher and waits for a report in progress.
func (w *Watcher) Close() error {
	w.mu.Lock()
	running := w.started && !w.closed
	w.closed = true
	w.mu.Unlock()
	if !running {
		return nil
	}
	close(w.stop)
	<-w.done
	if w.system == nil {
		return nil
	}
	return w.system.Close()
}

// Add follows a folder from now on, whether or not it exists yet.
func (w *Watcher) Add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.want(dir)
}

func (w *Watcher) want(dir string) {
	if w.wanted[dir] {
		return
	}
	w.wanted[dir] = true
	if filepath.IsLocal(dir) { // Git's folder can lie outside, and its ancestors are not ours.
		w.want(path.Dir(dir))
	}
	if w.started {
		w.arm(dir)
	}
}

func (w *Watcher) arm(dir string) {
	if w.system != nil && (dir == "." || !w.onlyRoot) {
		// A missing folder needs no watch: its parent's will see it come.
		if err := w.system.Add(w.abs(dir)); err == nil || errors.Is(err, fs.ErrNotExist) {
			delete(w.polled, dir)
			return
		}
	}
	if _, ok := w.polled[dir]; !ok {
		w.polled[dir] = list(w.abs(dir))
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// rearm renews the watches on and below a folder that went or came, parents first.
func (w *Watcher) rearm(top string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.wanted[top] {
		return
	}
	for _, dir := range slices.Sorted(maps.Keys(w.wanted)) {
		if tree.Within(dir, top) {
			if w.system != nil {
				_ = w.system.Remove(w.abs(dir)) // It may be gone, or follow the folder to a new name.
			}
			w.arm(dir)
		}
	}
}

func (w *Watcher) abs(dir string) string { return filepath.Join(w.root, filepath.FromSlash(dir)) }

func (w *Watcher) run() {
	defer close(w.done)
	var (
		events      <-chan fsnotify.Event
		failures    <-chan error
		flush, poll <-chan time.Time
		changed     = map[string]bool{}
	)
	if w.system != nil {
		events, failures = w.system.Events, w.system.Errors
	}
	for {
		select {
		case <-w.stop:
			return
		case event := <-events:
			if name, err := filepath.Rel(w.root, event.Name); err == nil && event.Op != fsnotify.Chmod {
				changed[filepath.ToSlash(name)] = true
			}
		case <-failures:
			changed["."] = true // Events were lost.
		case <-w.wake:
			if poll == nil {
				poll = time.After(pollEvery)
			}
		case <-poll:
			if poll = nil; w.poll(changed) {
				poll = time.After(pollEvery)
			}
		case <-flush:
			paths := slices.Sorted(maps.Keys(changed))
			flush, changed = nil, map[string]bool{}
			for _, name := range paths {
				w.rearm(name)
			}
			w.report(paths)
		}
		if flush == nil && len(changed) > 0 {
			flush = time.After(gather)
		}
	}
}
