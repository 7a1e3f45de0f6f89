package store

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
