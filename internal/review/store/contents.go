package store

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/queue"
)

// Contents is what one file's queues held at one moment. Two are equal (==) while nothing has changed.
type Contents struct {
	file     string
	own, app *filed
	problems string // with a NUL between two
	shared   bool
	onlyOpen bool
}

func (p *pass) contents(file string) (Contents, error) {
	own, err := p.file(file)
	app, appErr := p.file(appHome)
	if !slices.ContainsFunc(app.threads, func(t Thread) bool { return t.source == file }) {
		app = noThreads
	}
	return Contents{file, own, app, strings.Join(p.shelf(path.Dir(file)).problems, "\x00"), p.hasSharedQueue(file, own), false}, cmp.Or(err, appErr)
}

// Each calls f for each of the file's threads, also those that are deleted or set aside.
func (c Contents) Each(f func(Thread)) {
	for _, from := range [...]*filed{c.own, c.app} {
		for _, t := range from.threads {
			if t.MovedTo == "" && t.File() == c.file && (!c.onlyOpen || !t.Resolved) {
				f(t)
			}
		}
	}
}

// Threads returns the file's threads, open and resolved, with those on an app whose source it is.
func (c Contents) Threads() []*queue.Thread {
	threads := make([]*queue.Thread, 0, len(c.own.threads))
	c.Each(func(t Thread) {
		if t.IsListed() {
			threads = append(threads, t.Thread)
		}
	})
	return threads
}

// Problems names the bad lines in the queues of the file's folder.
func (c Contents) Problems() []string {
	return strings.FieldsFunc(c.problems, func(r rune) bool { return r == 0 })
}

// Keys returns the addresses of a file's threads.
func (s *Store) Keys(file string) (keys []Key, err error) {
	on, err := s.On(file)
	for _, t := range on.Threads() {
		keys = append(keys, Key{file, t.ID})
	}
	return keys, err
}
