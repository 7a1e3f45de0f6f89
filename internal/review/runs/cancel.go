package runs

import (
	"context"
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// Cancel calls off the run in progress, or else the next that waits. Its comments stay open, and
// go with the next Send. An ask's run is called off when there is no other.
func (r *Runs) Cancel(ctx context.Context) error { return r.CancelBatch(ctx, "") }

// CancelBatch is Cancel for the open run with an id, if one is given.
func (r *Runs) CancelBatch(ctx context.Context, id string) error {
	none := errors.New("no batch is waiting or in progress")
	if !r.exists() {
		return none
	}
	return r.update(ctx, func(tx *state.Tx, l *ledger) error {
		run := l.leased()
		if waiting := l.waiting(r.deps.Now()); run == nil && len(waiting) > 0 {
			run = waiting[0]
		}
		if run == nil || id != "" {
			run = nil
			for _, other := range l.Runs {
				if other.isOpen() && (other.ID == id || id == "" && l.isReserved(other)) {
					run = other
				}
			}
		}
		if run == nil {
			return none
		}
		return r.closeRun(tx, l, run, Cancelled, "")
	})
}

// End ends the review, until the next preview or Send. That stops `open`, and releases waiters.
func (r *Runs) End(ctx context.Context) error { return r.setEnded(ctx, true) }

// Resume undoes End, for a preview that is shown again.
func (r *Runs) Resume(ctx context.Context) error { return r.setEnded(ctx, false) }

func (r *Runs) setEnded(ctx context.Context, ended bool) error {
	if l, err := r.load(); err != nil || l.Ended == ended || !r.exists() {
		return err
	}
	return r.update(ctx, func(_ *state.Tx, l *ledger) error {
		l.Ended = ended
		return nil
	})
}
