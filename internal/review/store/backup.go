package store

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// journalLife is how long the journal keeps a thread after its last record, once the thread is closed, committed or set
// aside. It is also how long git keeps a reflog.
const journalLife = 90 * 24 * time.Hour

// record copies lines to the journal.
func (p *pass) record(tx *state.Tx, q queueOf, lines []queue.Line) {
	raws := make([][]byte, len(lines))
	for i := range lines {
		raws[i] = lines[i].Raw
	}
	before := p.journalsNow()
	p.journal.Append(tx, storeOf(q.shared), q.home, raws)
	// The queue's folder is known already, and nobody else can have written meanwhile. So the last walk still holds.
	if last := p.journalWalk.Load(); last != nil && last.version == before {
		p.journalWalk.Store(&journalWalk{p.journalsNow(), last.dirs})
	}
}

// unsaved returns the lines that were written in this worktree and are not in the journal: by an agent whose sandbox
// keeps it out of git's folder, by an earlier release, or by comment-review. Lines that git brought are git's to keep.
func (p *pass) unsaved() map[queueOf][]queue.Line {
	unsaved, known := map[queueOf][]queue.Line{}, map[string]map[string]bool{}
	for dir, read := range p.readShelves() {
		if read == nil || len(read.unsaved) == 0 {
			continue
		}
		sh := p.shelf(dir)
		for _, l := range sh.unsaved {
			if l.shared && known[dir] == nil {
				var logs []string
				for _, name := range sh.shared.Names {
					logs = append(logs, path.Join(dir, name))
				}
				known[dir] = map[string]bool{}
				eachLine(p.git.Known(logs...), func(raw []byte) { known[dir][string(raw)] = true })
			}
			if q := (queueOf{l.home, l.shared}); l.shared && !known[dir][string(l.Raw)] && !p.git.Busy() || !l.shared && !p.hasExpired(l) {
				unsaved[q] = append(unsaved[q], *l.Line)
			}
		}
	}
	return unsaved
}

// hasExpired reports whether a line is of a thread that was closed so long ago that the journal has let it go.
func (p *pass) hasExpired(l line) bool {
	if p.deps.Now().Sub(l.Timestamp.Time) < journalLife {
		return false
	}
	t, ok := p.lookup(cmp.Or(p.renamed().moved[l.home][l.ThreadID()], l.home), l.ThreadID())
	return ok && (t.Resolved || t.Deleted) && p.deps.Now().Sub(t.Newest) > journalLife
}

func (p *pass) backUp(tx *state.Tx, unsaved map[queueOf][]queue.Line) {
	for q, lines := range unsaved {
		p.record(tx, q, lines)
	}
}

// backUpSoon is for a server, which sees what others could not copy. It takes the lock only if there is something.
func (s *Store) backUpSoon() {
	if len(s.pass().unsaved()) > 0 {
		s.deps.State.Soon(func(tx *state.Tx) error {
			p := s.pass()
			p.backUp(tx, p.unsaved())
			return nil
		})
	}
}

// PruneJournal drops from the journal the threads that have been quiet for 90 days and are closed, set aside, or whole
// in HEAD. It drops a removed worktree's journal after as long.
func (s *Store) PruneJournal(tx *state.Tx) {
	p, cutoff := s.pass(), s.deps.Now().Add(-journalLife)
	for _, gone := range p.removed {
		gone.Expire(tx, cutoff)
	}
	files, _ := p.filesIn(p.journal.Folders())
	drop := map[queueOf]map[string]bool{}
	for _, file := range files {
		f, _ := p.file(file)
		grouped := sync.OnceValue(f.byThread)
		for _, t := range f.threads {
			if !t.Newest.Before(cutoff) || !p.needsNoCopy(t, grouped()[t.ID]) {
				continue
			}
			for _, l := range grouped()[t.ID] {
				for _, q := range [...]queueOf{{l.home, false}, {l.home, true}} {
					if drop[q] == nil {
						drop[q] = map[string]bool{}
					}
					drop[q][t.ID] = true
				}
			}
		}
	}
	for q, ids := range drop {
		raws := p.journal.Lines(storeOf(q.shared), q.home)
		all := len(raws)
		if raws = slices.DeleteFunc(raws, func(raw []byte) bool {
			l, torn := queue.ParseLine(raw)
			return torn != nil || ids[l.ThreadID()]
		}); len(raws) < all {
			p.journal.Replace(tx, storeOf(q.shared), q.home, raws)
		}
	}
}

func (p *pass) needsNoCopy(t Thread, lines []line) bool {
	if !t.Shared {
		return t.Resolved || t.Deleted
	}
	if !slices.ContainsFunc(lines, func(l line) bool { return l.in == inQueue }) {
		return t.Aside || t.Resolved || t.Deleted
	}
	// While a line is not committed, `git checkout` could take it back, and so open a resolved thread again.
	committed := strings.Join(p.git.Committed(sharedLogs(t.home)...), "")
	return !slices.ContainsFunc(lines, func(l line) bool { return l.home == t.home && !strings.Contains(committed, l.RID) })
}
