package review

import (
	"context"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// retention is how long a snapshot, or a closed run, outlives its last use. It covers a thread that is reopened, a
// draft left open, and comments on a git branch that is not checked out. Without its snapshot a comment is still
// found, by its quote.
const retention = 14 * 24 * time.Hour

// Finish closes the run in progress, as [runs.Runs.Finish] does, and then tidies up.
func (w *Workspace) Finish(ctx context.Context, lease, outcome, message string) (runs.Run, error) {
	defer w.collect()
	return w.Runs.Finish(ctx, lease, outcome, message)
}

// collect deletes from .sidenote what nothing needs any more. What it misses waits for next time.
func (w *Workspace) collect() {
	if !w.state.Exists() {
		return
	}
	cutoff := w.now().Add(-retention)
	// Whatever is added after the threads are read has files that are newer than the cutoff.
	threads, err := w.Store.Ever()
	if err != nil {
		return
	}
	w.state.Soon(func(tx *state.Tx) error {
		needed, err := w.Runs.Prune(tx, cutoff)
		if err != nil {
			return err
		}
		open := map[string]bool{}
		var pasted []string
		for _, t := range threads {
			pasted = append(pasted, capture.PastedIn(t.Thread)...)
			open[t.ID] = open[t.ID] || !t.Deleted && !t.Resolved || t.Newest.After(cutoff)
			if !t.Deleted && (!t.Resolved || t.ResolvedAt.After(cutoff)) {
				needed[view.AnchorOf(t.Thread).Revision] = true
				for _, place := range t.Places {
					needed[view.AnchorOf(&queue.Thread{RawAnchor: place.Anchor}).Revision] = true
				}
			}
		}
		w.Store.PruneJournal(tx)
		tx.CollectSnapshots(needed, cutoff)
		w.Captures.Collect(tx, open, cutoff)
		w.Captures.CollectPasted(tx, pasted, cutoff)
		return nil
	})
}

func (w *Workspace) collectDaily() {
	w.collect()
	w.timers.After("collect", 24*time.Hour, w.collectDaily)
}
