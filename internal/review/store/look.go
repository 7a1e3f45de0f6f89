package store

import (
	"path"
	"slices"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// A Look is the queues at one moment, for a job that asks about many files or threads in turn. It looks at git and at each
// folder once.
type Look struct {
	pass     *pass
	byID     func() map[string][]Thread // all of the workspace
	onlyOpen bool
}

// Look returns one. It reads nothing yet.
func (s *Store) Look() Look {
	return Look{pass: s.pass(), byID: sync.OnceValue(func() map[string][]Thread {
		all, _ := s.Ever() // What cannot be read is not found.
		byID := map[string][]Thread{}
		for _, t := range all {
			byID[t.ID] = append(byID[t.ID], t)
		}
		return byID
	})}
}

// OnlyOpen returns a look whose contents lack the resolved threads.
func (l Look) OnlyOpen() Look {
	l.onlyOpen = true
	return l
}

// Prepare reads the queues of some files side by side, before they are asked about.
func (l Look) Prepare(files ...string) {
	parallel.Each(len(files), func(i int) { l.pass.shelf(path.Dir(files[i])) })
	if slices.ContainsFunc(files, func(file string) bool { return len(l.pass.linesOf(file)) == 0 }) {
		l.pass.searchOnce() // It may have been renamed, away from a queue that nobody has seen yet.
	}
}

// On reads the queues of one file.
func (s *Store) On(file string) (Contents, error) { return s.Look().On(file) }

// On is [Store.On].
func (l Look) On(file string) (Contents, error) {
	l.Prepare(file)
	on, err := l.pass.contents(file)
	on.onlyOpen = l.onlyOpen
	return on, err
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

// Follow is [Store.Follow].
func (l Look) Follow(key Key) (Thread, bool) {
	p := l.pass
	for range maxMoves {
		if t, ok := p.get(key); ok {
			return t, true
		}
		if renamed := p.renamed().moved[key.File][key.ID]; renamed != "" {
			key.File = renamed
		} else if t, ok := p.lookup(key.File, key.ID); ok {
			key.File = t.MovedTo
		} else {
			break
		}
	}
	if tree.IsDocument(key.File) && p.existence()(key.File) {
		return Thread{}, false // Another file with this id is a copy.
	}
	// Its folder may have been renamed, queue and all.
	if all := l.byID()[key.ID]; len(all) == 1 {
		return all[0], true
	}
	return Thread{}, false
}
