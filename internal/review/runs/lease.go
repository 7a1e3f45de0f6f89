package runs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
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

// leased returns the run that an agent last pulled and has not closed. Its lease may have run out.
func (l *ledger) leased() *Run {
	for _, run := range l.Runs {
		if run.State == Leased && !run.isHeld() {
			return run
		}
	}
	return nil
}

// active returns the run whose lease holds at a time.
func (l *ledger) active(now time.Time) *Run {
	if run := l.leased(); run != nil && now.Before(run.LeaseUntil) {
		return run
	}
	return nil
}

// waiting returns the runs that have work for any agent, in order. A live ask's run is not one, nor is a plan's.
func (l *ledger) waiting(now time.Time) []*Run {
	active := l.active(now)
	return slices.DeleteFunc(slices.Clone(l.Runs), func(run *Run) bool {
		return !run.isOpen() || run == active || !run.hasWork() || l.isReserved(run)
	})
}

// isReserved reports whether only an ask may take a run.
func (l *ledger) isReserved(run *Run) bool {
	return run.isHeld() || l.Asks.isLive(run.Ask) || slices.ContainsFunc(run.Files, tree.IsPlan)
}

// atWork reports whether an agent held a lease on a file at a time.
func (l *ledger) atWork(file string, at time.Time) bool {
	return slices.ContainsFunc(l.Runs, func(run *Run) bool {
		return run.State == Leased && at.Before(run.LeaseUntil) && (!run.isHeld() || slices.Contains(run.Files, file))
	})
}
