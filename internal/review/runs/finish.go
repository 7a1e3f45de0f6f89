package runs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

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

// finish is closeRun for the agent. It renews the lease first, so that the edits up to now count as the agent's even if the
// lease had run out.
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
