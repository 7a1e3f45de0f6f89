package view_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

func rangeOf(source, text string) document.Range {
	start := strings.Index(source, text)
	return document.Range{Start: start, End: start + len(text)}
}

// suggesting returns a view of a text, with a suggestion on each of some words of the plan. A thread's id is its words.
func suggesting(now string, words ...string) *view.View {
	plan := fixture.Must(document.Parse(document.Markdown, fixture.Plan))
	var stored []*queue.Thread
	for _, word := range words {
		described := fixture.Must(json.Marshal(fixture.Must(anchor.Describe(plan, rangeOf(fixture.Plan, word)))))
		stored = append(stored, &queue.Thread{ID: word, Type: queue.Text, Before: word, After: strings.ToUpper(word), RawAnchor: described})
	}
	return view.New(view.View{
		File: "plan.md", Doc: fixture.Must(document.Parse(document.Markdown, now)),
		Resolver: anchor.NewResolver(func(string) *document.Document { return plan }),
	}, stored)
}

func TestAPlanAppliesWhatItCanAndNamesTheRest(t *testing.T) {
	now := "Intro.\n\n" + strings.Replace(fixture.Plan, "\nNobody owns the launch.\n", "", 1)
	ids := []string{"launch", "small", "in spring", "spring, with", "Plan", "ship"}
	p := suggesting(now, ids...).Plan(ids, func(t view.Thread) error {
		if t.ID == "Plan" {
			return errors.New("not allowed")
		}
		return nil
	})
	if want := strings.NewReplacer("small", "SMALL", "ship", "SHIP").Replace(now); p.Result != want || document.Apply(now, p.Edits) != want {
		t.Errorf("the result is %q, by %v", p.Result, p.Edits)
	}
	reasons := map[string]string{"launch": "detached", "Plan": "not allowed", "in spring": "overlaps", "spring, with": "overlaps"}
	for _, refusal := range p.Refused {
		if strings.Contains(refusal.Reason, reasons[refusal.ID]) {
			delete(reasons, refusal.ID)
		}
	}
	if len(reasons) > 0 || len(p.Refused) != 4 {
		t.Errorf("refused: %+v", p.Refused)
	}
}

func TestExtent(t *testing.T) {
	for _, c := range []struct {
		format                     document.Format
		source, on, whole, content string
	}{
		{document.Markdown, "## A long title\n\nText.\n", "long", "## A long title", "A long title"},
		{document.HTML, `<main><h1>Hi</h1><img src="a.png"><p>Text</p></main>`, `<img src="a.png">`, `<img src="a.png">`, `<img src="a.png">`},
	} {
		got := view.ExtentOf(fixture.Must(document.Parse(c.format, c.source)), rangeOf(c.source, c.on))
		if got.Whole != rangeOf(c.source, c.whole) || got.Content != rangeOf(c.source, c.content) {
			t.Errorf("%q: got %+v", c.source, got)
		}
	}
}
