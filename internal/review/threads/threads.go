package threads

import (
	"cmp"
	"context"
	"errors"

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
