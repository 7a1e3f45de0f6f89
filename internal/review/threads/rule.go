package threads

import (
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Act is something done to a thread that the agent may not always do. It may always reply, propose and reopen.
type Act int

// The acts.
const (
	Reword     Act = iota // change the comment or its suggestion
	Move                  // put it on other text
	Delete                // delete it, or bring it back
	TakeOver              // make it a thread for the agent
	Close                 // resolve or reject it
	ForceClose            // the same, when the agent was told to
	Apply                 // make its edit, having named it
	ApplyAll              // make its edit, as one of all
	Undo                  // take its edit back
)

// A Check says why an act on a thread is refused, or returns nil.
type Check = func(store.Key, *queue.Thread) error

// May is the one rule of what the agent may do to a thread. A person may do anything.
//
// The agent does not change or remove a person's words, does not close what a person must resolve or what it has not
// read, and does not make an edit that the reviewer has called off. In bulk it makes only the edits that it was sent.
func (ts Threads) May(by queue.Author, act Act) Check {
	if by.Kind != queue.Agent {
		return func(store.Key, *queue.Thread) error { return nil }
	}
	hasRead, standing := ts.runs.ReadCheck(), ts.runs.Standing()
	return func(key store.Key, t *queue.Thread) error {
		isOwn := t.Author.Kind == queue.Agent
		switch {
		case !isOwn && (act == Reword || act == Delete || act == Move && t.Type.IsSuggestion()):
			return errors.New("the comment is a person's, so the agent cannot change or delete it; reply, or propose, instead")
		case act == Delete && !t.Touched.IsZero():
			return errors.New("a person has taken part in the thread, so the agent cannot delete it or bring it back; reply instead")
		case act == Undo && t.Resolved && t.ResolvedBy.Kind != queue.Agent:
			return errors.New("a person accepted the edit, so the agent cannot take it back; reply instead")
		case act == Reword || act == Move || act == Undo:
			return nil
		case t.For == queue.Human && act == ApplyAll:
			return ErrNotSent
		case t.For == queue.Human && act != ForceClose:
			return errors.New("the thread is for a human to resolve; reply instead, or resolve it with --force")
		case act == Delete || act == TakeOver:
			return nil
		}
		if act == Apply || act == ApplyAll {
			switch inHand, cancelled := standing(key); {
			case act == ApplyAll && (!inHand || t.Proposal != nil && t.Proposal.Author.Kind == queue.Agent):
				return ErrNotSent
			case cancelled:
				return errors.New("its batch was cancelled by the reviewer; leave it until it is sent again")
			}
		}
		return hasRead(key, t)
	}
}

// ErrNotSent is why the agent's `apply --all` passes over a thread.
var ErrNotSent = errors.New("it is not a suggestion of the batch in progress")
