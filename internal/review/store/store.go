package store

import (
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Deps is what a [Store] needs.
type Deps struct {
	FS      *os.Root
	State   *state.Dir
	Tree    *tree.Tree
	Watcher tree.Watcher
	Events  *event.Hub
	Now     func() time.Time
	// Committed hears of each record once it is saved.
	Committed func(*state.Tx, *queue.Record)
}

// A Store is a workspace's queues. It is safe for concurrent use.
type Store struct {
	deps    Deps
	walking sync.Mutex

	// mu is never held while a queue is read.
	mu      sync.Mutex
	folders map[string]*queue.Folder
	joined  map[string]*joined
	walked  bool // since the watch began
}

// New returns a workspace's store. It reads and creates nothing.
func New(deps Deps) *Store {
	return &Store{deps: deps, folders: map[string]*queue.Folder{}, joined: map[string]*joined{}}
}

func (s *Store) folder(dir string) *queue.Folder {
	s.deps.Watcher.Add(dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders[dir] == nil {
		s.folders[dir] = queue.NewFolder(s.deps.FS, dir)
	}
	return s.folders[dir]
}

var noThreads = &queue.Contents{}

func (s *Store) contents(dir string) (*queue.Contents, error) {
	if dir == appFolder && !s.deps.State.Exists() {
		return noThreads, nil
	}
	own, err := s.folder(dir).Read()
	if err != nil {
		return nil, err
	}
	return s.join(dir, own), nil
}

// threadsIn returns a folder's threads, by document and id, without those that have moved away.
func threadsIn(dir string, c *queue.Contents) (found []Thread) {
	for _, name := range slices.Sorted(maps.Keys(c.Threads)) {
		home, threads := path.Join(dir, name), c.Threads[name]
		if home != appHome && !tree.IsDocument(home) {
			continue
		}
		for i := range threads {
			if threads[i].MovedTo == "" {
				found = append(found, Thread{&threads[i], home})
			}
		}
	}
	return found
}

func live(threads []Thread) []Thread {
	return slices.DeleteFunc(threads, func(t Thread) bool { return t.Deleted })
}

// read returns the threads of some folders, deleted ones too. A folder that cannot be read is a problem, and does not
// hide the others.
func (s *Store) read(dirs []string) (threads []Thread, problems []string) {
	read := make([]*queue.Contents, len(dirs))
	parallel.Each(len(dirs), func(i int) {
		var err error
		if read[i], err = s.contents(dirs[i]); err != nil {
			read[i] = &queue.Contents{Problems: []string{err.Error()}}
		}
	})
	for i, dir := range dirs {
		threads, problems = append(threads, threadsIn(dir, read[i])...), append(problems, read[i].Problems...)
	}
	return threads, problems
}

// Ever returns every thread of the workspace, deleted ones too.
func (s *Store) Ever() ([]Thread, error) {
	dirs, err := s.queueFolders()
	threads, _ := s.read(dirs)
	return threads, err
}

// All returns the workspace's threads, open and resolved.
func (s *Store) All() ([]Thread, error) {
	threads, err := s.Ever()
	return live(threads), err
}

// Files returns every file that has threads, whether or not it still exists.
func (s *Store) Files() ([]string, error) {
	all, err := s.All()
	return FilesOf(all), err
}

// Problems names the bad lines in all of the workspace's queues, and the queues that were refused.
func (s *Store) Problems() []string {
	dirs, _ := s.queueFolders() // Files reports a root that cannot be read.
	_, problems := s.read(dirs)
	return problems
}

// OnApps returns the threads on running apps.
func (s *Store) OnApps() ([]Thread, error) {
	app, err := s.contents(appFolder)
	if err != nil {
		return nil, err
	}
	return live(threadsIn(appFolder, app)), nil
}

// A Snapshot is what one file's queues held at one moment. Two are equal (==) while nothing has changed.
type Snapshot struct {
	file        string
	beside, app *queue.Contents
}

// On reads the queues of one file. It needs no walk of the workspace.
func (s *Store) On(file string) (Snapshot, error) {
	beside, err := s.contents(path.Dir(file))
	if err != nil {
		return Snapshot{}, err
	}
	app, err := s.contents(appFolder)
	return Snapshot{file, beside, app}, err
}

// Threads returns the file's threads, open and resolved, with those on an app whose source it is.
func (s Snapshot) Threads() []*queue.Thread {
	own, apps := s.beside.Threads[path.Base(s.file)], s.app.Threads[appDocument]
	threads := make([]*queue.Thread, 0, len(own))
	for i := range own {
		if !own[i].Deleted {
			threads = append(threads, &own[i])
		}
	}
	for i := range apps {
		if !apps[i].Deleted && apps[i].Source == s.file {
			threads = append(threads, &apps[i])
		}
	}
	return threads
}

// Problems names the bad lines in the queues of the file's folder.
func (s Snapshot) Problems() []string { return s.beside.Problems }

// Keys returns the addresses of a file's threads.
func (s *Store) Keys(file string) (keys []Key, err error) {
	on, err := s.On(file)
	if err != nil {
		return nil, err
	}
	for _, t := range on.Threads() {
		keys = append(keys, Key{file, t.ID})
	}
	return keys, nil
}
