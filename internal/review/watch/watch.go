// Package watch reports which paths of a workspace changed.
//
// It watches folders, not files, since editors and agents save by rename. It also watches each
// folder's ancestors, and so notices when git removes a folder and brings it back, which leaves a
// plain watch deaf. A folder that the system will not watch is polled.
package watch

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// gather is how long events are collected after the first, so that the steps of one save make one
// report. It adds to the time from save to page.
const gather = 3 * time.Millisecond

// A Watcher follows folders under one root. It is safe for concurrent use.
type Watcher struct {
	root   string
	report func(paths []string)
	system *fsnotify.Watcher // nil when none can be had
	wake   chan struct{}
	stop   chan struct{}
	done   chan struct{}

	mu     sync.Mutex
	wanted map[string]bool
	polled map[string]listing
}

// New starts a watcher. It calls report, from one goroutine, with slash-separated paths relative to
// root. A folder's path means that anything below it may have changed, so "." means everything.
func New(root string, report func(paths []string)) *Watcher {
	system, _ := fsnotify.NewWatcher() // Without one, every folder is polled.
	return start(root, system, report)
}

func start(root string, system *fsnotify.Watcher, report func([]string)) *Watcher {
	w := &Watcher{
		root: root, report: report, system: system,
		wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
		wanted: map[string]bool{}, polled: map[string]listing{},
	}
	go w.run()
	return w
}

// Close stops the watcher and waits for a report in progress.
func (w *Watcher) Close() error {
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
	w.want(path.Dir(dir))
	w.arm(dir)
}

func (w *Watcher) arm(dir string) {
	if w.system != nil {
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
		if Within(dir, top) {
			if w.system != nil {
				_ = w.system.Remove(w.abs(dir)) // It may be gone, or follow the folder to a new name.
			}
			w.arm(dir)
		}
	}
}

func (w *Watcher) abs(dir string) string { return filepath.Join(w.root, filepath.FromSlash(dir)) }

// Within reports whether a slash-separated path is top or lies below it.
func Within(name, top string) bool {
	return top == "." || name == top || strings.HasPrefix(name, top+"/")
}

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
