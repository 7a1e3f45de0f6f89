package store

import (
	"maps"
	"slices"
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
