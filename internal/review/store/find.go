package store

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/queue"
)

// maxMoves bounds the chase of a thread from file to file, which a damaged queue could make endless.
const maxMoves = 32

// lookup returns the thread with a whole id in one document's queue, also if it was deleted or has moved away.
func (s *Store) lookup(home, id string) (Thread, bool) {
	if !fs.ValidPath(home) {
		return Thread{}, false
	}
	c, err := s.contents(path.Dir(home))
	if err != nil {
		return Thread{}, false
	}
	threads := c.Threads[path.Base(home)]
	i, ok := search(threads, id)
	if !ok {
		return Thread{}, false
	}
	return Thread{&threads[i], home}, true
}

// Get returns the thread that a key addresses, also if it is deleted. One on an app is found by its id alone, since
// nothing copies that queue.
func (s *Store) Get(key Key) (Thread, bool) {
	for _, home := range [...]string{key.File, appHome} {
		if t, ok := s.lookup(home, key.ID); ok && t.MovedTo == "" {
			return t, true
		}
	}
	return Thread{}, false
}

// Live is Get for a thread that must not be deleted.
func (s *Store) Live(key Key) (Thread, error) {
	if t, ok := s.Get(key); ok && !t.Deleted {
		return t, nil
	}
	return Thread{}, Unknown(key.ID)
}

// Follow is Get for a key from some time ago: it finds a thread that has gone to another file since.
func (s *Store) Follow(key Key) (Thread, bool) {
	if t, ok := s.Get(key); ok {
		return t, true
	}
	t, ok := s.lookup(key.File, key.ID)
	for moves := 0; ok && t.MovedTo != "" && moves < maxMoves; moves++ {
		t, ok = s.lookup(t.MovedTo, key.ID)
	}
	if ok && t.MovedTo == "" {
		return t, true
	}
	// Its folder may have been renamed, queue and all.
	all, _ := s.Ever()
	if all = slices.DeleteFunc(all, func(t Thread) bool { return t.ID != key.ID }); len(all) == 1 {
		return all[0], true
	}
	return Thread{}, false
}

func search(threads []queue.Thread, id string) (int, bool) {
	return slices.BinarySearchFunc(threads, id, func(t queue.Thread, id string) int { return cmp.Compare(t.ID, id) })
}
