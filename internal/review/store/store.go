package store

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Deps is what a [Store] needs.
type Deps struct {
	FS      *os.Root
	State   *state.Dir
	Tree    *tree.Tree
	Git     *git.Tracker
	Watcher tree.Watcher
	Events  *event.Hub
	Timers  *event.Timers
	Now     func() time.Time
	// Committed hears of each record once it is saved.
	Committed func(*state.Tx, *queue.Record)
	// Place says how some threads stand in one text of their file.
	Place func(file, text string, threads []*queue.Thread) []anchor.State
	// LastSeen returns the revision of a file that the runs last saw, or "".
	LastSeen func(file string) string
}

// A Store is a workspace's queues. It is safe for concurrent use.
type Store struct {
	deps        Deps
	walking     sync.Mutex
	journalWalk atomic.Pointer[journalWalk]

	naming sync.Mutex // held while names is brought up to date
	names  *names

	telling   sync.Mutex // held while changes are published
	announced map[string]Contents

	// mu is never held while a queue is read.
	mu      sync.Mutex
	folders map[string]*folder
	files   map[string]*filed
	walked  bool // ever
	watched bool // the last walk was under a watch, which has reported all since
}

// New returns a workspace's store. It reads and creates nothing.
func New(deps Deps) *Store {
	return &Store{deps: deps, folders: map[string]*folder{}, files: map[string]*filed{}, announced: map[string]Contents{}}
}

// A pass is one look at the disk. It reads each folder once, however many files it is asked about.
type pass struct {
	*Store
	git     *git.Checkout
	journal journal.Journal
	removed []journal.Journal // of the worktrees that are gone
	// journals is what journalsNow was when the pass began.
	journals string

	shelves sync.Map // by folder
	folded  sync.Map // by file
	renamed func() *names
}

func (s *Store) pass() *pass {
	p := &pass{Store: s, git: s.deps.Git.Now()}
	p.journal, p.removed = journal.Of(p.git), journal.Removed(p.git)
	p.journals, p.renamed = p.journalsNow(), sync.OnceValue(p.currentNames)
	return p
}

// journalsNow returns a text that changes whenever one of the journals does.
func (p *pass) journalsNow() string {
	return fmt.Sprint(p.journal.Exists(), p.journal.Token(), p.removed)
}

// filesIn reads some folders, and returns the files that their lines are on. A folder that cannot be read is a problem,
// and does not hide the others.
func (p *pass) filesIn(dirs []string) (files, problems []string) {
	parallel.Each(len(dirs), func(i int) { p.shelf(dirs[i]) })
	for _, dir := range dirs {
		sh := p.shelf(dir)
		files, problems = slices.AppendSeq(files, maps.Keys(sh.lines)), append(problems, sh.problems...)
	}
	files = slices.AppendSeq(files, maps.Keys(p.renamed().sources))
	return slices.Compact(slices.Sorted(slices.Values(files))), problems
}

// Ever returns every thread of the workspace, by file and id: also those that are deleted or set aside.
func (s *Store) Ever() (threads []Thread, err error) {
	p := s.pass()
	dirs, err := p.queueFolders()
	files, _ := p.filesIn(dirs)
	read := make([]*filed, len(files))
	parallel.Each(len(files), func(i int) { read[i], _ = p.file(files[i]) })
	for _, f := range read {
		for _, t := range f.threads {
			if t.MovedTo == "" {
				threads = append(threads, t)
			}
		}
	}
	return threads, err
}

func listed(threads []Thread) []Thread {
	return slices.DeleteFunc(threads, func(t Thread) bool { return !t.IsListed() })
}

// All returns the workspace's threads, open and resolved.
func (s *Store) All() ([]Thread, error) {
	threads, err := s.Ever()
	return listed(threads), err
}

// Files returns every file that has threads, whether or not it still exists.
func (s *Store) Files() ([]string, error) {
	all, err := s.All()
	return FilesOf(all), err
}

// Problems names the bad lines in all of the workspace's queues, and the queues that were refused.
func (s *Store) Problems() []string {
	p := s.pass()
	p.searchOnce()
	_, problems := p.filesIn(p.knownFolders())
	return problems
}

// OnApps returns the threads on running apps.
func (s *Store) OnApps() ([]Thread, error) {
	app, err := s.pass().file(appHome)
	return listed(slices.Clone(app.threads)), err
}
