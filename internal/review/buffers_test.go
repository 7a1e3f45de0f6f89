package review_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

type fakeEditor struct {
	process
	refuse error
}

func (e fakeEditor) ApplyEdits(_ context.Context, v *view.View, edits []document.Edit) error {
	if e.refuse == nil {
		e.Text.Change(v.File, document.Apply(v.Doc.Source(), edits))
	}
	return e.refuse
}

func (fakeEditor) Reveal(context.Context, *view.View, document.Range) error { return nil }

func TestASuggestionIsAppliedUntilSaved(t *testing.T) {
	f := newProcess(t)
	id := f.suggest("small", "small but enough")
	edited := strings.Replace(sample, "small", "small but enough", 1)
	f.SetEditor(fakeEditor{process: f})
	f.Text.Open("plan.md", sample)
	expect := func(step string, applied, resolved bool) {
		t.Helper()
		if got := f.thread(id); got.Applied != applied || got.Resolved != resolved {
			t.Fatalf("%s: applied %v, resolved %v", step, got.Applied, got.Resolved)
		}
	}
	for range 2 {
		f.OK(must(f.Edits.Accept(t.Context(), ada, edits.Shown{Key: id})).Err())
		expect("accept", true, false)
		if got := must(f.View("plan.md")).Doc.Source(); got != edited || f.Read("plan.md") != sample {
			t.Fatalf("the buffer is %q", got)
		}
	}
	f.Text.Change("plan.md", sample)
	expect("undo", false, false)
	f.Text.Change("plan.md", edited)
	expect("redo", true, false)
	f.CloseBuffer("plan.md")
	expect("close unsaved", false, false)

	f.Text.Open("plan.md", sample)
	must(f.Edits.Accept(t.Context(), ada, edits.Shown{Key: id}))
	f.Put("plan.md", edited)
	f.SaveBuffer("plan.md")
	expect("save", false, true)
}

func TestAnEditThatTheEditorRefusesIsNotApplied(t *testing.T) {
	f := newProcess(t)
	id := f.suggest("small", "large")
	f.SetEditor(fakeEditor{f, errors.New("read-only")})
	f.Text.Open("plan.md", sample)
	if outcome := must(f.Edits.Accept(t.Context(), ada, edits.Shown{Key: id})); len(outcome.Applied) != 0 || outcome.Refused[0].Reason != "read-only" {
		t.Errorf("outcome %+v", outcome)
	}
}

func TestAStaleBufferDoesNotHideTheAgentsWrite(t *testing.T) {
	f := newProcess(t)
	f.Put("plan.md", bom+strings.ReplaceAll(sample, "\n", "\r\n"))
	f.Text.Open("plan.md", sample)
	if v := must(f.As(queue.Human).BufferView("plan.md")); v.Unsaved || v.Doc.Source() != bom+sample {
		t.Errorf("opened: unsaved %v, %q", v.Unsaved, v.Doc.Source())
	}
	f.Put("plan.md", "# By the agent\n")
	if got := must(f.View("plan.md")).Doc.Source(); got != "# By the agent\n" {
		t.Errorf("everyone sees %q", got)
	}
	if got := must(f.As(queue.Human).BufferView("plan.md")).Doc.Source(); got != sample {
		t.Errorf("the editor sees %q", got)
	}
}

func TestEditingCreatesNothingOnDisk(t *testing.T) {
	f := newProcess(t)
	f.Watch()
	f.Text.Open("plan.md", sample)
	f.Text.Change("plan.md", sample+"more\n")
	must(f.Runs.Status())
	f.SaveBuffer("plan.md")
	if entries := must(os.ReadDir(f.Dir)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestUnsavedEditsStopSendAndApplyInOtherProcesses(t *testing.T) {
	cli := newProcess(t)
	id := cli.suggest("small", "large")
	editor := cli.another()
	editor.Text.Open("plan.md", sample)
	editor.Text.Change("plan.md", sample+"\nMore.\n")
	_, err := cli.Runs.Send(cli.ctx, runs.Scope{}, runs.Decision{})
	for _, err := range []error{err, must(cli.Edits.Apply(cli.ctx, ada, id)).Err()} {
		if err == nil || !strings.Contains(err.Error(), "plan.md has unsaved changes") {
			t.Errorf("got %v", err)
		}
	}
	cli.OK(editor.Close())
	cli.OK(must(cli.Edits.Apply(cli.ctx, ada, id)).Err())
}

func TestSavingDoesNotWaitForTheLock(t *testing.T) {
	f := newProcess(t)
	id := f.suggest("small", "large")
	f.SetEditor(fakeEditor{process: f})
	sub, lock := f.Events.Subscribe(), flock.New(f.Path(".sidenote/lock"))
	f.OK(lock.Lock())
	f.Text.Open("plan.md", sample)
	f.OK(must(f.Edits.Accept(f.ctx, ada, edits.Shown{Key: id})).Err())
	f.Replace("plan.md", "small", "large")
	f.SaveBuffer("plan.md")
	f.CloseBuffer("plan.md")
	if f.thread(id).Resolved {
		t.Error("it was resolved without the lock")
	}
	f.OK(lock.Unlock())
	f.await(sub, "the thread was resolved", func(event.Change) bool { return f.thread(id).Resolved })
}
