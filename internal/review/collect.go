package review

import "time"

// retention is how long a snapshot outlives its last use. It covers a thread that is reopened, a
// draft left open, and comments on a git branch that is not checked out. Without its snapshot a
// comment is still found, by its quote.
const retention = 14 * 24 * time.Hour

// collect deletes the local state that nothing needs any more. What it misses waits for next time.
func (w *Workspace) collect() {
	if !w.state.Exists() {
		return
	}
	cutoff := w.now().Add(-retention)
	threads, err := w.allStored()
	if err != nil {
		return
	}
	needed := map[string]bool{}
	for _, t := range threads {
		if !t.Resolved || t.ResolvedAt.After(cutoff) {
			needed[anchorOf(t.Thread).Revision] = true
		}
	}
	// Whatever was added since the threads were read has a snapshot newer than the cutoff.
	_ = w.state.Locked(func() error {
		l, err := w.loadLedger()
		if err != nil {
			return err
		}
		need := func(spans ...Span) {
			for _, span := range spans {
				needed[span.From], needed[span.To] = true, true
			}
		}
		for _, h := range l.Files {
			need(append(h.HumanEdits, Span{To: h.Seen})...)
		}
		for _, run := range l.Runs {
			for _, round := range run.Rounds {
				if run.isOpen() || run.ClosedAt.After(cutoff) {
					need(append(round.HumanEdits, Span{round.Before, round.After})...)
				}
			}
		}
		w.state.CollectSnapshots(needed, cutoff)
		w.collectCaptures(cutoff)
		if l.leased() == nil {
			w.dropBatchImages()
		}
		return nil
	})
}
