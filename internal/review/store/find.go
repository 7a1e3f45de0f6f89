package store

import (
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// maxMoves bounds the chase of a thread from file to file, which a damaged queue could make endless.
const maxMoves = 32

// lookup returns a file's thread with a whole id, also if it has moved away.
func (p *pass) lookup(file, id string) (Thread, bool) {
	f, _ := p.file(file) // Viewing the file says why it cannot be read.
	return f.thread(id)
}

func (p *pass) get(key Key) (Thread, bool) {
	for _, home := range [...]string{key.File, appHome} {
		if t, ok := p.lookup(home, key.ID); ok && t.MovedTo == "" {
			return t, true
		}
	}
	return Thread{}, false
}

// Get returns the thread that a key addresses, also if it is deleted or set aside. One on an app is found by its id
// alone, since nothing copies that queue.
func (s *Store) Get(key Key) (Thread, bool) { return s.pass().get(key) }

// Live is Get for a thread that must be listed.
func (s *Store) Live(key Key) (Thread, error) { return s.Look().Live(key) }

// Follow is Get for a key from some time ago: it finds a thread that has gone to another file since.
func (s *Store) Follow(key Key) (Thread, bool) { return s.Look().Follow(key) }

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

// OnceOn returns keys for the threads that are on a file, or were until it was renamed. They are for [Store.Follow].
func (s *Store) OnceOn(file string) ([]Key, error) {
	keys, err := s.Keys(file)
	for _, id := range slices.Sorted(maps.Keys(s.pass().renamed().moved[file])) {
		if t, ok := s.Follow(Key{file, id}); ok && t.IsListed() {
			keys = append(keys, Key{file, id})
		}
	}
	return keys, err
}
