package review

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A person may go on writing in a thread while the agent works on it. What the agent was not given must not be
// closed unread: it holds up the agent's report, or else goes with the next Send.

// give notes that the agent has the thread's replies as they are now.
func (m *Mark) give(t *queue.Thread) {
	for _, reply := range m.unread(t) {
		m.Given = append(m.Given, reply.Timestamp)
	}
}

// unread returns people's replies that the agent was not given.
func (m *Mark) unread(t *queue.Thread) []queue.Reply {
	return slices.DeleteFunc(slices.Clone(t.Replies), func(reply queue.Reply) bool {
		return reply.Author.Kind != queue.Human || slices.ContainsFunc(m.Given, reply.Timestamp.Equal)
	})
}

// checkRead quotes the replies that the agent must read before it settles a mark, or returns nil.
func (m *Mark) checkRead(t *queue.Thread) error {
	var quotes []string
	for _, reply := range m.unread(t) {
		quotes = append(quotes, strings.TrimPrefix(oneLine(reply.Author.Name)+": "+strconv.QuoteToGraphic(reply.Comment), ": "))
	}
	if len(quotes) == 0 {
		return nil
	}
	advice := "read it with `sidenote show " + m.Ref + "`, act on it, and try again"
	if m.State == MarkRetracted {
		advice = "leave it: it comes with the next Send"
	}
	return fmt.Errorf("mark %s has a reply that you were not given (%s); %s", m.Ref, strings.Join(quotes, "; "), advice)
}

// closeGuard returns the check for threads that an author resolves other than by a report on the run.
func closeGuard(dir *state.Dir, by queue.Author) func(*queue.Thread) error {
	if by.Kind != queue.Agent {
		return func(*queue.Thread) error { return nil }
	}
	l, err := readLedger(dir)
	return func(t *queue.Thread) error {
		if err != nil || l.leased() == nil {
			return err
		}
		return l.leased().checkCurrent(t)
	}
}

// checkCurrent says what a person has written in a thread since the run's agent last read it, or returns nil.
func (r *Run) checkCurrent(t *queue.Thread) error {
	i := slices.IndexFunc(r.Marks, func(m Mark) bool { return m.Thread == t.ID && m.wasPulled() })
	if i < 0 {
		return nil
	}
	m := r.Marks[i]
	if t.Updated.After(m.Body) && !t.Touched.Before(t.Updated) {
		m.State, m.Reason = MarkRetracted, editedMeanwhile
		return m.retraction()
	}
	if t.For != queue.Agent {
		m.State = MarkRetracted
	}
	return m.checkRead(t)
}

func (m *Mark) wasPulled() bool { return !m.Body.IsZero() }

// reopenUnread opens the threads of a run that the agent resolved without a person's reply, such as one that was
// still being typed. The caller holds the lock.
func (w *Workspace) reopenUnread(run *Run) error {
	records := map[string][]queue.Record{}
	for i := range run.Marks {
		m := &run.Marks[i]
		if !m.wasPulled() || m.State == MarkPending {
			continue
		}
		if t, ok := w.marked(m); ok && t.Resolved && t.ResolvedBy.Kind == queue.Agent && len(m.unread(t.Thread)) > 0 {
			m.Reopened = true
			records[t.home] = append(records[t.home], w.sign(Agent, t, reopening(t)...)...)
		}
	}
	if len(records) == 0 {
		return nil
	}
	return w.commit(records)
}
