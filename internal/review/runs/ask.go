package runs

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// An Ask is an agent's wait for the verdict on some files. It gets a batch of its own, outside the order in which Pull
// takes them. It stays in the ledger until that batch is delivered, so one that was killed still has its answer kept.
type Ask struct {
	ID    string   `json:"id"`
	Files []string `json:"files"`
	// Change is set if Files are those of a change. It is the query of that page's address.
	Change string `json:"change,omitempty"`
	// Agent names who asks, if that is known. AsksAgain says that it will ask in its own prompt too, whatever the verdict.
	Agent     string    `json:"agent,omitempty"`
	AsksAgain bool      `json:"asksAgain,omitempty"`
	At        time.Time `json:"at"`
	// Live is true while the process that asks is running.
	Live bool `json:"-"`
}

// Asks are in the order in which they were made.
type Asks []Ask

// Of returns the ask that a file's comments go to: the oldest that is live, or else the newest.
func (asks Asks) Of(file string) (found Ask, ok bool) {
	for _, ask := range asks {
		if slices.Contains(ask.Files, file) && !found.Live {
			found, ok = ask, true
		}
	}
	return found, ok
}

func (asks Asks) withID(id string) (Ask, bool) {
	if i := slices.IndexFunc(asks, func(ask Ask) bool { return ask.ID == id }); i >= 0 {
		return asks[i], true
	}
	return Ask{}, false
}

func (asks Asks) isLive(id string) bool {
	ask, _ := asks.withID(id)
	return ask.Live
}

func (a Ask) overlaps(files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return slices.Contains(a.Files, file) })
}

// The ways in which an ask ends without a verdict.
var (
	ErrEnded    = errors.New("the review was ended")
	ErrReplaced = errors.New("a newer version of the plan is being reviewed")
)

// Ask announces an ask, until leave is called, and returns it with its id. It closes the run that the last ask on those
// files took, since the agent is back with its next version.
func (r *Runs) Ask(ctx context.Context, ask Ask) (_ Ask, leave func(), err error) {
	ask.ID, ask.At = rand.Text(), r.deps.Now()
	leave = r.deps.Announce(ask.ID)
	err = r.update(ctx, func(tx *state.Tx, l *ledger) error {
		for _, run := range l.Runs {
			if !run.isHeld() || !ask.overlaps(run.Files) {
				continue
			}
			if earlier, undelivered := l.Asks.withID(run.Ask); !undelivered {
				if err := r.finish(tx, l, run, Done, ""); err != nil {
					return err
				}
			} else if !earlier.Live {
				run.State, run.Lease = Waiting, ""
			}
		}
		if err := r.withdraw(tx, l, func(run *Run) bool { return ask.overlaps(run.Files) && len(r.Outdated(*run)) > 0 }); err != nil {
			return err
		}
		l.Asks = append(slices.DeleteFunc(l.Asks, func(old Ask) bool {
			return ask.overlaps(old.Files) && (!old.Live || tree.IsPlan(old.Files[0]))
		}), ask)
		l.Ended = false
		return r.catchUp(tx, l, ask.Files[0])
	})
	if err != nil {
		leave()
		return ask, nil, err
	}
	return ask, leave, nil
}

// Answer blocks until an ask has its verdict, and then leases that batch as [Runs.Pull] does. idle is called whenever there
// is none yet. An approval of a text that has changed since is dropped, and the wait goes on.
func (r *Runs) Answer(ctx context.Context, ask Ask, idle func(Status) error, prepare func(Run, time.Time) error, deliver func() error) error {
	changes := r.deps.Events.Subscribe()
	defer changes.Close()
	r.deps.Watcher.Start()
	tick := time.NewTicker(recheck)
	defer tick.Stop()
	// The time-out is for the reviewer. A verdict that is there is taken even when it has passed.
	taking := context.WithoutCancel(ctx)
	for {
		l, err := r.current()
		if err != nil {
			return err
		}
		if r.answerTo(l, ask) != nil {
			err = r.take(taking, ask.ID, func(l *ledger) (*Run, error) {
				if run := r.answerTo(l, ask); run != nil {
					return run, nil
				}
				return nil, errTaken
			}, prepare, deliver)
			if !errors.Is(err, errTaken) {
				return err
			}
		}
		if _, stands := l.Asks.withID(ask.ID); !stands && l.read != "" {
			return ErrReplaced
		}
		if l.Ended {
			return ErrEnded
		}
		if err := idle(r.status(l)); err != nil {
			return err
		}
		select {
		case <-changes.Ready():
			changes.Take()
		case <-tick.C:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

var errTaken = errors.New("another process has taken the batch")

// answerTo returns the waiting run that was made for an ask, or else one that is about its files alone and is nobody's.
func (r *Runs) answerTo(l *ledger, ask Ask) *Run {
	if _, stands := l.Asks.withID(ask.ID); !stands && l.read != "" {
		return nil
	}
	for _, run := range l.Runs {
		if run.State != Waiting || !run.hasWork() || run.Ask != ask.ID && l.Asks.isLive(run.Ask) {
			continue
		}
		files := run.files()
		fits := len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !slices.Contains(ask.Files, file) })
		if fits && (!run.IsApproved() || r.approves(run, ask.Files)) {
			return run
		}
	}
	return nil
}

// approves reports whether a run's approval is of some files as they are now.
func (r *Runs) approves(run *Run, files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool {
		approved, named := run.Approved[file]
		return !named || approved != r.revision(file)
	})
}

// LastApproved returns the revision of a file that its newest delivered verdict approved, or "".
func (r *Runs) LastApproved(file string) string {
	runs, _ := r.List() // Without the ledger nothing counts as approved.
	for _, run := range slices.Backward(runs) {
		if run.Lease != "" && slices.Contains(run.files(), file) {
			return run.Approved[file]
		}
	}
	return ""
}

// Asks returns the asks that have not had their answer.
func (r *Runs) Asks() Asks {
	if l, err := r.read(); err == nil {
		return l.Asks
	}
	return nil
}
