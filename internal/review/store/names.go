package store

import (
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
)

// names says which threads are on another file than the one whose queue they were written to. It never changes.
//
// A thread has the name of that document, and those in its last rename record. It is on the newest of them that exists.
// If none does, package renames looks for the file, and the next write records what it found.
type names struct {
	moved   map[string]map[string]string // by home and id: the file
	sources map[string][]string          // by file: the other homes that have lines for it
	renames map[string]string            // by missing file: the one file that its threads are on

	found   map[string]string // by missing file: its new name, or ""
	made    time.Time
	git     *git.Checkout
	stamps  disk.Stamps       // of the folders in which a file coming or going would change it
	shelves map[string]*shelf // that it was made from; nil for a folder that was passed over
	quiet   map[string]bool   // the folders whose shelves have no claim
}

// searchAgain is how long "not renamed" is believed without a watch. The new name may appear in any folder.
const searchAgain = time.Second

// currentNames returns the names, which are worked out again only if a queue or a folder has changed.
func (p *pass) currentNames() *names {
	p.naming.Lock()
	defer p.naming.Unlock()
	last := cmp.Or(p.names, &names{})
	sameFiles := last.git == p.git && last.stamps.Hold() &&
		(len(last.found) == 0 || p.deps.Watcher.Started() || time.Since(last.made) < searchAgain)
	if sameFiles && maps.Equal(last.shelves, p.readShelves()) {
		return last
	}
	n := &names{
		moved: map[string]map[string]string{}, sources: map[string][]string{}, renames: map[string]string{},
		found: map[string]string{}, made: time.Now(), git: p.git, shelves: map[string]*shelf{}, quiet: map[string]bool{},
	}
	exists := p.existence()
	maps.Copy(n.found, last.found)
	maps.DeleteFunc(n.found, func(old, now string) bool { return exists(old) || !exists(now) && (now != "" || !sameFiles) })

	dirs := p.knownFolders()
	claims := p.claims(n, last, dirs, exists)
	p.search(n, claims, exists)
	for _, c := range claims {
		n.place(c, exists)
		for _, name := range c.names {
			dirs = append(dirs, path.Dir(name), path.Dir(n.found[name]))
		}
	}
	var paths []string
	for _, dir := range dirs {
		if dir != appFolder {
			paths = append(paths, p.deps.Tree.Abs(dir))
		}
	}
	n.stamps, p.names = disk.StampsOf(paths...), n
	return n
}

// forgetNames has the names worked out again, since a file has come or gone in a folder that they do not depend on.
func (s *Store) forgetNames() {
	s.naming.Lock()
	defer s.naming.Unlock()
	if s.names != nil {
		s.names = &names{found: s.names.found}
	}
}

// existence returns a function that looks for each file once.
func (s *Store) existence() func(file string) bool {
	seen := map[string]bool{"": false}
	return func(file string) bool {
		if _, known := seen[file]; !known {
			_, err := os.Lstat(s.deps.Tree.Abs(file))
			seen[file] = err == nil
		}
		return seen[file]
	}
}

// fileOf returns the newest of a thread's names that exists, else what that file was found to be called, else the newest.
func (n *names) fileOf(c claim, exists func(string) bool) string {
	for _, name := range slices.Backward(c.names) {
		if exists(name) {
			return name
		}
	}
	if c.MovedTo != "" {
		return c.newest()
	}
	return cmp.Or(n.found[c.newest()], c.newest())
}

// place notes the file that a thread is on.
func (n *names) place(c claim, exists func(string) bool) {
	file := n.fileOf(c, exists)
	if own, now := c.ownName(), cmp.Or(c.MovedTo, file); !exists(own) && exists(now) {
		if other, seen := n.renames[own]; seen && other != now {
			now = "" // Its threads went different ways.
		}
		n.renames[own] = now
	}
	if file == c.ownName() {
		return
	}
	if n.moved[c.home] == nil {
		n.moved[c.home] = map[string]string{}
	}
	if n.moved[c.home][c.ID] = file; c.home != appHome && !slices.Contains(n.sources[file], c.home) {
		n.sources[file] = slices.Sorted(slices.Values(append(n.sources[file], c.home)))
	}
}

// Renames returns the new name of each file that had threads and was renamed.
func (s *Store) Renames() map[string]string {
	all := maps.Clone(s.pass().renamed().renames)
	maps.DeleteFunc(all, func(_, now string) bool { return now == "" })
	return all
}
