package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/queue"
)

// maxMoves bounds the chase of a thread from file to file, which a damaged queue could make endless.
const maxMoves = 32

// resolvedMeanwhile is the one retraction that the agent may still report as applied: it may have
// applied or resolved the thread itself, under the user's name.
const resolvedMeanwhile = "resolved"

const editedMeanwhile = "edited"

// marked returns a mark's live thread, following it to another file.
func (w *Workspace) marked(m *Mark) (stored, bool) {
	home := m.File
	if m.App {
		home = appHome
	}
	t, ok := w.lookup(home, m.Thread)
	for moves := 0; ok && t.MovedTo != "" && moves < maxMoves; moves++ {
		t, ok = w.lookup(t.MovedTo, m.Thread)
	}
	if !ok {
		// Its folder may have been renamed, queue and all.
		var err error
		t, err = w.threadOf(m, false)
		ok = err == nil
	}
	if !ok || t.Deleted {
		return stored{}, false
	}
	m.File, m.App = t.file(), t.home == appHome
	return t, true
}

// reconcile settles the pending marks whose threads were changed outside the run.
func (w *Workspace) reconcile(run *Run) {
	for i := range run.Marks {
		m := &run.Marks[i]
		if m.State != MarkPending {
			continue
		}
		switch t, ok := w.marked(m); {
		case !ok:
			m.Reason = "deleted"
		case m.wasPulled() && t.Updated.After(m.Body):
			m.Reason = editedMeanwhile
		case t.Resolved && t.ResolvedBy.Kind == queue.Agent:
			m.State = MarkApplied
		case t.Resolved:
			m.Reason = resolvedMeanwhile
		case t.For != queue.Agent:
			m.Reason = "handed to a human"
		}
		if m.Reason != "" {
			m.State = MarkRetracted
		}
	}
}

// mark finds a mark by its ref or its thread's id. A short number is only ever a ref here: as an id's
// prefix, a mistyped one could report the wrong mark.
func (r *Run) mark(refOrID string) (*Mark, error) {
	ref, isRef := asRef(refOrID)
	var found []*Mark
	for i, m := range r.Marks {
		if isRef && m.Ref == ref || !isRef && refOrID != "" && strings.HasPrefix(m.Thread, refOrID) {
			found = append(found, &r.Marks[i])
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("%q is not one mark of batch %s", refOrID, r.ID)
	}
	return found[0], nil
}

func (m *Mark) retraction() error {
	if m.State != MarkRetracted {
		return nil
	}
	advice := "leave it, and undo any edit made for it"
	switch m.Reason {
	case editedMeanwhile:
		advice = "leave it: the new wording comes with the next Send"
	case resolvedMeanwhile:
		advice = "it needs no more work"
	}
	return fmt.Errorf("mark %s was %s by the reviewer; %s", m.Ref, m.Reason, advice)
}

// Show returns a mark of the run in progress, counts its replies as read, and renews the lease. Given a
// thread's id and no lease, it also finds a thread that is in no run; the mark then has no ref.
func (w *Workspace) Show(lease, refOrID string) (Mark, error) {
	named, err := w.markNamed(refOrID)
	if err != nil {
		return Mark{}, err
	}
	if _, isNumber := asRef(refOrID); isNumber && named == nil {
		if t, err := w.findLive(refOrID); err == nil {
			refOrID = t.ID
		}
	}
	var shown Mark
	inRun := false
	err = w.inRun(lease, func(_ *ledger, run *Run) error {
		m, err := run.mark(refOrID)
		if err != nil {
			return err
		}
		if t, ok := w.marked(m); ok && m.State != MarkRetracted {
			m.give(t.Thread)
		}
		shown, inRun = *m, true
		return w.renew(run)
	})
	if inRun {
		return shown, errors.Join(err, shown.retraction())
	}
	if lease != "" || named != nil {
		return Mark{}, err
	}
	t, err := w.findLive(refOrID)
	if err != nil {
		return Mark{}, err
	}
	return Mark{Thread: t.ID, File: t.file(), App: t.home == appHome}, nil
}

// Progress resolves marks as the agent. Each that cannot be is named in the error, and does not
// hold up the others. It returns the run as it then is.
func (w *Workspace) Progress(lease string, refs ...string) (Run, error) {
	return w.report(lease, refs, func(m *Mark, t stored) ([]queue.Record, error) {
		if m.State, m.Reason = MarkApplied, ""; t.Resolved {
			return nil, nil
		}
		return w.sign(Agent, t, resolution(t)...), nil
	})
}

// Defer answers a mark with the reason why it was not done, and leaves its thread open.
func (w *Workspace) Defer(lease, ref, reason string) (Run, error) {
	record, err := reply(reason)
	if err != nil {
		return Run{}, err
	}
	return w.report(lease, []string{ref}, func(m *Mark, t stored) ([]queue.Record, error) {
		if t.Resolved {
			return nil, fmt.Errorf("mark %s is already resolved", m.Ref)
		}
		records := w.sign(Agent, t, record)
		m.State, m.Reason, m.Answered = MarkDeferred, reason, records[0].Timestamp.Time
		return records, nil
	})
}

func (w *Workspace) report(lease string, refs []string, settle func(*Mark, stored) ([]queue.Record, error)) (Run, error) {
	var after Run
	var refused []error
	err := w.inRun(lease, func(_ *ledger, run *Run) error {
		var marks []*Mark
		for _, ref := range refs {
			m, err := run.mark(ref)
			if err != nil {
				return err
			}
			if !slices.Contains(marks, m) {
				marks = append(marks, m)
			}
		}
		if err := w.renew(run); err != nil {
			return err
		}
		records := map[string][]queue.Record{}
		for _, m := range marks {
			t, ok := w.marked(m)
			switch {
			case m.State == MarkRetracted && m.Reason != resolvedMeanwhile:
				refused = append(refused, m.retraction())
			case !ok || t.Updated.After(m.Body) || t.For != queue.Agent:
				refused = append(refused, fmt.Errorf("mark %s was changed or deleted by the reviewer since it was reported", m.Ref))
			case !t.Resolved && len(m.unread(t.Thread)) > 0:
				refused = append(refused, m.checkRead(t.Thread))
			default:
				written, err := settle(m, t)
				if refused = append(refused, err); len(written) > 0 {
					records[t.home] = append(records[t.home], written...)
				}
			}
		}
		after = *run
		return w.commit(records)
	})
	if err != nil {
		return Run{}, err
	}
	return after, errors.Join(refused...)
}
