package threads_test

import (
	"errors"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/queue"
)

// unread stands for a run in which a person has written something that the agent was not given.
type unread struct{ err error }

func (u unread) ReadCheck() func(store.Key, *queue.Thread) error {
	return func(store.Key, *queue.Thread) error { return u.err }
}

func (unread) Standing() func(store.Key) (bool, bool) {
	return func(store.Key) (bool, bool) { return false, false }
}

func TestWhoMayResolve(t *testing.T) {
	s, ctx := storetest.Open(fixture.NewFolder(t)), t.Context()
	key, acts := s.Add("a.md", "Why?"), threads.New(s.Store, unread{})
	s.OK(acts.HandTo(ctx, fixture.Ada, key, queue.Human))
	s.Fails(acts.Resolve(ctx, store.Agent, key, false), "for a human")
	behind := threads.New(s.Store, unread{errors.New("a new reply")})
	s.Fails(behind.Resolve(ctx, store.Agent, key, true), "a new reply")
	s.OK(behind.Resolve(ctx, fixture.Ada, key, false))
	s.OK(acts.ReplyAndReopen(ctx, fixture.Ada, key, "Not yet"))
	s.OK(acts.Resolve(ctx, store.Agent, key, true))
	if got := fixture.Must(s.Live(key)); !got.Resolved || got.ResolvedBy.Kind != queue.Agent {
		t.Errorf("got %+v", got.Thread)
	}
}

func TestADeletedThreadCanOnlyBeRestored(t *testing.T) {
	s, ctx := storetest.Open(fixture.NewFolder(t)), t.Context()
	key, acts := s.Add("a.md", "Why?"), threads.New(s.Store, unread{})
	s.Fails(acts.Restore(ctx, fixture.Ada, key), "not deleted")
	s.OK(acts.Delete(ctx, fixture.Ada, key))
	s.Fails(acts.Reply(ctx, fixture.Ada, key, "Hello"), "no comment has the id")
	s.OK(acts.Restore(ctx, fixture.Ada, key))
	if got := fixture.Must(s.Live(key)); got.Comment != "Why?" || len(got.Replies) != 0 {
		t.Errorf("got %+v", got.Thread)
	}
}
