package store

import (
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Discover learns of the queues below a folder, also one that the walk from the root skips.
func (s *Store) Discover(dir string) error {
	return s.deps.Tree.Walk(dir, func(file string) {
		if queue.IsLog(path.Base(file)) {
			s.folder(path.Dir(file))
		}
	})
}

// knownFolders returns the folders known to be of interest without a walk of the workspace.
func (p *pass) knownFolders() []string {
	dirs := append(p.deps.State.Folders(), p.journaledFolders()...)
	known := p.readShelves()
	for _, dir := range append(dirs, appFolder) {
		if _, is := known[dir]; !is && (dir == appFolder || !tree.IsOwn(dir) && p.deps.Tree.NestedRoot(dir) == "") {
			p.folder(dir)
			known[dir] = nil
		}
	}
	return slices.Sorted(maps.Keys(known))
}

// A journalWalk is the folders that had lines in the journals, when those had some version.
type journalWalk struct {
	version string
	dirs    []string
}

// journaledFolders returns the folders that have lines in a journal, but for those that this process has written to since
// it last walked them. It walks them again only after another process has written.
func (p *pass) journaledFolders() []string {
	if last := p.journalWalk.Load(); last != nil && last.version == p.journals {
		return last.dirs
	}
	dirs := p.journal.Folders()
	for _, gone := range p.removed {
		dirs = append(dirs, gone.Folders()...)
	}
	p.journalWalk.Store(&journalWalk{p.journals, dirs})
	return dirs
}

// queueFolders returns every folder that may have a queue. Under a watch one walk is enough.
func (p *pass) queueFolders() ([]string, error) {
	p.walking.Lock()
	defer p.walking.Unlock()
	watching := p.deps.Watcher.Started()
	p.mu.Lock()
	watched := p.watched
	p.walked, p.watched = true, watching
	p.mu.Unlock()
	var err error
	if !watched {
		p.discoverPrivate(".")
		err = p.Discover(".")
	}
	return p.knownFolders(), err
}

// discoverPrivate finds the private queues, in case the index has lost any.
func (s *Store) discoverPrivate(dir string) {
	for _, entry := range s.deps.State.List(privateFolder(dir)) {
		if entry.IsDir() {
			s.discoverPrivate(path.Join(dir, entry.Name()))
		} else if !tree.IsOwn(dir) && s.deps.Tree.NestedRoot(dir) == "" {
			s.folder(dir)
		}
	}
}

// searchOnce walks the workspace if nobody has. A server does that in the background, and publishes what it finds.
func (p *pass) searchOnce() {
	p.mu.Lock()
	walked := p.walked
	p.mu.Unlock()
	switch {
	case walked:
	case p.deps.Watcher.Started():
		p.deps.Timers.Within("search", 0, func() {
			_, _ = p.pass().queueFolders() // Listing reports a root that cannot be read.
			p.Changed(nil)
		})
	default:
		_, _ = p.queueFolders()
	}
}

// Listed reports whether the whole workspace has been searched since the watch began. Until then, changes are
// published only for the files that have been read.
func (s *Store) Listed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watched
}
