package store

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Snapshot is what one file's queues held at one moment. Two are equal (==) while nothing has changed.
type Snapshot struct {
	file     string
	own, app *filed
	problems string // with a NUL between two
	shared   bool
	onlyOpen bool
}

// OnlyOpen returns the snapshot without its resolved threads.
func (s Snapshot) OnlyOpen() Snapshot {
	s.onlyOpen = true
	return s
}

// On reads the queues of one file.
func (s *Store) On(file string) (Snapshot, error) { return s.Look().On(file) }

// A Lookup returns the snapshot of a file.
type Lookup func(file string) (Snapshot, error)

// OnMany is [Store.On] for some files together. It looks at git and at each folder once.
func (s *Store) OnMany(files ...string) Lookup {
	p := s.pass()
	parallel.Each(len(files), func(i int) { p.shelf(path.Dir(files[i])) })
	if slices.ContainsFunc(files, func(file string) bool { return len(p.linesOf(file)) == 0 }) {
		p.searchOnce() // It may have been renamed, away from a queue that nobody has seen yet.
	}
	return p.snapshot
}

// A Look is the queues at one moment, for a job that asks about many files or threads in turn. It looks at git and at each
// folder once.
type Look struct {
	pass *pass
	byID func() map[string][]Thread // all of the workspace
}

// Look returns one. It reads nothing yet.
func (s *Store) Look() Look {
	return Look{s.pass(), sync.OnceValue(func() map[string][]Thread {
		all, _ := s.Ever() // What cannot be read is not found.
		byID := map[string][]Thread{}
		for _, t := range all {
			byID[t.ID] = append(byID[t.ID], t)
		}
		return byID
	})}
}

// On is [Store.On].
func (l Look) On(file string) (Snapshot, error) {
	if len(l.pass.linesOf(file)) == 0 {
		l.pass.searchOnce()
	}
	return l.pass.snapshot(file)
}

// Get is [Store.Get].
func (l Look) Get(key Key) (Thread, bool) { return l.pass.get(key) }

// Live is [Store.Live].
func (l Look) Live(key Key) (Thread, error) {
	t, ok := l.Get(key)
	if !ok {
		return t, Unknown(key.ID)
	}
	return t, t.CheckListed()
}

func (p *pass) snapshot(file string) (Snapshot, error) {
	own, err := p.file(file)
	app, appErr := p.file(appHome)
	if !slices.ContainsFunc(app.threads, func(t Thread) bool { return t.source == file }) {
		app = noThreads
	}
	return Snapshot{file, own, app, strings.Join(p.shelf(path.Dir(file)).problems, "\x00"), p.hasSharedQueue(file, own), false}, cmp.Or(err, appErr)
}

// Each calls f for each of the file's threads, also those that are deleted or set aside.
func (s Snapshot) Each(f func(Thread)) {
	for _, from := range [...]*filed{s.own, s.app} {
		for _, t := range from.threads {
			if t.MovedTo == "" && t.File() == s.file && (!s.onlyOpen || !t.Resolved) {
				f(t)
			}
		}
	}
}

// Threads returns the file's threads, open and resolved, with those on an app whose source it is.
func (s Snapshot) Threads() []*queue.Thread {
	threads := make([]*queue.Thread, 0, len(s.own.threads))
	s.Each(func(t Thread) {
		if t.IsListed() {
			threads = append(threads, t.Thread)
		}
	})
	return threads
}

// Problems names the bad lines in the queues of the file's folder.
func (s Snapshot) Problems() []string {
	return strings.FieldsFunc(s.problems, func(r rune) bool { return r == 0 })
}

// Keys returns the addresses of a file's threads.
func (s *Store) Keys(file string) (keys []Key, err error) {
	on, err := s.On(file)
	for _, t := range on.Threads() {
		keys = append(keys, Key{file, t.ID})
	}
	return keys, err
}
