package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Show returns a mark of the run in progress, counts its replies as read, and renews the lease. file, if given, chooses
// among marks with the same id. For a mark that was retracted it returns both the mark and the reason, as an error.
func (r *Runs) Show(ctx context.Context, lease, refOrID, file string) (*Mark, error) {
	var shown *Mark
	err := r.inRun(ctx, lease, refOrID, func(_ *state.Tx, _ *ledger, run *Run) (err error) {
		if shown, err = run.mark(refOrID, file); err != nil {
			return err
		}
		if t, ok := shown.thread(r.deps.Threads.Look()); ok && shown.State != MarkRetracted {
			shown.give(t.Thread)
		}
		return r.renew(run)
	})
	if shown == nil {
		return nil, err
	}
	return shown, errors.Join(err, shown.retraction())
}

// Progress resolves marks as the agent. Each that cannot be is named in the error, and does not
// hold up the others. It returns the run as it then is.
func (r *Runs) Progress(ctx context.Context, lease string, refs ...string) (Run, error) {
	return r.report(ctx, lease, refs, func(m *Mark, t store.Thread) (store.Write, error) {
		if m.State, m.Reason = MarkApplied, ""; t.Resolved {
			return store.Write{}, nil
		}
		return t.Sign(store.Agent, r.deps.Now(), t.Resolution()...), nil
	})
}

// Defer answers a mark with the reason why it was not done, and leaves its thread open.
func (r *Runs) Defer(ctx context.Context, lease, ref, reason string) (Run, error) {
	record, err := store.Reply(reason)
	if err != nil {
		return Run{}, err
	}
	return r.report(ctx, lease, []string{ref}, func(m *Mark, t store.Thread) (store.Write, error) {
		if t.Resolved {
			return store.Write{}, fmt.Errorf("mark %s is already resolved", m.Ref)
		}
		write := t.Sign(store.Agent, r.deps.Now(), record)
		m.State, m.Reason, m.Answered = MarkDeferred, reason, write.Lines[0].Timestamp.Time
		return write, nil
	})
}

func (r *Runs) report(ctx context.Context, lease string, refs []string, settle func(*Mark, store.Thread) (store.Write, error)) (Run, error) {
	var after Run
	var refused []error
	err := r.inRun(ctx, lease, cmp.Or(refs...), func(tx *state.Tx, l *ledger, run *Run) error {
		var marks []*Mark
		for _, ref := range refs {
			m, err := run.mark(ref, "")
			if err != nil {
				return err
			}
			if !slices.Contains(marks, m) {
				marks = append(marks, m)
			}
		}
		if err := r.renew(run); err != nil {
			return err
		}
		for _, m := range marks { // So that its edits are not taken for a person's, should its lease run out.
			if l.Files[m.File] != nil {
				if err := r.catchUp(tx, l, m.File); err != nil {
					return err
				}
			}
		}
		var writes []store.Write
		look := r.deps.Threads.Look()
		for _, m := range marks {
			t, ok := m.thread(look)
			switch {
			case m.State == MarkAside || m.State == MarkRetracted && m.Reason != resolvedMeanwhile:
				refused = append(refused, m.retraction())
			case !ok || t.Updated.After(m.Body) || t.For != queue.Agent:
				refused = append(refused, fmt.Errorf("mark %s was changed or deleted by the reviewer since it was reported", m.Ref))
			case !t.Resolved && len(m.unread(t.Thread)) > 0:
				refused = append(refused, m.checkRead(t.Thread))
			default:
				write, err := settle(m, t)
				refused, writes = append(refused, err), append(writes, write)
			}
		}
		after = *run
		return r.deps.Threads.Commit(tx, writes...)
	})
	if err != nil {
		return Run{}, err
	}
	return after, errors.Join(refused...)
}
