package threads

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Store appends the records that decide returns for a thread.
type Store interface {
	Change(ctx context.Context, by queue.Author, key store.Key, decide func(store.Thread) ([]queue.Record, error)) error
	ChangeAll(ctx context.Context, by queue.Author, keys []store.Key, decide func(store.Thread) ([]queue.Record, error)) error
}

// Runs knows what the agent has been given.
type Runs interface {
	// ReadCheck returns a check that says what a person has written in a thread since the agent last read it.
	ReadCheck() func(store.Key, *queue.Thread) error
	// Standing returns a function that says whether the agent has a thread in hand, or its batch was called off.
	Standing() func(store.Key) (inHand, cancelled bool)
}

// Threads acts on a workspace's threads. It has no state of its own.
type Threads struct {
	store Store
	runs  Runs
}

// New returns the actions on the threads of a store.
func New(s Store, runs Runs) Threads { return Threads{s, runs} }

// change is for the actions that need a thread that is listed.
func (ts Threads) change(ctx context.Context, by queue.Author, key store.Key, decide func(store.Thread) ([]queue.Record, error)) error {
	return ts.store.Change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if err := t.CheckListed(); err != nil {
			return nil, err
		}
		return decide(t)
	})
}

// Reply answers in a thread.
func (ts Threads) Reply(ctx context.Context, by queue.Author, key store.Key, text string) error {
	return ts.change(ctx, by, key, func(store.Thread) ([]queue.Record, error) {
		record, err := store.Reply(text)
		return []queue.Record{record}, err
	})
}

// ReplyAndReopen answers in a thread and, if it is resolved, opens it again so that the answer is read.
func (ts Threads) ReplyAndReopen(ctx context.Context, by queue.Author, key store.Key, text string) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		record, err := store.Reply(text)
		return append(t.Reopening(), record), err
	})
}

// Revise is a change to a comment's body. A nil field stays as it is.
type Revise struct {
	Comment, After *string
	// Suggestion has the fields of a wording that takes more than After, such as one that a comment becomes.
	Suggestion *queue.Record `json:"-"`
	// Was, if given, is the body that the change was made from. The change is refused if that has been edited since.
	Was *Body
}

// A Body is what a comment says and suggests. After is source if the suggestion was written as source.
type Body struct{ Comment, After string }

// Edit changes a comment's text or suggested wording. That opens a resolved thread again, and takes it out of
// a batch, so an edit that changes nothing writes nothing.
func (ts Threads) Edit(ctx context.Context, by queue.Author, key store.Key, change Revise) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if err := ts.May(by, Reword)(t.Key(), t.Thread); err != nil {
			return nil, err
		}
		record := *cmp.Or(change.Suggestion, &queue.Record{After: change.After})
		typ := cmp.Or(record.Type, t.Type)
		if t.IsWhole() && typ != queue.Comment {
			return nil, store.ErrWhole
		}
		if change.After != nil && typ != queue.Text {
			return nil, errors.New("the comment is not a suggested wording")
		}
		now := Body{t.Comment, cmp.Or(t.Markup, &queue.Proposal{Source: t.After}).Source}
		if change.Suggestion == nil && now == (Body{*cmp.Or(change.Comment, &now.Comment), *cmp.Or(change.After, &now.After)}) {
			return nil, nil
		}
		if change.Was != nil && *change.Was != now {
			return nil, errors.New("the comment was edited elsewhere just now")
		}
		record.Kind, record.Entry = queue.KindEdit, new(t.Entry)
		err := store.SetBody(&record, typ, *cmp.Or(change.Comment, &t.Comment), *cmp.Or(change.After, &t.After))
		return []queue.Record{record}, err
	})
}

// Resolve closes a thread. The agent needs force for one that is meant for a person.
func (ts Threads) Resolve(ctx context.Context, by queue.Author, key store.Key, force bool) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if t.Resolved {
			return nil, nil
		}
		act := Close
		if force {
			act = ForceClose
		}
		return t.Resolution(), ts.May(by, act)(t.Key(), t.Thread)
	})
}

