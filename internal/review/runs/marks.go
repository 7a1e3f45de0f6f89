package runs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// resolvedMeanwhile is the one retraction that the agent may still report as applied: it may have
// applied or resolved the thread itself, under the user's name.
const resolvedMeanwhile = "resolved"

const editedMeanwhile = "edited"

// returnedMeanwhile is for a thread that was taken out of its batch and brought back, as by Resolve and then Reopen.
// Only a Send gives it to the agent again.
const returnedMeanwhile = "withdrawn and reopened"

// thread returns the mark's live thread, and notes in the mark if that has gone to another file.
func (m *Mark) thread(look store.Look) (store.Thread, bool) {
	t, ok := look.Follow(m.Key())
	if !ok || !t.IsListed() {
		return store.Thread{}, false
	}
	m.File, m.App = t.File(), t.OnApp()
	return t, true
}

// reconcile settles the pending marks whose threads were changed outside the run.
func (r *Runs) reconcile(look store.Look, run *Run) {
	for i := range run.Marks {
		m := &run.Marks[i]
		if !m.isDue() {
			continue
		}
		m.State, m.Reason = MarkPending, ""
		switch t, ok := m.thread(look); {
		case !ok:
			m.State, m.Reason = m.whyMissing(look)
			continue
		case m.WasPulled() && t.Updated.After(m.Body):
			m.Reason = editedMeanwhile
		case t.Resolved && t.ResolvedBy.Kind == queue.Agent:
			m.State = MarkApplied
		case t.Resolved:
			m.Reason = resolvedMeanwhile
		case t.For != queue.Agent:
			m.Reason = "handed to a human"
		case t.Returned.After(cmp.Or(m.Newest, run.SentAt)):
			m.Reason = returnedMeanwhile
		}
		if m.Reason != "" {
			m.State = MarkRetracted
		} else if m.State == MarkPending && run.isHeld() && !r.deps.Now().Before(run.LeaseUntil) {
			m.State = MarkUnreported // No pull takes an ask's run over, so the next Send must.
		}
	}
}

// isDue reports whether the mark is still to be worked on.
func (m *Mark) isDue() bool { return m.State == MarkPending || m.State == MarkAside }

// whyMissing returns the state of a mark whose thread is not listed. Only a tombstone means that it was deleted.
func (m *Mark) whyMissing(look store.Look) (state, reason string) {
	switch t, found := look.Follow(m.Key()); {
	case !found:
		return MarkAside, "not in this checkout"
	case t.Deleted:
		return MarkRetracted, "deleted"
	default:
		return MarkAside, t.WhyAside()
	}
}

// retraction says why the agent must leave a mark alone, or returns nil.
func (m *Mark) retraction() error {
	if m.State == MarkAside {
		return fmt.Errorf("mark %s is %s; leave it, or check out again what it was made on", m.Ref, m.Reason)
	}
	if m.State != MarkRetracted {
		return nil
	}
	advice := "leave it, and undo any edit made for it"
	switch m.Reason {
	case editedMeanwhile:
		advice = "leave it: the new wording comes with the next Send"
	case returnedMeanwhile:
		advice = "leave it: it comes with the next Send"
	case resolvedMeanwhile:
		advice = "it needs no more work"
	}
	return fmt.Errorf("mark %s was %s by the reviewer; %s", m.Ref, m.Reason, advice)
}

// marksByID returns the marks of each id, oldest first. Where a folder was copied, they can be of several threads.
func (l *ledger) marksByID() map[string][]*Mark {
	marks := map[string][]*Mark{}
	for _, run := range l.Runs {
		for i, m := range run.Marks {
			marks[m.Thread] = append(marks[m.Thread], &run.Marks[i])
		}
	}
	return marks
}

// lastMark returns the newest of some marks that is a thread's own, or nil.
func (r *Runs) lastMark(marks []*Mark, t store.Thread) *Mark {
	for _, m := range slices.Backward(marks) {
		if m.File == t.File() {
			return m
		}
		if moved, ok := r.deps.Threads.Look().Follow(m.Key()); ok && moved.Key() == t.Key() {
			return m
		}
	}
	return nil
}

// awaitsAnswer reports whether the agent deferred the mark, and no person has written in its thread since.
func (m *Mark) awaitsAnswer(t store.Thread) bool {
	return m.State == MarkDeferred && !t.Touched.After(m.Answered)
}
