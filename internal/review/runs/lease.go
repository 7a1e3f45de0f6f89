package runs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// defaultLease is how long an agent may stay silent. Shorter, a slow edit is handed to a second
// agent; longer, a dead agent holds up the review.
const defaultLease = 15 * time.Minute

func (r *Runs) renew(run *Run) error {
	length := defaultLease
	if setting := os.Getenv("SIDENOTE_LEASE"); setting != "" {
		var err error
		if length, err = time.ParseDuration(setting); err != nil || length <= 0 {
			return fmt.Errorf("SIDENOTE_LEASE is %q, not a duration such as 15m", setting)
		}
	}
	run.LeaseUntil = r.deps.Now().Add(length)
	return nil
}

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
	next := func(l *ledger) (*Run, error) {
		if run := l.leased(); resume && run != nil {
			return run, nil
		}
		if status := r.status(l); status.Gate != GateReady {
			return nil, &NoBatchError{r.withNeighbours(status)}
		}
		return l.waiting(r.deps.Now())[0], nil
	}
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
		before, at = *run, r.deps.Now()
		run.Marks, run.Rounds = slices.Clone(run.Marks), slices.Clone(run.Rounds)
		if err := cmp.Or(r.renew(run), r.start(tx, l, run)); err != nil {
			return err
		}
		run.State, run.Lease = Leased, strings.ToLower(rand.Text()[:12])
		for i := range run.Marks {
			if t, ok := r.marked(&run.Marks[i]); ok && run.Marks[i].State == MarkPending {
				run.Marks[i].Body = t.Updated
				run.Marks[i].give(t.Thread)
			}
		}
		leased = *run
		return prepare(leased, at)
	})
	if err != nil {
		return err
	}
	if err := deliver(); err != nil {
		return errors.Join(err, r.inRun(context.WithoutCancel(ctx), leased.Lease, func(_ *state.Tx, _ *ledger, run *Run) error {
			*run = before
			return nil
		}))
	}
	// The agent has its batch, so the pull has worked. Only the page's "Seen" depends on this.
	_ = r.deps.State.Locked(ctx, func(tx *state.Tx) error { return r.stampRead(tx, leased, at) })
	return nil
}

func (r *Runs) stampRead(tx *state.Tx, run Run, at time.Time) error {
	var writes []store.Write
	for _, m := range run.in(MarkPending) {
		if t, ok := r.marked(&m); ok && t.ConsumedAt.IsZero() {
			writes = append(writes, t.Sign(store.Agent, at, queue.Record{Kind: queue.KindConsumed, Through: queue.Time{Time: m.Body}}))
		}
	}
	return r.deps.Threads.Commit(tx, writes...)
}

// start closes the earlier runs that have nothing left to do, and notes the files as they are.
func (r *Runs) start(tx *state.Tx, l *ledger, run *Run) error {
	for _, earlier := range l.Runs {
		if earlier == run {
			break
		}
		if earlier.isOpen() {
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
		round := &run.Rounds[i]
		h := l.history(round.File)
		round.Before = cmp.Or(round.Before, h.Seen)
	}
	return nil
}

// Finish closes the run in progress: as done, or with a reason as failed.
func (r *Runs) Finish(ctx context.Context, lease, outcome, reason string) (Run, error) {
	if outcome == Failed && strings.TrimSpace(reason) == "" {
		return Run{}, errors.New("the reason is empty")
	}
	if err := store.CheckText("reason", reason); err != nil {
		return Run{}, err
	}
	var closed Run
	err := r.inRun(ctx, lease, func(tx *state.Tx, l *ledger, run *Run) error {
		err := r.closeRun(tx, l, run, outcome, reason)
		closed = *run
		return err
	})
	return closed, err
}

func (r *Runs) closeRun(tx *state.Tx, l *ledger, run *Run, outcome, reason string) error {
	wasLeased := run.State == Leased
	if wasLeased {
		r.deps.Closed(tx)
		if err := r.catchUpAll(tx, l); err != nil {
			return err
		}
		if err := r.reopenUnread(tx, run); err != nil {
			return err
		}
	}
	for i := range run.Rounds {
		round := &run.Rounds[i]
		if h := l.history(round.File); wasLeased {
			round.After = h.Seen
		} else { // No agent saw these edits, so they wait for the next round.
			h.HumanEdits, round.HumanEdits = append(round.HumanEdits, h.HumanEdits...), nil
		}
	}
	for i := range run.Marks {
		if run.Marks[i].isDue() {
			run.Marks[i].State = MarkUnreported
		}
	}
	run.State, run.Reason, run.ClosedAt = outcome, reason, r.deps.Now()
	return nil
}

// inRun changes the run in progress. A lease that ran out still holds until another pull takes over.
func (r *Runs) inRun(ctx context.Context, lease string, update func(*state.Tx, *ledger, *Run) error) error {
	if !r.exists() {
		return (&ledger{}).refuse(lease)
	}
	return r.update(ctx, func(tx *state.Tx, l *ledger) error {
		run := l.leased()
		if run == nil || lease != "" && lease != run.Lease {
			return l.refuse(lease)
		}
		return update(tx, l, run)
	})
}

// refuse says why a lease, or an agent that gave none, has no run.
func (l *ledger) refuse(lease string) error {
	var last *Run
	for _, run := range l.Runs {
		if run.Lease != "" && (lease == "" || run.Lease == lease) {
			last = run
		}
	}
	switch {
	case last != nil && last.State == Cancelled:
		return fmt.Errorf("batch %s was cancelled by the reviewer; stop working on it", last.ID)
	case last != nil && lease != "":
		return fmt.Errorf("batch %s is already closed as %s", last.ID, last.State)
	case lease != "":
		return fmt.Errorf("the lease %q was superseded: another pull has taken the batch; stop working on it", lease)
	}
	return errors.New("no batch is leased; pull one first")
}
