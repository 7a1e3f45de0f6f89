package review

import (
	"os"
	"slices"
	"testing"
)

const oldQueue = "feedback-plan.jsonl"

// clones returns two workspaces with the same two comments.
func clones(t *testing.T) (a, b fixture, x, y string) {
	a, b = newFixture(t), newFixture(t)
	x, y = a.comment("plan.md", "budget"), a.comment("plan.md", "launch")
	b.put(oldQueue, a.get(oldQueue))
	return a, b, x, y
}

func (f fixture) rename(from, to string) {
	f.put(to, f.get(from))
	f.ok(os.Remove(f.Abs(from)))
	f.ok(f.Carry(ada, to, must(f.IDs(from))...))
}

// merge does to a queue what git's union merge does.
func (f fixture) merge(other fixture, file string) { f.put(file, f.get(file)+other.get(file)) }

func (f fixture) hasFiles(want ...string) {
	f.t.Helper()
	if got := must(f.Files()); !slices.Equal(got, want) {
		f.t.Errorf("the threads are on %q, want %q", got, want)
	}
}

func TestWhatAnotherCloneWroteFollowsARename(t *testing.T) {
	for _, renameFirst := range []bool{true, false} {
		a, b, x, y := clones(t)
		a.ok(a.Reply(ada, x, "Before the move"))
		steps := []func(){
			func() { a.rename("plan.md", "roadmap.md"); a.rename("roadmap.md", "docs/road.md") },
			func() {
				b.ok(b.Reply(ada, x, "How small?"))
				b.ok(b.Edit(ada, x, Revise{Comment: new("Give a figure")}))
				b.ok(b.Resolve(ada, y, false))
			},
		}
		if !renameFirst {
			slices.Reverse(steps)
		}
		steps[0]()
		steps[1]()
		a.Watch()
		a.hasFiles("docs/road.md")
		sub := a.Subscribe()
		a.merge(b, oldQueue)
		a.await(sub, "the merge changed the new file", names("docs/road.md"))
		for _, f := range []fixture{a, a.another()} {
			f.hasFiles("docs/road.md")
			if got := f.thread(x); !got.Placed() || got.Comment != "Give a figure" || len(got.Replies) != 2 || !f.thread(y).Resolved {
				t.Errorf("after the merge: %q with %d replies, and resolved is %v", got.Comment, len(got.Replies), f.thread(y).Resolved)
			}
		}
		a.ok(a.Reopen(ada, y))
		a.ok(a.Delete(ada, x))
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
	a.put("feedback-b.jsonl", b.get("feedback-b.jsonl"))
	if ids := append(must(a.IDs("a.md")), must(a.IDs("b.md"))...); len(ids) != 2 || ids[0] == ids[1] {
		t.Errorf("each thread should be on one file: %q", ids)
	}
}

func TestAMovedThreadNeedsNoOtherQueue(t *testing.T) {
	a, _, _, _ := clones(t)
	a.rename("plan.md", "docs/road.md")
	a.put("copy/road.md", sample)
	a.put("copy/feedback-road.jsonl", a.get("docs/feedback-road.jsonl"))
	a.hasFiles("copy/road.md", "docs/road.md")
	a.ok(os.Remove(a.Abs(oldQueue)))
	a.hasFiles("copy/road.md", "docs/road.md")
}
