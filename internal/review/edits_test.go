package review_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	logIn  = "# Log in\n\nFirst log in.\n"
	linked = "Then [log in](a.md#log-in).\n"
)

// everywhere suggests "sign in" for "log in" in a.md and b.md.
func everywhere(f process) store.Key {
	f.Put("a.md", logIn)
	f.Put("b.md", linked)
	draft := review.Draft{Type: queue.Text, After: "sign in", Target: must(f.As(queue.Human).Find("a.md", view.Where{Quote: new("log in")}))}
	draft.Places = must(f.Matches(draft.Target))
	return store.Key{File: "a.md", ID: must(f.Add(f.ctx, ada, draft))[0]}
}

func (f process) expectText(file, want string) {
	f.T.Helper()
	if got := must(f.As(queue.Human).BufferView(file)).Doc.Source(); got != want {
		f.T.Errorf("%s has %q, want %q", file, got, want)
	}
}

func TestOneAcceptAndOneUndoReachBuffersAndTheDisk(t *testing.T) {
	for _, open := range []string{"a.md", "b.md"} {
		for _, saves := range []bool{false, true} {
			f := newProcess(t)
			key := everywhere(f)
			f.SetEditor(fakeEditor{process: f})
			f.Text.Open(open, must(f.Text.Disk(open)))
			f.OK(must(f.Edits.Accept(f.ctx, ada, edits.Shown{Key: key})).Err())
			f.expectText("a.md", "# Log in\n\nFirst sign in.\n")
			f.expectText("b.md", "Then [sign in](a.md#log-in).\n")
			if saves {
				f.Put(open, must(f.As(queue.Human).BufferView(open)).Doc.Source())
				f.SaveBuffer(open)
			}
			if resolved := f.thread(key).Resolved; resolved != (saves || open == "b.md") {
				t.Errorf("%s open, saved %v: resolved is %v", open, saves, resolved)
			}
			f.OK(f.Edits.Undo(f.ctx, ada, key))
			f.expectText("a.md", logIn)
			f.expectText("b.md", linked)
			if thread := f.thread(key); thread.Resolved || thread.Applied || !thread.HasEdit() {
				t.Errorf("%s open, saved %v: after Undo it is %+v", open, saves, thread)
			}
		}
	}
}

func TestAnEditorsRefusalLeavesEveryFileAlone(t *testing.T) {
	f := newProcess(t)
	key := everywhere(f)
	f.SetEditor(fakeEditor{process: f, refuse: errors.New("busy")})
	f.Text.Open("b.md", linked)
	if outcome := must(f.Edits.Accept(f.ctx, ada, edits.Shown{Key: key})); len(outcome.Applied) > 0 || f.thread(key).Resolved {
		t.Errorf("got %+v", outcome)
	}
	f.expectText("a.md", logIn)
}

func TestAHeadingAndALinkToItChangeTogetherAndComeBackApart(t *testing.T) {
	f := newProcess(t)
	words := everywhere(f)
	heading := f.add("a.md", view.Where{Line: new(1)}, review.Draft{Type: queue.Text, After: "Sign in"})
	f.OK(must(f.Edits.Apply(f.ctx, ada, words, heading)).Err())
	f.expectText("b.md", "Then [sign in](a.md#sign-in).\n")
	f.OK(f.Edits.Undo(f.ctx, ada, heading))
	f.expectText("b.md", "Then [sign in](a.md#log-in).\n")
	f.OK(f.Edits.Undo(f.ctx, ada, words))
	f.expectText("a.md", logIn)
	f.expectText("b.md", linked)
}

func TestAQueueCannotSendAnEditOutsideTheDocuments(t *testing.T) {
	f := newProcess(t)
	thread := *f.thread(everywhere(f)).Thread
	for _, file := range []string{"build.sh", "../out.md", ".git/notes.md"} {
		thread.Places = []queue.Place{{File: file, Anchor: thread.RawAnchor}}
		if trial := must(f.Edits.TryUnstored("a.md", &thread)); !strings.Contains(trial.Refusal, "not a document") {
			t.Errorf("%s: got %+v", file, trial)
		}
	}
}

func TestEditsThatTouchAreUndoneTogether(t *testing.T) {
	const source = "One.\n\nTwo.\n\nThree four five six.\n\nSeven.\n\nEight.\n"
	f := newProcess(t)
	f.Put("plan.md", source)
	var keys []store.Key
	for _, quote := range []string{"Two.", "One.", "five", "Eight.", "four", "Seven."} {
		keys = append(keys, f.suggest(quote, ""))
	}
	keys = append(keys, f.suggest("Three", "3"))
	f.OK(must(f.Edits.Apply(f.ctx, ada, keys...)).Err())
	f.expectText("plan.md", "3 six.\n")
	if refused := must(f.Edits.UndoAll(f.ctx, ada, keys...)); len(refused) > 0 {
		t.Errorf("refused: %v", refused)
	}
	f.expectText("plan.md", source)
}
