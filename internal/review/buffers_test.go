package review

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

type fakeEditor struct {
	fixture
	refuse error
}

func (e fakeEditor) ApplyEdits(_ context.Context, v *View, edits []document.Edit) error {
	if e.refuse == nil {
		e.ChangeBuffer(v.File, document.Apply(v.Doc.Source(), edits))
	}
	return e.refuse
}

func (fakeEditor) Reveal(context.Context, *View, document.Range) error { return nil }

func TestASuggestionIsAppliedUntilSaved(t *testing.T) {
	f := newFixture(t)
	id := f.suggest("small", "small but enough")
	edited := strings.Replace(sample, "small", "small but enough", 1)
	f.SetEditor(fakeEditor{fixture: f})
	f.OpenBuffer("plan.md", sample)
	expect := func(step string, applied, resolved bool) {
		t.Helper()
		if got := f.thread(id); got.Applied != applied || got.Resolved != resolved {
			t.Fatalf("%s: applied %v, resolved %v", step, got.Applied, got.Resolved)
		}
	}
	for range 2 {
		f.ok(must(f.Accept(t.Context(), ada, id)).Err())
		expect("accept", true, false)
		if got := must(f.View("plan.md")).Doc.Source(); got != edited || f.get("plan.md") != sample {
			t.Fatalf("the buffer is %q", got)
		}
	}
	f.ChangeBuffer("plan.md", sample)
	expect("undo", false, false)
	f.ChangeBuffer("plan.md", edited)
	expect("redo", true, false)
	f.CloseBuffer("plan.md")
	expect("close unsaved", false, false)

	f.OpenBuffer("plan.md", sample)
	must(f.Accept(t.Context(), ada, id))
	f.put("plan.md", edited)
	f.SaveBuffer("plan.md")
	expect("save", false, true)
}

func TestAnEditThatTheEditorRefusesIsNotApplied(t *testing.T) {
	f := newFixture(t)
	id := f.suggest("small", "large")
	f.SetEditor(fakeEditor{f, errors.New("read-only")})
	f.OpenBuffer("plan.md", sample)
	if outcome := must(f.Accept(t.Context(), ada, id)); len(outcome.Applied) != 0 || outcome.Refused[0].Reason != "read-only" {
		t.Errorf("outcome %+v", outcome)
	}
}

func TestAStaleBufferDoesNotHideTheAgentsWrite(t *testing.T) {
	f := newFixture(t)
	f.put("plan.md", bom+strings.ReplaceAll(sample, "\n", "\r\n"))
	f.OpenBuffer("plan.md", sample)
	if v := must(f.BufferView("plan.md")); v.Unsaved || v.Doc.Source() != bom+sample {
		t.Errorf("opened: unsaved %v, %q", v.Unsaved, v.Doc.Source())
	}
	f.put("plan.md", "# By the agent\n")
	if got := must(f.View("plan.md")).Doc.Source(); got != "# By the agent\n" {
		t.Errorf("everyone sees %q", got)
	}
	if got := must(f.BufferView("plan.md")).Doc.Source(); got != sample {
		t.Errorf("the editor sees %q", got)
	}
}

func TestEditingCreatesNothingOnDisk(t *testing.T) {
	f := newFixture(t)
	f.Watch()
	f.OpenBuffer("plan.md", sample)
	f.ChangeBuffer("plan.md", sample+"more\n")
	must(f.Status())
	f.SaveBuffer("plan.md")
	if entries := must(os.ReadDir(f.root)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestUnsavedEditsStopSendAndApplyInOtherProcesses(t *testing.T) {
	cli := newFixture(t)
	id := cli.suggest("small", "large")
	editor := cli.another()
	editor.OpenBuffer("plan.md", sample)
	editor.ChangeBuffer("plan.md", sample+"\nMore.\n")
	_, err := cli.Send(Scope{})
	for _, err := range []error{err, must(cli.Apply(ada, id)).Err()} {
		if err == nil || !strings.Contains(err.Error(), "plan.md has unsaved changes") {
			t.Errorf("got %v", err)
		}
	}
	cli.ok(editor.Close())
	cli.ok(must(cli.Apply(ada, id)).Err())
}

func TestAWriteIsRefusedWhenTheFileChangedMeanwhile(t *testing.T) {
	f := newFixture(t)
	if err := f.write("plan.md", "what was read", "the edit"); err == nil || f.get("plan.md") != sample {
		t.Errorf("got %v", err)
	}
	if entries := must(os.ReadDir(f.root)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}
