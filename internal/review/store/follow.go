package store

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// backUpDelay gives a writer the time to copy its own lines to the journal.
const backUpDelay = 100 * time.Millisecond

// Changed takes the paths that changed on disk, and publishes the files whose threads did.
func (s *Store) Changed(paths []string) {
	if len(paths) > 0 && !slices.ContainsFunc(paths, canChangeThreads) {
		return
	}
	if slices.ContainsFunc(paths, func(name string) bool { return !tree.IsOwn(name) }) {
		s.forgetNames()
	}
	s.telling.Lock()
	defer s.telling.Unlock()
	p := s.pass()
	dirs := p.knownFolders()
	s.mu.Lock()
	files := slices.Collect(maps.Keys(s.files))
	s.mu.Unlock()
	isListed := s.Listed()
	change := event.Change{Runs: !isListed} // Any file that has not been read may have changed what the next Send takes.
	if isListed {
		found, _ := p.filesIn(dirs)
		files = append(files, found...)
	}
	app, _ := p.file(appHome)
	for _, file := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, FilesOf(app.threads), slices.Collect(maps.Keys(s.announced)))))) {
		if now, _ := p.contents(file); now != s.announced[file] {
			s.announced[file], change.Runs = now, true
			if file == appHome {
				change.App = true
			} else {
				change.Files = append(change.Files, file)
			}
		}
	}
	s.deps.Events.Publish(change)
	s.deps.Timers.After("back up", backUpDelay, s.backUpSoon)
}

// canChangeThreads is false for most of .sidenote, such as a snapshot or the runs.
func canChangeThreads(name string) bool {
	inside, isState := strings.CutPrefix(name, state.Name+"/")
	return !isState || inside == state.Index || queue.IsLog(inside) || tree.Within(inside, state.Private)
}

// Rediscover walks a folder again, and publishes the threads of the queues that are new.
func (s *Store) Rediscover(dir string) {
	_ = s.Discover(dir) // It may be gone again.
	s.Changed([]string{dir})
}
