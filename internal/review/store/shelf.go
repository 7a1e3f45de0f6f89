package store

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A line is a record of one document, and where it was found.
type line struct {
	*queue.Line
	home   string // the document whose queue it was written to
	shared bool
	in     whereabouts
}

type whereabouts uint8

const (
	inQueue           whereabouts = iota
	inJournal                     // only in the journal: git or a person has taken it from its queue
	inRemovedWorktree             // only in the journal of a worktree that is gone
)

// identity is the same for all copies of a record. What comment-review wrote has no rid.
func (l line) identity() string {
	if l.RID != "" {
		return l.RID
	}
	return fmt.Sprint(l.ThreadID(), l.Kind, l.Timestamp.UnixNano())
}

func (l line) startsThread() bool { return l.Kind == queue.KindComment && l.Entry != nil }

func storeOf(shared bool) journal.Store {
	if shared {
		return journal.Shared
	}
	return journal.Private
}

// A folder is the queues of one of the workspace's folders.
type folder struct {
	dir             string
	shared, private *queue.Folder

	mu                        sync.Mutex
	shelf                     atomic.Pointer[shelf] // nil until it is first read
	sharedTally, privateTally tally
}

// A shelf is a folder's lines at one moment. It never changes.
type shelf struct {
	shelfSource
	lines    map[string][]line // by home
	unsaved  []line            // those that the journal lacks
	problems []string
	err      error
}

// A shelfSource is what a shelf was made from. Two are equal while nothing has changed.
type shelfSource struct {
	shared, private *queue.Logs
	journals        string
}

// privateFolder returns the subfolder of .sidenote that has a folder's private queues.
func privateFolder(dir string) string {
	if dir == appFolder {
		return "."
	}
	return path.Join(state.Private, dir)
}

func (s *Store) folder(dir string) *folder {
	s.mu.Lock()
	f, private := s.folders[dir], path.Join(state.Name, privateFolder(dir))
	isNew := f == nil
	if isNew {
		f = &folder{dir: dir, shared: queue.NewFolder(s.deps.FS, dir), private: queue.NewPrivateFolder(s.deps.FS, private)}
		s.folders[dir] = f
	}
	s.mu.Unlock()
	if isNew {
		s.deps.Watcher.Add(dir)
		s.deps.Watcher.Add(private)
	}
	return f
}

var noLogs = &queue.Logs{}

func (p *pass) shelf(dir string) *shelf {
	if read, ok := p.shelves.Load(dir); ok {
		return read.(*shelf)
	}
	f := p.folder(dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	from := shelfSource{noLogs, noLogs, p.journals}
	var errs [2]error
	sh := f.shelf.Load()
	var journals sync.WaitGroup
	if sh == nil && p.journal.Exists() { // The first look reads the whole journal, so it runs alongside the queues.
		journals.Go(func() {
			f.privateTally.update(noLogs, p.journal.In(journal.Private, dir))
			f.sharedTally.update(noLogs, p.journal.In(journal.Shared, dir))
		})
	}
	if dir != appFolder {
		from.shared, errs[0] = f.shared.Logs()
	}
	if p.deps.State.Has(privateFolder(dir)) {
		from.private, errs[1] = f.private.Logs()
	}
	journals.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		sh = &shelf{shelfSource: shelfSource{shared: noLogs, private: noLogs}, problems: []string{err.Error()}, err: err}
	} else if sh == nil || sh.shelfSource != from {
		sh = p.fill(f, from)
	}
	f.shelf.Store(sh)
	p.shelves.Store(dir, sh)
	return sh
}

func (p *pass) fill(f *folder, from shelfSource) *shelf {
	sh := &shelf{shelfSource: from, lines: map[string][]line{}, problems: slices.Concat(from.shared.Problems, from.private.Problems)}
	p.fillFrom(sh, f.dir, from.private, false, &f.privateTally)
	p.fillFrom(sh, f.dir, from.shared, true, &f.sharedTally)
	for _, gone := range p.removed {
		for _, shared := range [...]bool{false, true} {
			copies := gone.In(storeOf(shared), f.dir)
			for name := range copies.Versions() {
				sh.add(copies.Lines(name), line{home: path.Join(f.dir, name), shared: shared, in: inRemovedWorktree})
			}
		}
	}
	maps.DeleteFunc(sh.lines, func(home string, lines []line) bool {
		return len(lines) == 0 || home != appHome && !tree.IsDocument(home)
	})
	return sh
}

// fillFrom adds the lines of one store, and those that only its journal has.
func (p *pass) fillFrom(sh *shelf, dir string, logs *queue.Logs, shared bool, t *tally) {
	for name, queued := range logs.Lines {
		home := path.Join(dir, name)
		lines := slices.Grow(sh.lines[home], len(queued))
		for _, l := range queued {
			lines = append(lines, line{l, home, shared, inQueue})
		}
		sh.lines[home] = lines
	}
	if !p.journal.Exists() {
		return
	}
	copies := p.journal.In(storeOf(shared), dir)
	t.update(logs, copies)
	for _, l := range t.unsaved {
		sh.unsaved = append(sh.unsaved, line{l.line, path.Join(dir, l.document), shared, inQueue})
	}
	for name, raws := range t.onlyJournaled(copies) {
		sh.add(raws, line{home: path.Join(dir, name), shared: shared, in: inJournal})
	}
}

// add parses lines of a journal. Each gets the home, store and whereabouts of like.
func (sh *shelf) add(raws [][]byte, like line) {
	for _, raw := range raws {
		if parsed, err := queue.ParseLine(raw); err == nil { // Else it is torn, and was copied again.
			like.Line = &parsed
			sh.lines[like.home] = append(sh.lines[like.home], like)
		}
	}
}

// readShelves returns each known folder's last shelf.
func (s *Store) readShelves() map[string]*shelf {
	s.mu.Lock()
	defer s.mu.Unlock()
	shelves := map[string]*shelf{}
	for dir, f := range s.folders {
		shelves[dir] = f.shelf.Load()
	}
	return shelves
}
