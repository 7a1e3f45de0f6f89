package store

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Change appends the records that decide returns for a thread, which may be deleted or set aside. decide runs twice: before the lock
// is taken, so that a bad request leaves nothing on disk, and under it, on the thread as it is then.
func (s *Store) Change(ctx context.Context, by queue.Author, key Key, decide func(Thread) ([]queue.Record, error)) error {
	return s.ChangeAll(ctx, by, []Key{key}, decide)
}

// ChangeAll is Change for several threads in one commit. If it fails for one, none is changed.
func (s *Store) ChangeAll(ctx context.Context, by queue.Author, keys []Key, decide func(Thread) ([]queue.Record, error)) error {
	sign := func() (writes []Write, err error) {
		look := s.Look()
		for _, key := range keys {
			t, ok := look.Get(key)
			if !ok {
				return nil, Unknown(key.ID)
			}
			records, err := decide(t)
			if err != nil {
				return nil, err
			}
			writes = append(writes, t.Sign(by, s.deps.Now(), records...))
		}
		return writes, nil
	}
	if _, err := sign(); err != nil {
		return err
	}
	return s.deps.State.Locked(ctx, func(tx *state.Tx) error {
		writes, err := sign()
		if err != nil {
			return err
		}
		return s.Commit(tx, writes...)
	})
}

// WithLive calls f under the lock, with a listed thread as it is then.
func (s *Store) WithLive(ctx context.Context, key Key, f func(*state.Tx, Thread) error) error {
	if _, err := s.Live(key); err != nil {
		return err // Before the lock is taken, which would create .sidenote.
	}
	return s.deps.State.Locked(ctx, func(tx *state.Tx) error {
		t, err := s.Live(key)
		if err != nil {
			return err
		}
		return f(tx, t)
	})
}
