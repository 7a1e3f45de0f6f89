package review

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	// retention is how long a snapshot, or a closed run, outlives its last use. It covers a thread that is reopened, a
	// draft left open, and comments on a git branch that is not checked out. Without its snapshot a comment is still
	// found, by its quote.
	retention = 14 * 24 * time.Hour
	// idle is how long a parsed file is kept after it was last asked for. Shorter, going back to it costs a parse.
	idle = 2 * time.Minute
	// After a rest with no question, only the keptAtRest latest files stay parsed, and the system gets its memory back.
	rest       = 5 * time.Second
	keptAtRest = 4
	// Meanwhile all but keptAtWork are let go every so often, since the room that a peak took never all comes back.
	trimEvery  = 200 * time.Millisecond
	keptAtWork = 64
)

// Finish closes the run in progress, as [runs.Runs.Finish] does, and then tidies up.
func (w *Workspace) Finish(ctx context.Context, lease, outcome, message string) (runs.Run, error) {
	defer w.Collect()
	return w.Runs.Finish(ctx, lease, outcome, message)
}

// Collect lets go of what nothing needs any more, in memory and in .sidenote. What it misses waits for next time.
func (w *Workspace) Collect() {
	w.evict()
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
	w.Collect()
	w.timers.After("collect", 24*time.Hour, w.collectDaily)
}

// evict forgets the files that nobody has asked for lately.
func (w *Workspace) evict() {
	evicted, kept := w.Text.Evict(w.now().Add(-idle), keptAtRest)
	if w.views.forget(evicted...); len(evicted) > 0 {
		w.timers.Within("rest", rest, w.rest)
	} else if kept > 0 {
		w.timers.Within("evict", idle, w.evict)
	}
}

func (w *Workspace) trim() {
	evicted, _ := w.Text.Evict(time.Time{}, keptAtWork)
	w.views.forget(evicted...)
}

func (w *Workspace) rest() {
	w.evict()
	debug.FreeOSMemory()
}
