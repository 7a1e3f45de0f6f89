package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An editing is a file in an editor, with suggestions on it.
type editing struct {
	process
	ids []store.Key
}

// A request is a suggestion: a line or a quote, and its new wording or "" to remove it.
type request struct {
	line         int
	quote, after string
}

func newEditing(t *testing.T, text string, requests ...request) editing {
	s := editing{process: newProcess(t)}
	s.Put("plan.md", text)
	for _, r := range requests {
		where, draft := view.Where{Line: &r.line}, review.Draft{Type: queue.Text, After: r.after}
		if r.quote != "" {
			where = view.Where{Quote: &r.quote}
		}
		if r.after == "" {
			draft.Type = queue.Remove
		}
		s.ids = append(s.ids, s.add("plan.md", where, draft))
	}
	s.SetEditor(fakeEditor{process: s.process})
	s.Text.Open("plan.md", text)
	return s
}

func (s editing) text() string { return must(s.As(queue.Human).BufferView("plan.md")).Doc.Source() }

func (s editing) accept(ids ...store.Key) {
	s.T.Helper()
	var shown []edits.Shown
	for _, id := range ids {
		shown = append(shown, edits.Shown{Key: id})
	}
	s.OK(must(s.Edits.Accept(s.T.Context(), ada, shown...)).Err())
}

func (s editing) save() {
	s.Put("plan.md", s.text())
	s.SaveBuffer("plan.md")
}

// expect takes a letter for each thread: open, applied or resolved.
func (s editing) expect(step, want string) {
	s.T.Helper()
	var got []byte
	for _, id := range s.ids {
		switch t := s.thread(id); {
		case t.Resolved:
			got = append(got, 'r')
		case t.Applied:
			got = append(got, 'a')
		default:
			got = append(got, 'o')
		}
	}
	if string(got) != want {
		s.T.Errorf("%s: got %s, want %s, in %q", step, got, want, s.text())
	}
}

func TestNeighbouringSuggestionsInABuffer(t *testing.T) {
	typed := func(text string) string {
		return strings.Replace(text, "# List", "# The list", 1) + "\nTyped.\n"
	}
	for _, c := range []struct {
		name, body    string
		first, second request
	}{
		{"items", "- one\n- two\n", request{line: 3}, request{line: 4}},
		{"numbered items", "1. one\n2. two\n3. three\n", request{line: 3}, request{line: 4}},
		{"paragraphs", "One.\n\nTwo.\n", request{line: 3}, request{line: 5}},
		{"heading and paragraph", "## One\n\nTwo.\n", request{line: 3}, request{line: 5}},
		{"words", "It is a very good plan for all of us.\n", request{quote: "very"}, request{quote: "good"}},
		{"cells", "| a | b | c |\n|-|-|-|\n| Dig | one | two |\n", request{quote: "one"}, request{quote: "two"}},
	} {
		text := "# List\n\n" + c.body + "\nLast para.\n"
		for _, afters := range [][2]string{{"", "deux"}, {"un", ""}, {"", ""}, {"un", "deux"}} {
			c.first.after, c.second.after = afters[0], afters[1]
			for _, steps := range [][][]int{{{0, 1}}, {{0}, {1}}, {{1}, {0}}} {
				t.Run(fmt.Sprintf("%s %q %v", c.name, afters, steps), func(t *testing.T) {
					s := newEditing(t, text, c.first, c.second)
					texts, states := []string{text}, []string{"oo"}
					for _, step := range steps {
						state, ids := []byte(states[len(states)-1]), []store.Key{}
						for _, i := range step {
							state[i], ids = 'a', append(ids, s.ids[i])
						}
						s.accept(ids...)
						s.expect("apply", string(state))
						texts, states = append(texts, s.text()), append(states, string(state))
					}
					for i := range texts {
						s.Text.Change("plan.md", texts[i])
						s.expect("undo or redo", states[i])
						s.Text.Change("plan.md", typed(texts[i]))
						s.expect("typing elsewhere", states[i])
					}
					s.save()
					s.expect("save", "rr")
				})
			}
		}
	}
}

