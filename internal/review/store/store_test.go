package store_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/queue"
)

func reply(text string) queue.Record { return fixture.Must(store.Reply(text)) }

func TestACopiedQueueHoldsThreadsOfItsOwn(t *testing.T) {
	s := storetest.Open(fixture.NewFolder(t))
	s.Put("docs/a.md", "A")
	original := s.Add("docs/a.md", "Why?")
	repo{s}.share("docs/a.md")
	s.OK(os.CopyFS(s.Path("v2"), os.DirFS(s.Path("docs"))))
	copied := store.Key{File: "v2/a.md", ID: original.ID}
	s.Say(copied, reply("Only here"))
	if a, b := fixture.Must(s.Live(original)), fixture.Must(s.Live(copied)); len(a.Replies) != 0 || len(b.Replies) != 1 {
		t.Errorf("the original has %v, and the copy %v", a.Replies, b.Replies)
	}
	_, err := s.Live(store.Key{File: "other.md", ID: original.ID})
	s.Fails(err, "no comment has the id")
}

func TestAMoveKeepsWhatALaterReleaseWrote(t *testing.T) {
	s := storetest.Open(fixture.NewFolder(t))
	s.Put("feedback-a.jsonl", `{"v":1,"rid":"r1","kind":"comment","id":"1","artifact":"a.md","comment":"Why?","priority":"high"}`+"\n"+
		`{"v":1,"rid":"r2","kind":"vote","thread":"1","artifact":"a.md"}`+"\n")
	key := store.Key{File: "a.md", ID: "1"}
	s.Say(key, reply("Once"))
	thread := fixture.Must(s.Live(key))
	s.Locked(func(tx *state.Tx) error { return s.Move(tx, fixture.Ada, thread, "b.md", nil, thread.Restoration()) })
	if moved, _ := s.Follow(key); moved.File() != "b.md" || len(moved.Replies) != 1 {
		t.Errorf("it is on %s, with %v", moved.File(), moved.Replies)
	}
	if got := s.Read("feedback-b.jsonl"); !strings.Contains(got, `"priority":"high"`) || !strings.Contains(got, `"kind":"vote"`) {
		t.Errorf("the new queue is:\n%s", got)
	}
}

func TestACommitIsWholeOrNothing(t *testing.T) {
	s := storetest.Open(fixture.NewFolder(t))
	s.Add("a.md", "Earlier")
	s.OK(os.Mkdir(s.Path(".sidenote/private/feedback-c.md.jsonl"), 0o755))
	s.Fails(s.State.Locked(t.Context(), func(tx *state.Tx) error {
		return s.Start(tx, fixture.Ada, storetest.Comment("a.md", "1"), storetest.Comment("b.md", "2"), storetest.Comment("c.md", "3"))
	}), "cannot save")
	if all := fixture.Must(s.All()); len(all) != 1 || s.Has(".sidenote/private/feedback-b.md.jsonl") {
		t.Errorf("%d threads are stored", len(all))
	}
}
