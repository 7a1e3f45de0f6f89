package runs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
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

// start notes the files as they are. In turn, it also closes the earlier runs, which have nothing left to do.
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

// Finish closes the run in progress: as done, perhaps with a message, or as failed with the reason.
func (r *Runs) Finish(ctx context.Context, lease, outcome, message string) (Run, error) {
	if message = strings.TrimSpace(message); outcome == Failed && message == "" {
		return Run{}, errors.New("the reason is empty")
	}
	if err := store.CheckText("message", message); err != nil {
		return Run{}, err
	}
	var closed Run
	err := r.inRun(ctx, lease, "", func(tx *state.Tx, l *ledger, run *Run) error {
		if lease == "" && run.Contested && (outcome == Failed || run.Count(MarkPending) > 0) {
			return fmt.Errorf("batch %s was pulled after a lease ran out, so it may not be yours; give the lease from your pull with --lease", run.ID)
		}
		err := r.finish(tx, l, run, outcome, message)
		closed = *run
		return err
	})
	return closed, err
}

// finish is closeRun for the agent. However late it is, it was at work until now.
func (r *Runs) finish(tx *state.Tx, l *ledger, run *Run, outcome, message string) error {
	if outcome == Done {
		run.Answer, message = message, ""
	}
	if err := r.renew(run); err != nil {
		return err
	}
	return r.closeRun(tx, l, run, outcome, message)
}

func (r *Runs) closeRun(tx *state.Tx, l *ledger, run *Run, outcome, reason string) error {
	wasLeased := run.State == Leased
	if wasLeased {
		if err := r.catchUpAll(tx, l); err != nil {
			return err
		}
		if err := r.reopenUnread(tx, run); err != nil {
			return err
		}
		run.After = r.checkpoint(tx, l, run)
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
	if wasLeased && !l.anyLeased() {
		r.deps.Closed(tx)
	}
	return nil
}

// checkpoint keeps the working tree, so that what the agent does to any file can be shown. It returns "" for a plan, which
// is its run's only file, and if it fails: the files that have a round can still be compared.
func (r *Runs) checkpoint(tx *state.Tx, l *ledger, run *Run) string {
	if r.deps.Checkpoint == nil || slices.ContainsFunc(run.Files, tree.IsPlan) {
		return ""
	}
	text, err := r.deps.Checkpoint(slices.DeleteFunc(slices.Collect(maps.Keys(l.Files)), tree.IsPlan)...)
	if err != nil {
		return ""
	}
	revision, _ := tx.Keep(text)
	return revision
}

// inRun changes the run in progress. A lease that ran out still holds until another pull takes over.
func (r *Runs) inRun(ctx context.Context, lease, ref string, update func(*state.Tx, *ledger, *Run) error) error {
	if !r.exists() {
		return (&ledger{}).refuse(lease)
	}
	return r.update(ctx, func(tx *state.Tx, l *ledger) error {
		run := l.runOf(lease, ref)
		if run == nil {
			return l.refuse(lease)
		}
		run.Signed = run.Signed || lease != ""
		return update(tx, l, run)
	})
}

// runOf returns the leased run that an agent means: by its lease, else by one of its marks, else the one that was pulled
// in turn, else the only one that an ask holds.
func (l *ledger) runOf(lease, ref string) *Run {
	var held []*Run
	for _, run := range l.Runs {
		if run.State != Leased {
			continue
		}
		if _, err := run.mark(ref, ""); lease == run.Lease || lease == "" && err == nil {
			return run
		}
		if run.isHeld() {
			held = append(held, run)
		}
	}
	switch {
	case lease != "":
		return nil
	case l.leased() == nil && len(held) == 1:
		return held[0]
	}
	return l.leased()
}

func (l *ledger) anyLeased() bool {
	return slices.ContainsFunc(l.Runs, func(run *Run) bool { return run.State == Leased })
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
	if l.anyLeased() {
		return errors.New("several asks hold a batch; give the lease of yours with --lease")
	}
	return errors.New("no batch is leased; pull one first")
}
