package store

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// mend puts back into their queues the lines that only the journal has, and records the renames that were found. Reading
// does without it, so a failure is passed over.
//
// A private queue is mended by any write. A shared one is mended only by a write to it, since that shows in git status.
func (p *pass) mend(tx *state.Tx, writes []Write) {
	targets := map[queueOf]map[string]bool{} // with the ids that are written to
	for _, w := range writes {
		targets[w.queueOf] = map[string]bool{}
		for i := range w.Lines {
			targets[w.queueOf][w.Lines[i].ThreadID()] = true
		}
	}
	n := p.renamed()
	untidy := append(slices.Collect(maps.Keys(n.sources)), appHome)
	for _, sh := range n.shelves {
		for home, lines := range cmp.Or(sh, &shelf{}).lines {
			if slices.ContainsFunc(lines, func(l line) bool { return l.in == inJournal && !l.shared }) {
				untidy = append(untidy, home)
			}
		}
	}
	for _, file := range untidy {
		if q := (queueOf{file, false}); targets[q] == nil && !p.git.Busy() {
			targets[q] = map[string]bool{}
		}
	}
	for q, written := range targets {
		_ = p.append(tx, joinWrites(p.mending(tx, q, written)))
	}
}

// Mend does now, for one thread's queue, what the next write to it would do: it records a rename, for one.
func (s *Store) Mend(tx *state.Tx, t Thread) error {
	p := s.pass()
	return p.append(tx, joinWrites(p.mending(tx, queueOf{t.home, t.Shared}, nil)))
}

// mending returns what one queue lacks. A thread that is set aside is left so, unless it is being written to.
func (p *pass) mending(tx *state.Tx, q queueOf, written map[string]bool) (writes []Write) {
	f, _ := p.file(q.home)
	isHere := func(l line) bool { return l.in == inQueue && l.home == q.home && l.shared == q.shared }
	if len(f.sources) == 0 && !slices.ContainsFunc(f.lines, func(l line) bool { return l.shared == q.shared && !isHere(l) }) {
		return nil
	}
	grouped := f.byThread()
	for _, t := range f.threads {
		if t.Shared != q.shared || t.Aside && !written[t.ID] {
			continue
		}
		var here, elsewhere []line
		for _, l := range grouped[t.ID] {
			if isHere(l) {
				here = append(here, l)
			} else {
				elsewhere = append(elsewhere, l)
			}
		}
		lacking := history(slices.Concat(here, elsewhere))[len(history(here)):]
		writes = append(append(writes, Write{lacking, q}), p.renaming(tx, t, here, elsewhere)...)
	}
	return writes
}

// renaming returns a rename record for each queue that has a thread's lines, unless the file that the thread is on is
// its newest name already. A queue that is gone gets its record in the journal alone.
func (p *pass) renaming(tx *state.Tx, t Thread, here, elsewhere []line) (writes []Write) {
	all, file := slices.Concat(here, elsewhere), t.File()
	names, recorded := recordedNames(all)[t.ID], recordedNames(here)[t.ID]
	queued := map[queueOf]bool{{t.home, t.Shared}: true}
	if t.OnApp() && !slices.Contains(names, t.Source) {
		names, recorded = []string{t.Source}, nil
	}
	for _, l := range all {
		q := queueOf{l.home, l.shared}
		if queued[q] = queued[q] || l.in == inQueue; !t.OnApp() && !slices.Contains(names, l.home) {
			names = slices.Insert(names, 0, l.home)
		}
	}
	names = append(slices.DeleteFunc(names, func(name string) bool { return name == file }), file)
	if len(names) == 1 || file == "" || len(recorded) > 0 && recorded[len(recorded)-1] == file {
		return nil
	}
	for q, exists := range queued {
		record := p.renameRecord(t.ID, q.home, names, all)
		if exists {
			writes = append(writes, Write{[]queue.Line{record}, q})
		} else if placed, err := record.Placed(path.Base(q.home)); err == nil {
			p.record(tx, q, []queue.Line{placed})
		}
	}
	return writes
}

// renameRecord returns the record that gives a thread some names, in one document's queue. It is newer than its other lines.
func (p *pass) renameRecord(id, home string, names []string, others []line) queue.Line {
	newest := slices.MaxFunc(others, func(a, b line) int { return a.Timestamp.Compare(b.Timestamp.Time) }).Timestamp.Time
	record := queue.Record{Kind: queue.KindRename, Thread: id, Timestamp: queue.Thread{Newest: newest}.Stamp(p.deps.Now())}
	for _, name := range names {
		relative, _ := filepath.Rel(path.Dir(home), name) // Both are relative to the root.
		record.Names = append(record.Names, filepath.ToSlash(relative))
	}
	return queue.Line{Record: record}
}
