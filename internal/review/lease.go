package review

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/queue"
)

// defaultLease is how long an agent may stay silent. Shorter, a slow edit is handed to a second
// agent; longer, a dead agent holds up the review.
const defaultLease = 15 * time.Minute

func (w *Workspace) renew(run *Run) error {
	length := defaultLease
	if setting := os.Getenv("SIDENOTE_LEASE"); setting != "" {
		var err error
		if length, err = time.ParseDuration(setting); err != nil || length <= 0 {
			return fmt.Errorf("SIDENOTE_LEASE is %q, not a duration such as 15m", setting)
		}
	}
	run.LeaseUntil = w.now().Add(length)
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

// Pull leases the next batch and stamps its threads as read. With resume it takes over the batch in
// progress, under a new lease. prepare is given the run; if it fails, nothing is leased.
func (w *Workspace) Pull(resume bool, prepare func(Run) error) error {
	next := func(l *ledger) (*Run, error) {
		if run := l.leased(); resume && run != nil {
			return run, nil
		}
		if status := w.status(l); status.Gate != GateReady {
			return nil, &NoBatchError{status}
		}
		return l.waiting(w.now())[0], nil
	}
	if l, err := w.runs(); err != nil {
		return err
	} else if _, err := next(l); err != nil {
		return err
	}
	return w.updateRuns(func(l *ledger) error {
		run, err := next(l)
		if err != nil {
			return err
		}
		if err := cmp.Or(w.renew(run), w.start(l, run)); err != nil {
			return err
		}
		run.State, run.Lease = RunLeased, strings.ToLower(rand.Text()[:12])
		records := map[string][]queue.Record{}
		for i := range run.Marks {
			if t, ok := w.marked(&run.Marks[i]); ok && run.Marks[i].State == MarkPending {
				run.Marks[i].Body = t.Updated
				run.Marks[i].give(t.Thread)
				if t.ConsumedAt.IsZero() {
					read := queue.Record{Kind: queue.KindConsumed, Through: queue.Time{Time: t.Updated}}
					records[t.home] = append(records[t.home], w.sign(Agent, t, read)...)
				}
			}
		}
		if err := w.commit(records); err != nil {
			return err
		}
		return prepare(*run)
	})
}

// start closes the earlier runs that have nothing left to do, and notes the files as they are.
func (w *Workspace) start(l *ledger, run *Run) error {
	for _, earlier := range l.Runs {
		if earlier == run {
			break
		}
		if earlier.isOpen() {
			state := RunCancelled
			if earlier.State == RunLeased {
				state = RunDone
			}
			if err := w.closeRun(l, earlier, state, ""); err != nil {
				return err
			}
		}
	}
	if err := w.catchUpAll(l); err != nil {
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
func (w *Workspace) Finish(lease, state, reason string) (Run, error) {
	if state == RunFailed && strings.TrimSpace(reason) == "" {
		return Run{}, errors.New("the reason is empty")
	}
	if err := checkText("reason", reason); err != nil {
		return Run{}, err
	}
	var closed Run
	err := w.inRun(lease, func(l *ledger, run *Run) error {
		err := w.closeRun(l, run, state, reason)
		closed = *run
		return err
	})
	w.collect()
	return closed, err
}

func (w *Workspace) closeRun(l *ledger, run *Run, state, reason string) error {
	wasLeased := run.State == RunLeased
	if wasLeased {
		w.dropBatchImages()
		if err := w.catchUpAll(l); err != nil {
			return err
		}
		if err := w.reopenUnread(run); err != nil {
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
		if run.Marks[i].State == MarkPending {
			run.Marks[i].State = MarkUnreported
		}
	}
	run.State, run.Reason, run.ClosedAt = state, reason, w.now()
	return nil
}

// inRun changes the run in progress. A lease that ran out still holds until another pull takes over.
func (w *Workspace) inRun(lease string, update func(*ledger, *Run) error) error {
	if !w.state.Exists() {
		return (&ledger{}).refuse(lease)
	}
	return w.updateRuns(func(l *ledger) error {
		run := l.leased()
		if run == nil || lease != "" && lease != run.Lease {
			return l.refuse(lease)
		}
		return update(l, run)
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
	case last != nil && last.State == RunCancelled:
		return fmt.Errorf("batch %s was cancelled by the reviewer; stop working on it", last.ID)
	case last != nil && lease != "":
		return fmt.Errorf("batch %s is already closed as %s", last.ID, last.State)
	case lease != "":
		return fmt.Errorf("the lease %q was superseded: another pull has taken the batch; stop working on it", lease)
	}
	return errors.New("no batch is leased; pull one first")
}
