package review

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

func (f fixture) setClock(offset time.Duration) {
	f.now = func() time.Time { return time.Now().Add(offset) }
}

func TestALeaseRunsOut(t *testing.T) {
	f := newFixture(t)
	f.comment("plan.md", "spring")
	f.comment("plan.md", "budget")
	must(f.Send(Scope{}))
	first := f.pull()
	f.setClock(14 * time.Minute)
	must(f.Progress(first.Lease, "01"))
	if f.setClock(28 * time.Minute); must(f.Status()).Gate != GateLeased {
		t.Fatal("progress did not renew the lease")
	}
	f.setClock(30 * time.Minute)
	second := f.pull()
	if second.ID != first.ID || second.Count(MarkPending) != 1 {
		t.Errorf("pulled again: %+v", second)
	}
	if _, err := f.Progress(first.Lease, "02"); err == nil || !strings.Contains(err.Error(), "superseded") {
		t.Errorf("the old lease: %v", err)
	}
}

func TestAChangeWinsWhenTheClockIsSetBack(t *testing.T) {
	f := newFixture(t)
	id := f.comment("plan.md", "budget")
	f.setClock(-48 * time.Hour)
	f.ok(f.Resolve(ada, id, false))
	f.ok(f.Edit(ada, id, Revise{Comment: new("later")}))
	if got := f.another().thread(id); got.Comment != "later" || got.Resolved {
		t.Errorf("got %+v", got.Thread)
	}
}

func TestEditsAreCreditedToWhoeverMadeThem(t *testing.T) {
	f := newFixture(t)
	text := sample
	replace := func(old, next string) {
		text = strings.Replace(text, old, next, 1)
		f.put("plan.md", text)
	}
	humanEdits := func(run Run) (steps []string) {
		for _, span := range run.Rounds[0].HumanEdits {
			from, _ := f.Revision("plan.md", span.From)
			to, _ := f.Revision("plan.md", span.To)
			old, next := strings.Fields(from.Source()), strings.Fields(to.Source())
			for i := range old {
				if old[i] != next[i] {
					steps = append(steps, next[i])
				}
			}
		}
		return steps
	}
	f.Look("plan.md")
	replace("luck", "before-the-comment")
	f.comment("plan.md", "budget")
	must(f.Send(Scope{}))
	replace("ship", "after-send")
	if diff := cmp.Diff([]string{"before-the-comment."}, humanEdits(f.pull())); diff != "" {
		t.Error(diff)
	}

	replace("budget", "by-the-agent")
	f.OpenBuffer("plan.md", text)
	f.ChangeBuffer("plan.md", strings.Replace(text, "owns", "typed-in-the-run", 1))
	replace("owns", "typed-in-the-run")
	f.SaveBuffer("plan.md")
	f.CloseBuffer("plan.md")
	f.ok(must(f.Accept(t.Context(), ada, f.suggest("launch", "accepted"))).Err())
	text = f.get("plan.md")
	replace("small", "agent-again")
	must(f.Finish("", RunDone, ""))

	f.ok(must(f.Apply(Agent, f.suggest("spring", "agent-applied"))).Err())
	must(f.Send(Scope{}))
	if diff := cmp.Diff([]string{"after-send", "typed-in-the-run", "accepted."}, humanEdits(f.pull())); diff != "" {
		t.Error(diff)
	}
}

func TestSnapshotsThatNothingNeedsAreCollected(t *testing.T) {
	f := newFixture(t)
	f.comment("plan.md", "budget")
	f.put("plan.md", sample+"\nSecond.\n")
	f.ok(f.Delete(ada, f.comment("plan.md", "Second")))
	snapshots := func() (names []string) {
		f.collect()
		for _, entry := range must(os.ReadDir(f.Abs(".sidenote/snapshots"))) {
			names = append(names, entry.Name())
		}
		return names
	}
	if got := snapshots(); len(got) != 2 {
		t.Errorf("a recent snapshot was collected: %q", got)
	}
	f.setClock(retention + time.Hour)
	if diff := cmp.Diff([]string{document.Revision(sample)}, snapshots()); diff != "" {
		t.Error(diff)
	}
}

func TestAReplyIsUnreadWhateverItsTime(t *testing.T) {
	f := newFixture(t)
	id := f.comment("plan.md", "budget")
	f.setClock(time.Hour)
	f.ok(f.Reply(ada, id, "given"))
	must(f.Send(Scope{}))
	f.pull()
	merged := queue.Record{
		Kind: queue.KindReply, Thread: id, Author: &ada, Comment: new("from another clone"),
		Timestamp: queue.Time{Time: time.Now().Add(time.Minute)},
	}
	f.ok(f.folder(".").Append("plan.md", merged))
	if _, err := f.Progress("", "01"); err == nil || !strings.Contains(err.Error(), `(Ada: "from another clone")`) {
		t.Fatalf("progress: %v", err)
	}
	must(f.Show("", "01"))
	must(f.another().Progress("", "01"))
}

func TestAnUnreadReplyOutlastsEveryEndOfARun(t *testing.T) {
	for name, end := range map[string]func(fixture){
		"fail":   func(f fixture) { must(f.Finish("", RunFailed, "tired")) },
		"cancel": func(f fixture) { f.ok(f.Cancel()) },
		"the next pull": func(f fixture) {
			f.comment("plan.md", "spring")
			must(f.Send(Scope{}))
			f.setClock(time.Hour)
			f.pull()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			id := f.comment("plan.md", "budget")
			must(f.Send(Scope{}))
			must(f.Progress(f.pull().Lease, "01"))
			f.ok(f.Reply(ada, id, "One more thing"))
			end(f)
			if diff := cmp.Diff([]string{id}, must(f.Status()).Unsent); diff != "" {
				t.Error(diff)
			}
		})
	}
}