// Reopen opens a resolved thread again.
func (ts Threads) Reopen(ctx context.Context, by queue.Author, key store.Key) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) { return t.Reopening(), nil })
}

// SetResolved resolves or reopens many threads in one commit. It passes over those that are so already, or are no longer
// listed.
func (ts Threads) SetResolved(ctx context.Context, by queue.Author, keys []store.Key, resolved bool) error {
	mayClose := ts.May(by, Close)
	return ts.store.ChangeAll(ctx, by, keys, func(t store.Thread) ([]queue.Record, error) {
		switch listed := t.CheckListed() == nil; {
		case !listed || t.Resolved == resolved:
			return nil, nil
		case resolved:
			return t.Resolution(), mayClose(t.Key(), t.Thread)
		}
		return t.Reopening(), nil
	})
}

// Delete removes a thread. Its records stay in the queue.
func (ts Threads) Delete(ctx context.Context, by queue.Author, key store.Key) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		return []queue.Record{t.Tombstone()}, ts.May(by, Delete)(t.Key(), t.Thread)
	})
}

// Restore undoes Delete, or brings a thread that was set aside to what is checked out.
func (ts Threads) Restore(ctx context.Context, by queue.Author, key store.Key) error {
	return ts.store.Change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if t.IsListed() {
			return nil, errors.New("the comment is not deleted or set aside")
		}
		if t.Deleted {
			if err := ts.May(by, Delete)(t.Key(), t.Thread); err != nil {
				return nil, err
			}
		}
		return []queue.Record{t.Restoration()}, nil
	})
}

// Reject withdraws a thread's proposal, or else resolves its suggestion without applying it. A proposal
// leaves a reply behind, so that the agent reads what was turned down with the next Send.
func (ts Threads) Reject(ctx context.Context, by queue.Author, key store.Key) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		switch {
		case t.Proposal != nil:
			records := []queue.Record{{Kind: queue.KindProposal, Withdrawn: true}}
			if by.Kind != t.Proposal.Author.Kind {
				records = append(records, queue.Record{Kind: queue.KindReply, Comment: new(rejection(t.Proposal.Source))})
			}
			return records, nil
		case t.Type != queue.Text && t.Type != queue.Remove:
			return nil, store.ErrNoEdit
		case t.Resolved:
			return nil, nil
		}
		records := t.Resolution()
		for i := range records {
			records[i].Rejected = true
		}
		return records, ts.May(by, Close)(t.Key(), t.Thread)
	})
}

// rejection is the reply for a proposal that was turned down. It quotes the start of its source as a block of code.
func rejection(source string) string {
	const most = 400
	if runes := []rune(source); len(runes) > most {
		source = string(runes[:most]) + "…"
	}
	return "Rejected this proposal:\n\n    " + strings.ReplaceAll(source, "\n", "\n    ")
}

// HandTo says who must resolve a thread.
func (ts Threads) HandTo(ctx context.Context, by queue.Author, key store.Key, party queue.Party) error {
	return ts.HandAllTo(ctx, by, []store.Key{key}, party)
}

// HandAllTo is HandTo for many threads, in one commit.
func (ts Threads) HandAllTo(ctx context.Context, by queue.Author, keys []store.Key, party queue.Party) error {
	if len(keys) == 0 {
		return nil
	}
	return ts.store.ChangeAll(ctx, by, keys, func(t store.Thread) ([]queue.Record, error) {
		if err := t.CheckListed(); err != nil || t.For == party {
			return nil, err
		}
		return []queue.Record{{Kind: queue.KindRoute, For: party}}, cmp.Or(store.CheckParty(party), ts.May(by, TakeOver)(t.Key(), t.Thread))
	})
}

// Propose attaches replacement source to a thread, for a person to accept.
func (ts Threads) Propose(ctx context.Context, by queue.Author, key store.Key, proposal queue.Proposal) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if t.IsWhole() {
			return nil, store.ErrWhole
		}
		return []queue.Record{{Kind: queue.KindProposal, Proposal: &proposal}}, store.CheckText("proposal", proposal.Source)
	})
}
