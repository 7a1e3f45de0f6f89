// Package storetest opens a store for the tests of the parts that build on it.
package storetest

import (
	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Store is a store in a temporary folder, with what it was opened with.
type Store struct {
	*store.Store
	fixture.Folder
	State   *state.Dir
	Watcher *watch.Watcher
	Clock   *fixture.Clock
}

// Open returns the store of a folder, as one process has it.
func Open(f fixture.Folder) Store {
	root := f.FS()
	s := Store{Folder: f, State: state.New(root), Watcher: watch.New(f.Dir, func([]string) {}), Clock: &fixture.Clock{}}
	s.Store = store.New(store.Deps{
		FS: root, State: s.State, Tree: tree.New(f.T.Context(), fixture.Must(tree.At(f.Dir)), s.Watcher), Watcher: s.Watcher,
		Git: git.Track(f.Dir), Timers: &event.Timers{}, Events: &event.Hub{},
		LastSeen: func(string) string { return "" }, Now: s.Clock.Now, Committed: func(*state.Tx, *queue.Record) {},
		Place: func(file, text string, threads []*queue.Thread) []anchor.State {
			return view.States(document.SyntaxOf(file), text, threads)
		},
	})
	return s
}

// Locked runs a write that must work.
func (s Store) Locked(write func(*state.Tx) error) {
	s.T.Helper()
	s.OK(s.State.Locked(s.T.Context(), write))
}

// Comment returns the first record of a new thread on a file.
func Comment(file, text string) store.Comment {
	return store.Comment{File: file, Record: queue.Record{Kind: queue.KindComment, Entry: &queue.Entry{ID: uuid.NewString()}, Comment: &text}}
}

// Add has Ada start a thread.
func (s Store) Add(file, text string) store.Key {
	s.T.Helper()
	c := Comment(file, text)
	s.Locked(func(tx *state.Tx) error { return s.Start(tx, fixture.Ada, c) })
	return store.Key{File: file, ID: c.ID}
}

// Say has Ada write a record in a thread.
func (s Store) Say(key store.Key, record queue.Record) {
	s.T.Helper()
	s.OK(s.Change(s.T.Context(), fixture.Ada, key, func(store.Thread) ([]queue.Record, error) { return []queue.Record{record}, nil }))
}