func TestAnUndoneSuggestionStaysOpenWhateverIsTypedNext(t *testing.T) {
	const list = "# List\n\n- one\n- two\n\nLast para.\n"
	for _, c := range []struct {
		name, text string
		request    request
		saved      string
	}{
		{"nothing", list, request{line: 3}, list},
		{"its neighbour deleted", list, request{line: 3}, "# List\n\n- one\n\nLast para.\n"},
		{"its text rewritten", list, request{line: 3}, "# List\n\n- uno\n- two\n\nLast para.\n"},
		{"its text moved", list, request{line: 3}, "# List\n\n- two\n\nLast para.\n\n- one\n"},
		{"another wording", list, request{line: 4, after: "deux"}, "# List\n\n- one\n- dos\n\nLast para.\n"},
		{"among twins", "- a\n- a\n- a\n\nEnd.\n", request{line: 1}, "- a\n- a\n- a\n\nThe end.\n"},
		{"among repeated words", "Say no go go go.\n\nEnd.\n", request{quote: "no", after: "no go"}, "Say no go go go.\n\nThe end.\n"},
		{"the next word deleted", "Say foo bar baz now.\n", request{quote: "foo bar", after: "foo"}, "Say foo bar now.\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newEditing(t, c.text, c.request)
			s.accept(s.ids...)
			s.expect("apply", "a")
			s.Text.Change("plan.md", c.saved)
			s.save()
			s.expect("save", "o")
		})
	}
}

func TestARemovalAmongTwinsIsNotResolvedBeforeItIsSaved(t *testing.T) {
	const text = "# List\n\n- one\n- same\n- same\n- two\n\nLast para.\n"
	s := newEditing(t, text, request{line: 4}, request{line: 3, after: "un"}, request{line: 6})
	for _, id := range s.ids {
		s.accept(id)
	}
	s.expect("apply", "aaa")
	s.Text.Change("plan.md", text+"\nTyped.\n")
	s.expect("undo", "ooo")
}

func TestRemovingOneTwinDoesNotPassForRemovingTheOther(t *testing.T) {
	s := newEditing(t, "# List\n\n- one\n- same\n- same\n- two\n", request{line: 4}, request{line: 5})
	s.accept(s.ids[1])
	if err := must(s.Edits.Accept(t.Context(), ada, edits.Shown{Key: s.ids[0]})).Err(); err == nil || !strings.Contains(err.Error(), "ambiguous") {
		t.Errorf("got %v", err)
	}
	s.save()
	s.expect("save", "or")
}

func TestARemovalStandsWhenItsNeighbourIsEditedByHand(t *testing.T) {
	for _, text := range []string{"# List\n\n- one\n- two\n\nLast para.\n", "# List\n\none\n\ntwo\n\nLast para.\n"} {
		s := newEditing(t, text, request{line: 3})
		s.accept(s.ids...)
		s.Text.Change("plan.md", strings.Replace(s.text(), "two", "deux", 1))
		s.expect("typing", "a")
		s.save()
		s.expect("save", "r")
	}
}

func TestNeighboursAreResolvedWhenSavingChangesTheLineEnds(t *testing.T) {
	s := newEditing(t, "# List\n\n- one\n- two\n\nLast para.\n", request{line: 3, after: "un"}, request{line: 4})
	s.accept(s.ids...)
	s.Put("plan.md", bom+strings.ReplaceAll(s.text(), "\n", "\r\n"))
	s.SaveBuffer("plan.md")
	s.expect("save", "rr")
}

func TestASuggestionRewordedAfterItWasAppliedStaysOpen(t *testing.T) {
	s := newEditing(t, sample, request{quote: "small", after: "large"})
	s.accept(s.ids...)
	s.OK(s.Threads.Edit(s.ctx, ada, s.ids[0], threads.Revise{After: new("huge")}))
	s.save()
	s.expect("save", "o")
}
