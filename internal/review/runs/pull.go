package runs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A NoBatchError is Pull's answer when there is nothing to take.
type NoBatchError struct{ Status Status }

func (e *NoBatchError) Error() string {
	if e.Status.Gate == GateLeased {
		return fmt.Sprintf("batch %s is already leased; if that was you, continue it with pull --resume", e.Status.Active.ID)
	}
	return "no batch is waiting"
}

// Pull leases the next batch. With resume it takes over the batch in progress, under a new lease.
//
// prepare runs under the lock, to read the threads as they were leased. deliver then gives the batch to the agent. Only
// when both have worked are the threads stamped as read, at the time that prepare was given. Else the batch is as it was.
func (r *Runs) Pull(ctx context.Context, resume bool, prepare func(run Run, at time.Time) error, deliver func() error) error {
	return r.take(ctx, "", func(l *ledger) (*Run, error) {
		if run := l.leased(); resume && run != nil {
			return run, nil
		}
		if status := r.status(l); status.Gate != GateReady {
			return nil, &NoBatchError{r.withNeighbours(status)}
		}
		run := l.waiting(r.deps.Now())[0]
		run.Contested = run.Contested || l.leased() != nil && !l.leased().Signed
		return run, nil
	}, prepare, deliver)
}

// take leases the run that next chooses: to an ask, if its id is given.
func (r *Runs) take(ctx context.Context, askID string, next func(*ledger) (*Run, error), prepare func(Run, time.Time) error, deliver func() error) error {
	if l, err := r.current(); err != nil {
		return err
	} else if _, err := next(l); err != nil {
		return err
	}
	var before, leased Run
	var at time.Time
	err := r.update(ctx, func(tx *state.Tx, l *ledger) error {
		run, err := next(l)
		if err != nil {
			return err
		}
		if err := r.start(tx, l, run, askID == ""); err != nil {
			return err
		}
		before, at = *run, r.deps.Now()
		run.Marks, run.Rounds = slices.Clone(run.Marks), slices.Clone(run.Rounds)
		for i := range run.Rounds {
			run.Rounds[i].Before = cmp.Or(run.Rounds[i].Before, l.history(run.Rounds[i].File).Seen)
		}
		if err := r.renew(run); err != nil {
			return err
		}
		ask, _ := l.Asks.withID(askID)
		run.State, run.Lease, run.Ask, run.Files = Leased, strings.ToLower(rand.Text()[:12]), askID, ask.Files
		if run.Before == "" {
			run.Before = r.checkpoint(tx, l, run)
		}
		look := r.deps.Threads.Look()
		for i := range run.Marks {
			if t, ok := run.Marks[i].thread(look); ok && run.Marks[i].State == MarkPending {
				run.Marks[i].Body = t.Updated
				run.Marks[i].give(t.Thread)
			}
		}
		run.Signed = false
		leased = *run
		return prepare(leased, at)
	})
	if err != nil {
		return err
	}
	if err := deliver(); err != nil {
		return errors.Join(err, r.inRun(context.WithoutCancel(ctx), leased.Lease, "", func(_ *state.Tx, _ *ledger, run *Run) error {
			*run = before
			return nil
		}))
	}
	// The agent has its batch, so the pull has worked. If this fails, the page says no "Seen", and an ask may get it again.
	_ = r.update(ctx, func(tx *state.Tx, l *ledger) error {
		l.Asks = slices.DeleteFunc(l.Asks, func(ask Ask) bool { return ask.ID == askID })
		if run := l.runOf(leased.Lease, ""); run != nil && run.isHeld() && run.IsApproved() && len(run.Marks) == 0 {
			return r.closeRun(tx, l, run, Done, "") // A plain yes leaves nothing to do.
		}
		return r.stampRead(tx, leased, at)
	})
	return nil
}

func (r *Runs) stampRead(tx *state.Tx, run Run, at time.Time) error {
	var writes []store.Write
	look := r.deps.Threads.Look()
	for _, m := range run.in(MarkPending) {
		if t, ok := m.thread(look); ok && t.ConsumedAt.IsZero() {
			writes = append(writes, t.Sign(store.Agent, at, queue.Record{Kind: queue.KindConsumed, Through: queue.Time{Time: m.Body}}))
		}
	}
	return r.deps.Threads.Commit(tx, writes...)
}

// start notes the files as they are. inTurn says that a pull takes the run, not an ask. The earlier runs then have nothing
// left to do, and are closed.
func (r *Runs) start(tx *state.Tx, l *ledger, run *Run, inTurn bool) error {
	for _, earlier := range l.Runs {
		if earlier == run || !inTurn {
			break
		}
		if earlier.isOpen() && !l.isReserved(earlier) {
			outcome := Cancelled
			if earlier.State == Leased {
				outcome = Done
			}
			if err := r.closeRun(tx, l, earlier, outcome, ""); err != nil {
				return err
			}
		}
	}
	if err := r.catchUpAll(tx, l); err != nil {
		return err
	}
	for i := range run.Rounds {
		if round := &run.Rounds[i]; run.State == Leased { // What was edited since its lease ran out.
			h := l.history(round.File)
			round.HumanEdits, h.HumanEdits = append(round.HumanEdits, h.HumanEdits...), nil
		}
	}
	return nil
}
