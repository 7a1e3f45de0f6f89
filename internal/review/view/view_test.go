package view_test

import (
	"encoding/json"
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

type oneFile struct{ view *view.View }

func (f oneFile) View(string) (*view.View, error) { return f.view, nil }
func (oneFile) Writable(string) error             { return nil }
func (f oneFile) Exists(file string) bool         { return file == f.view.File }
func (oneFile) Linking([]string) []string         { return nil }

func TestRebaseKeepsAChangeOnItsWord(t *testing.T) {
	for _, c := range []struct {
		before, after, text string
		lead                int
		want                string // "" if the wording is for other text
	}{
		{"thw", "the", "Fix thw typo in this paragraph.", -1, "Fix the typo in this paragraph."},
		{"go", "run", "We go, they go, and all is well.", 12, "We go, they run, and all is well."},
		{"go", "run", "We go, they go, and all is well.", -1, ""},
		{"Fix thw typo now.", "Fix the typo now.", "thw", -1, "the"},
		{"Fix thw typo now.", "Mend the typo now.", "thw", -1, ""},
		{"Ship in May with Ann.", "Ship in June with Ann.", "Ship in May with Bob and Cy.", -1, "Ship in June with Bob and Cy."},
		{"five", "ten", "5", -1, "ten"},
		{"five", "ten", "A whole other paragraph about something else.", -1, ""},
	} {
		if got, ok := view.Rebase(c.before, c.after, c.text, c.lead); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, ok)
		}
	}
}

func TestAPlanAppliesWhatItCanAndNamesTheRest(t *testing.T) {
	now := "Intro.\n\n" + strings.Replace(fixture.Plan, "\nNobody owns the launch.\n", "", 1)
	v := suggesting(now, "launch", "small", "in spring", "spring, with", "ship")
	change := view.Prepare(oneFile{v}, v.Threads)
	p := change.Patches[0]
	if want := strings.NewReplacer("small", "SMALL", "ship", "SHIP").Replace(now); p.Result.Source() != want || document.Apply(now, p.Edits) != want || document.Apply(want, p.Inverse()) != now {
		t.Errorf("the result is %q, by %v", p.Result.Source(), p.Edits)
	}
	reasons := map[string]string{"launch": "detached", "in spring": "overlaps", "spring, with": "overlaps"}
	for _, refusal := range change.Refused {
		if strings.Contains(refusal.Reason, reasons[refusal.ID]) {
			delete(reasons, refusal.ID)
		}
	}
	if len(reasons) > 0 || len(change.Refused) != 3 {
		t.Errorf("refused: %+v", change.Refused)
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

func TestASuggestionMadeOnPlainTextIsStillSource(t *testing.T) {
	const source = "<Note>\n  It takes _thirty_ days.\n</Note>\n"
	plain, mdx := fixture.Must(document.Parse(document.Plain, source)), fixture.Must(document.SyntaxOf("a.mdx").Parse(source))
	for before, after := range map[string]string{"takes _thirty_": "takes _forty_", "days": "**{unit}**"} {
		described := fixture.Must(json.Marshal(fixture.Must(anchor.Describe(plain, rangeOf(source, before)))))
		v := view.New(view.View{File: "a.mdx", Doc: mdx, Resolver: anchor.NewResolver(nil)},
			[]*queue.Thread{{ID: "a", Type: queue.Text, Before: before, After: after, RawAnchor: described}})
		edits, err := v.Edits(v.Threads[0])
		if got, want := document.Apply(source, edits), strings.Replace(source, before, after, 1); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
