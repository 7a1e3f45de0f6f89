package store

import (
	"cmp"
	"fmt"
	"hash/maphash"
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
	inJournal                     // only: git or a person has taken it from its queue
	inRemovedWorktree             // only in the journal of a worktree that is gone
)

// identity is the same for all copies of a record. What comment-review wrote has no rid.
func (l line) identity() string {
	if l.RID != "" {
		return l.RID
	}
	return fmt.Sprint(l.ThreadID(), l.Kind, l.Timestamp.UnixNano())
}

func shelfOf(shared bool) journal.Shelf {
	if shared {
		return journal.Shared
	}
	return journal.Private
}

// A folder is the queues of one of the workspace's folders.
type folder struct {
	dir             string
	shared, private *queue.Folder

	mu     sync.Mutex
	shelf  atomic.Pointer[shelf] // nil until it is first read
	copies map[string]journalCopy
}

// A journalCopy is the hashes of the lines in one of the journal's files, which are mostly in their queue too.
type journalCopy struct {
	version string
	sums    []uint64
}

// A shelf is a folder's lines at one moment. It never changes.
type shelf struct {
	shelfSource
	lines    map[string][]line // by home
	unsaved  []line            // those that the journal lacks
	problems []string
	err      error
}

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
	if dir != appFolder {
		from.shared, errs[0] = f.shared.Logs()
	}
	if p.deps.State.Has(privateFolder(dir)) {
		from.private, errs[1] = f.private.Logs()
	}
	sh := f.shelf.Load()
	if err := cmp.Or(errs[:]...); err != nil {
		sh = &shelf{shelfSource: shelfSource{shared: noLogs, private: noLogs}, problems: []string{err.Error()}, err: err}
	} else if sh == nil || sh.shelfSource != from {
		sh = p.fill(f, from)
	}
	f.shelf.Store(sh)
	p.shelves.Store(dir, sh)
	return sh
}

var seed = maphash.MakeSeed()

func (p *pass) fill(f *folder, from shelfSource) *shelf {
	sh := &shelf{shelfSource: from, lines: map[string][]line{}, problems: slices.Concat(from.shared.Problems, from.private.Problems)}
	copies := map[string]journalCopy{}
	for shared, logs := range [...]*queue.Logs{from.private, from.shared} {
		p.fillFrom(f, sh, logs, shared == 1, copies)
	}
	f.copies = copies
	for _, gone := range p.removed {
		for _, shared := range [...]bool{false, true} {
			for name := range gone.Documents(shelfOf(shared), f.dir) {
				home := path.Join(f.dir, name)
				sh.add(gone.Lines(shelfOf(shared), home), line{home: home, shared: shared, in: inRemovedWorktree})
			}
		}
	}
	maps.DeleteFunc(sh.lines, func(home string, lines []line) bool {
		return len(lines) == 0 || home != appHome && !tree.IsDocument(home)
	})
	return sh
}

// fillFrom adds the lines of one store, and those that only its journal has. Lines are compared by hash, so that the
// journal is hardly ever parsed.
func (p *pass) fillFrom(f *folder, sh *shelf, logs *queue.Logs, shared bool, copies map[string]journalCopy) {
	journaled := map[uint64]bool{} // true once it is seen in a queue
	documents := p.journal.Documents(shelfOf(shared), f.dir)
	for name, version := range documents {
		key := fmt.Sprint(shared, name)
		if copies[key] = f.copies[key]; copies[key].version != version {
			next := journalCopy{version: version}
			p.journal.EachLine(shelfOf(shared), path.Join(f.dir, name), func(raw []byte) {
				next.sums = append(next.sums, maphash.Bytes(seed, raw))
			})
			copies[key] = next
		}
		for _, sum := range copies[key].sums {
			journaled[sum] = false
		}
	}
	for name, queued := range logs.Lines {
		home := path.Join(f.dir, name)
		lines := slices.Grow(sh.lines[home], len(queued))
		for _, l := range queued {
			if lines = append(lines, line{l, home, shared, inQueue}); !p.journal.Exists() {
				continue
			}
			sum := maphash.Bytes(seed, l.Raw)
			if _, saved := journaled[sum]; saved {
				journaled[sum] = true
			} else {
				sh.unsaved = append(sh.unsaved, lines[len(lines)-1])
			}
		}
		sh.lines[home] = lines
	}
	for name := range documents {
		if slices.ContainsFunc(copies[fmt.Sprint(shared, name)].sums, func(sum uint64) bool { return !journaled[sum] }) {
			home := path.Join(f.dir, name)
			sh.add(slices.DeleteFunc(p.journal.Lines(shelfOf(shared), home), func(raw []byte) bool {
				return journaled[maphash.Bytes(seed, raw)]
			}), line{home: home, shared: shared, in: inJournal})
		}
	}
}

// add parses lines of a journal, and gives each what else is known of it.
func (sh *shelf) add(raws [][]byte, like line) {
	for _, raw := range raws {
		if parsed, err := queue.ParseLine(raw); err == nil { // Else it is torn, and was copied again.
			like.Line = &parsed
			sh.lines[like.home] = append(sh.lines[like.home], like)
		}
	}
}
