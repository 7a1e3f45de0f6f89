package runs

import (
	"maps"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// maxClosed is how many closed runs are kept, however recent. Every step of a run reads and writes them all.
const maxClosed = 100

// A Tally counts what agents have done.
type Tally struct {
	Rounds  int `json:"rounds"`  // runs that were pulled
	Applied int `json:"applied"` // threads
}

// count adds a run to a tally. A thread counts as applied once, by its last mark, and not while it is open again.
// One whose own suggestion was applied is left out: its thread says so, whoever applied it.
func (r *Runs) count(tally *Tally, run *Run, marks map[string][]*Mark) {
	if run.Lease != "" {
		tally.Rounds++
	}
	look := r.deps.Threads.Look()
	for i := range run.Marks {
		if m := &run.Marks[i]; m.State == MarkApplied {
			// A thread that is not found may be on another branch.
			if t, found := look.Follow(m.Key()); !found || t.Resolved && !t.Accepted && r.lastMark(marks[m.Thread], t) == m {
				tally.Applied++
			}
		}
	}
}

// Tally counts all runs, also those that are no longer kept.
func (r *Runs) Tally() (Tally, error) {
	l, err := r.current()
	if err != nil {
		return Tally{}, err
	}
	tally, marks := l.Pruned, l.marksByID()
	for _, run := range l.Runs {
		r.count(&tally, run, marks)
	}
	return tally, nil
}

// Prune forgets the runs that closed before a time, or are past the newest hundred, and the histories of files that have
// been gone that long. Refs and batch ids go on counting. It returns the revisions whose snapshots the rest need.
func (r *Runs) Prune(tx *state.Tx, cutoff time.Time) (needed map[string]bool, err error) {
	l, err := r.load()
	if err != nil {
		return nil, err
	}
	marks, later := l.marksByID(), 0
	for i, run := range slices.Backward(l.Runs) {
		if run.isOpen() && (run.Ask == "" || run.SentAt.After(cutoff)) { // An ask's run is often never closed.
			continue
		}
		if later++; (later > maxClosed || run.ClosedAt.Before(cutoff)) && !r.holdsDeferral(run, marks) {
			r.count(&l.Pruned, run, marks)
			l.Runs[i] = nil
		}
	}
	l.Runs = slices.DeleteFunc(l.Runs, func(run *Run) bool { return run == nil })
	maps.DeleteFunc(l.Files, func(file string, h *history) bool {
		return h.SeenAt.Before(cutoff) && r.isGone(file)
	})
	l.Asks = slices.DeleteFunc(l.Asks, func(ask Ask) bool { return !ask.Live && ask.At.Before(cutoff) })
	if !l.anyLeased() {
		r.deps.Closed(tx)
	}
	if l.read != "" && !l.damaged {
		err = r.save(tx, l)
	}
	return l.revisions(cutoff), err
}

// holdsDeferral reports whether forgetting a run would have a deferred thread sent again. A thread that is not found may
// be on another branch.
func (r *Runs) holdsDeferral(run *Run, marks map[string][]*Mark) bool {
	look := r.deps.Threads.Look()
	for i := range run.Marks {
		if m := &run.Marks[i]; m.State == MarkDeferred {
			t, found := look.Follow(m.Key())
			if !found || !t.Deleted && !t.Resolved && m.awaitsAnswer(t) && r.lastMark(marks[m.Thread], t) == m {
				return true
			}
		}
	}
	return false
}

// revisions returns those of the files' histories, and of the runs that were open at a time or since.
func (l *ledger) revisions(since time.Time) map[string]bool {
	needed := map[string]bool{}
	var need func(...Span)
	need = func(spans ...Span) {
		for _, span := range spans {
			needed[span.From], needed[span.To] = true, true
			need(span.Brought...)
		}
	}
	for _, h := range l.Files {
		need(append(h.HumanEdits, Span{To: h.Seen})...)
	}
	for _, run := range l.Runs {
		if run.isOpen() || run.ClosedAt.After(since) {
			need(Span{From: run.Before, To: run.After})
		}
		for _, round := range run.Rounds {
			if run.isOpen() || run.ClosedAt.After(since) {
				need(append(round.HumanEdits, Span{From: round.Before, To: round.After})...)
			}
		}
	}
	return needed
}
