package store

import (
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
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

// knownFolders returns the folders known to be of interest without a walk.
func (s *Store) knownFolders() []string {
	s.folder(appFolder)
	for _, dir := range s.deps.State.Folders() {
		if !tree.IsOwn(dir) {
			s.folder(dir)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.folders))
}

// queueFolders returns every folder that may have a queue. Under a watch one walk is enough.
func (s *Store) queueFolders() ([]string, error) {
	s.walking.Lock()
	defer s.walking.Unlock()
	watching := s.deps.Watcher.Started()
	s.mu.Lock()
	walked := s.walked
	s.walked = watching
	s.mu.Unlock()
	var err error
	if !walked {
		err = s.Discover(".")
	}
	return s.knownFolders(), err
}

// Listed reports whether anyone has asked for the whole workspace's threads since the watch began. Until then nobody
// cares for the files that they have not read.
func (s *Store) Listed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.walked
}

// Rediscover walks a folder again, and publishes the threads of the queues that are new.
func (s *Store) Rediscover(dir string) {
	before := s.knownFolders()
	_ = s.Discover(dir) // It may be gone again.
	s.publish(slices.DeleteFunc(s.knownFolders(), func(dir string) bool {
		_, known := slices.BinarySearch(before, dir)
		return known
	}), nil)
}

// Changed takes the paths that changed on disk, and publishes the files whose threads may have. documents are the files
// that someone has read: they are named even if their last thread has gone.
func (s *Store) Changed(paths, documents []string) {
	s.mu.Lock()
	known := maps.Clone(s.folders)
	s.mu.Unlock()
	dirty := map[string]bool{}
	for _, name := range paths {
		if queue.IsLog(path.Base(name)) {
			dirty[path.Dir(name)] = true
		}
	}
	for _, dir := range s.knownFolders() {
		if known[dir] == nil || slices.ContainsFunc(paths, func(top string) bool { return tree.Within(dir, top) }) {
			dirty[dir] = true
		}
	}
	for _, dir := range s.joinedTo(dirty) {
		dirty[dir] = true
	}
	s.publish(slices.Collect(maps.Keys(dirty)), slices.DeleteFunc(documents, func(file string) bool {
		return !dirty[path.Dir(file)] && !dirty[appFolder]
	}))
}

func (s *Store) publish(dirs, files []string) {
	s.deps.Events.Publish(event.Change{Files: files}) // They need not wait for the queues to be read.
	change := event.Change{Runs: len(dirs) > 0, App: slices.Contains(dirs, appFolder)}
	if s.Listed() {
		threads, _ := s.read(dirs)
		change.Files = FilesOf(live(threads))
	}
	s.deps.Events.Publish(change)
}
