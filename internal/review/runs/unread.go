package runs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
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
		quotes = append(quotes, strings.TrimPrefix(plaintext.OneLine(reply.Author.Name)+": "+strconv.QuoteToGraphic(reply.Comment), ": "))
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

// ReadCheck returns the check for threads that the agent resolves other than by a report on the run: it says what a
// person has written in one since the agent last read it, or returns nil.
func (r *Runs) ReadCheck() func(store.Key, *queue.Thread) error {
	l, err := r.current()
	return func(key store.Key, t *queue.Thread) error {
		if err != nil {
			return err
		}
		for _, run := range l.Runs {
			if run.State == Leased {
				if err := run.checkCurrent(key, t); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// Standing returns a function that says what became of the last batch that held a thread: whether an agent has it in hand
// and the mark is still to do, or the reviewer called it off.
func (r *Runs) Standing() func(store.Key) (inHand, cancelled bool) {
	runs, _ := r.List() // ReadCheck says what is wrong.
	return func(key store.Key) (inHand, cancelled bool) {
		for _, run := range slices.Backward(runs) {
			if i := slices.IndexFunc(run.Marks, func(m Mark) bool { return m.Key() == key }); i >= 0 {
				return run.State == Leased && run.Marks[i].State == MarkPending, run.State == Cancelled
			}
		}
		return false, false
	}
}

func (run *Run) checkCurrent(key store.Key, t *queue.Thread) error {
	i := slices.IndexFunc(run.Marks, func(m Mark) bool { return m.Key() == key && m.WasPulled() })
	if i < 0 {
		return nil
	}
	m := run.Marks[i]
	if t.Updated.After(m.Body) && !t.Touched.Before(t.Updated) {
		m.State, m.Reason = MarkRetracted, editedMeanwhile
		return m.retraction()
	}
	if t.For != queue.Agent {
		m.State = MarkRetracted
	}
	return m.checkRead(t)
}

// WasPulled reports whether an agent has been given the mark.
func (m *Mark) WasPulled() bool { return !m.Body.IsZero() }

// reopenUnread opens the threads of a run that the agent resolved without a person's reply, such as one that was
// still being typed.
func (r *Runs) reopenUnread(tx *state.Tx, run *Run) error {
	var writes []store.Write
	look := r.deps.Threads.Look()
	for i := range run.Marks {
		m := &run.Marks[i]
		if !m.WasPulled() || m.State == MarkPending {
			continue
		}
		if t, ok := m.thread(look); ok && t.Resolved && t.ResolvedBy.Kind == queue.Agent && len(m.unread(t.Thread)) > 0 {
			m.Reopened = true
			writes = append(writes, t.Sign(store.Agent, r.deps.Now(), t.Reopening()...))
		}
	}
	return r.deps.Threads.Commit(tx, writes...)
}
