package review_test

import (
	"os"
	"slices"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
)

const oldQueue = "feedback-plan.jsonl"

// clones returns two workspaces with the same two comments.
func clones(t *testing.T) (a, b process, x, y store.Key) {
	a, b = newProcess(t), newProcess(t)
	must(a.Sharing.Share(t.Context(), ada, "plan.md"))
	x, y = a.comment("plan.md", "budget"), a.comment("plan.md", "launch")
	b.Put(oldQueue, a.Read(oldQueue))
	return a, b, x, y
}

func (f process) rename(from, to string) {
	f.Put(to, f.Read(from))
	f.OK(f.Carry(f.ctx, ada, to, must(f.Store.Keys(from))...))
	f.OK(os.Remove(f.Abs(from)))
}

// merge does to a queue what git's union merge does.
func (f process) merge(other process, file string) { f.Put(file, f.Read(file)+other.Read(file)) }

func (f process) hasFiles(want ...string) {
	f.T.Helper()
	if got := must(f.Store.Files()); !slices.Equal(got, want) {
		f.T.Errorf("the threads are on %q, want %q", got, want)
	}
}

func TestWhatAnotherCloneWroteFollowsARename(t *testing.T) {
	for _, renameFirst := range []bool{true, false} {
		a, b, x, y := clones(t)
		a.OK(a.Threads.Reply(a.ctx, ada, x, "Before the move"))
		steps := []func(){
			func() { a.rename("plan.md", "roadmap.md"); a.rename("roadmap.md", "docs/road.md") },
			func() {
				b.OK(b.Threads.Reply(b.ctx, ada, x, "How small?"))
				b.OK(b.Threads.Edit(b.ctx, ada, x, threads.Revise{Comment: new("Give a figure")}))
				b.OK(b.Threads.Resolve(b.ctx, ada, y, false))
			},
		}
		if !renameFirst {
			slices.Reverse(steps)
		}
		steps[0]()
		steps[1]()
		a.Watch()
		a.hasFiles("docs/road.md")
		sub := a.Events.Subscribe()
		a.merge(b, oldQueue)
		a.await(sub, "the merge changed the new file", names("docs/road.md"))
		for _, f := range []process{a, a.another()} {
			f.hasFiles("docs/road.md")
			if got := f.thread(x); !got.Placed() || got.Comment != "Give a figure" || len(got.Replies) != 2 || !f.thread(y).Resolved {
				t.Errorf("after the merge: %q with %d replies, and resolved is %v", got.Comment, len(got.Replies), f.thread(y).Resolved)
			}
		}
		a.OK(a.Threads.Reopen(a.ctx, ada, a.thread(y).Key()))
		a.OK(a.Threads.Delete(a.ctx, ada, a.thread(x).Key()))
		if v := must(a.View("docs/road.md")); len(v.Threads) != 1 || v.Threads[0].Resolved {
			t.Errorf("later changes did not hold: %+v", v.Threads)
		}
	}
}

func TestTwoClonesMoveAThreadToDifferentFiles(t *testing.T) {
	a, b, _, _ := clones(t)
	a.rename("plan.md", "a.md")
	b.rename("plan.md", "b.md")
	a.merge(b, oldQueue)
	a.Put("feedback-b.jsonl", b.Read("feedback-b.jsonl"))
	if ids := append(must(a.Store.Keys("a.md")), must(a.Store.Keys("b.md"))...); len(ids) != 2 || ids[0].ID == ids[1].ID {
		t.Errorf("each thread should be on one file: %q", ids)
	}
}

func TestAMovedThreadNeedsNoOtherQueue(t *testing.T) {
	a, _, _, _ := clones(t)
	a.rename("plan.md", "docs/road.md")
	a.Put("copy/road.md", sample)
	a.Put("copy/feedback-road.jsonl", a.Read("docs/feedback-road.jsonl"))
	a.hasFiles("copy/road.md", "docs/road.md")
	a.OK(os.Remove(a.Abs(oldQueue)))
	a.hasFiles("copy/road.md", "docs/road.md")
}
