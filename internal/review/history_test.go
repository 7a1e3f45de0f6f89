package review_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
)

func TestAChangeWinsWhenTheClockIsSetBack(t *testing.T) {
	f := newProcess(t)
	id := f.comment("plan.md", "budget")
	f.clock.Set(-48 * time.Hour)
	f.OK(f.Threads.Resolve(f.ctx, ada, id, false))
	f.OK(f.Threads.Edit(f.ctx, ada, id, threads.Revise{Comment: new("later")}))
	if got := f.another().thread(id); got.Comment != "later" || got.Resolved {
		t.Errorf("got %+v", got.Thread)
	}
}

func TestEditsAreCreditedToWhoeverMadeThem(t *testing.T) {
	f := newProcess(t)
	text := sample
	replace := func(old, next string) {
		text = strings.Replace(text, old, next, 1)
		f.Put("plan.md", text)
	}
	humanEdits := func(run runs.Run) (steps []string) {
		for _, span := range run.Rounds[0].HumanEdits {
			from, _ := f.Text.Revision("plan.md", span.From)
			to, _ := f.Text.Revision("plan.md", span.To)
			old, next := strings.Fields(from.Source()), strings.Fields(to.Source())
			for i := range old {
				if old[i] != next[i] {
					steps = append(steps, next[i])
				}
			}
		}
		return steps
	}
	f.Runs.Look("plan.md")
	replace("luck", "before-the-comment")
	f.comment("plan.md", "budget")
	f.send()
	replace("ship", "after-send")
	if diff := cmp.Diff([]string{"before-the-comment."}, humanEdits(f.pull())); diff != "" {
		t.Error(diff)
	}

	replace("budget", "by-the-agent")
	f.Text.Open("plan.md", text)
	f.Text.Change("plan.md", strings.Replace(text, "owns", "typed-in-the-run", 1))
	replace("owns", "typed-in-the-run")
	f.SaveBuffer("plan.md")
	f.CloseBuffer("plan.md")
	f.OK(must(f.Edits.Accept(t.Context(), ada, edits.Shown{Key: f.suggest("launch", "accepted")})).Err())
	text = f.Read("plan.md")
	replace("small", "agent-again")
	must(f.Finish(f.ctx, "", runs.Done, ""))

	f.OK(must(f.Edits.Apply(f.ctx, store.Agent, f.suggest("spring", "agent-applied"))).Err())
	f.send()
	if diff := cmp.Diff([]string{"after-send", "typed-in-the-run", "accepted."}, humanEdits(f.pull())); diff != "" {
		t.Error(diff)
	}
}

func TestSnapshotsThatNothingNeedsAreCollected(t *testing.T) {
	f := newProcess(t)
	f.comment("plan.md", "budget")
	f.Put("plan.md", sample+"\nSecond.\n")
	f.OK(f.Threads.Delete(f.ctx, ada, f.comment("plan.md", "Second")))
	snapshots := func() (names []string) {
		f.Collect()
		for _, entry := range must(os.ReadDir(f.Abs(".sidenote/snapshots"))) {
			names = append(names, entry.Name())
		}
		return names
	}
	if got := snapshots(); len(got) != 2 {
		t.Errorf("a recent snapshot was collected: %q", got)
	}
	f.clock.Set(14*24*time.Hour + time.Hour)
	if diff := cmp.Diff([]string{document.Revision(sample)}, snapshots()); diff != "" {
		t.Error(diff)
	}
}

func TestAnIdleFileIsParsedAgain(t *testing.T) {
	f := newProcess(t)
	docs := map[string]*document.Document{}
	for _, file := range []string{"idle.md", "shown.md", "open.md"} {
		f.Put(file, sample)
		docs[file] = must(f.View(file)).Doc
	}
	defer f.Text.Hold("shown.md")()
	f.Text.Open("open.md", sample)
	f.Rest()
	for file, doc := range docs {
		if kept := must(f.View(file)).Doc == doc; kept == (file == "idle.md") {
			t.Errorf("%s was kept: %v", file, kept)
		}
	}
}
