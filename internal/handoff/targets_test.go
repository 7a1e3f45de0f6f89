package handoff

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// pullDrafts adds comments to a workspace of one file, and pulls the batch.
func pullDrafts(t *testing.T, file, text string, drafts ...review.Draft) *Batch {
	t.Helper()
	w := workspaceWith(t, file, text)
	_, err := w.Add(t.Context(), w.People.User(), drafts...)
	check(t, err)
	return sendAndPull(t, w)
}

func TestATargetIsNotAWholeContainer(t *testing.T) {
	// The comment is on what is between « and », and the target between ⟦ and ⟧.
	for _, c := range []struct{ file, source, element string }{
		{"a.html", "<main><h1>T</h1>\n⟦<svg><g>«<rect/>»</g><circle/></svg>⟧\n</main>", "rect"},
		{"a.html", "<main><p>T</p>⟦<svg><svg><text>«Label»</text></svg></svg>⟧</main>", "text"},
		{"a.html", "<main><p>T</p>⟦<svg><rect><title>«Tip»</title></rect></svg>⟧</main>", "title"},
		{"a.html", "<main><p>T</p>⟦«<svg><rect/></svg>»⟧</main>", "svg"},
		{"a.html", "<section><p>T</p>See <a href=x>⟦«<img src=a.png>»⟧</a></section>", "img"},
		{"a.html", "<body><canvas id=a></canvas>⟦«<canvas id=b></canvas>»⟧</body>", "canvas"},
		{"a.html", "<p>T</p>\n⟦<svg>«<rect/>»</svg>⟧", "rect"},
		{"a.html", "<main><p>T</p>\n⟦<button><b>«Buy»</b> now</button>⟧\n</main>", "b"},
		{"a.md", "<div>\n<p>T</p>\n⟦«<img src=a.png>»⟧\n</div>\n", "img"},

		{"a.html", "<main>⟦<p>Press «<img src=a.png>» now</p>⟧</main>", "p"},
		{"a.html", "<main>⟦<figure><svg>«<rect/>»</svg><figcaption>C</figcaption></figure>⟧</main>", "figure"},
		{"a.html", "<main>⟦<div><b>«Bold»</b><i>too</i></div>⟧<p>T</p></main>", "div"},
		{"a.html", "⟦<div>Some <b>«bold»</b> text<p>T</p></div>⟧", "div"},
		{"a.html", "⟦<main>«<svg></svg><p>T</p>»</main>⟧", "main"},
		{"a.md", "# T\n\n⟦See «![a](a.png)» here.⟧\n", "p"},
	} {
		t.Run(c.source, func(t *testing.T) {
			plain := strings.NewReplacer("«", "", "»", "", "⟦", "", "⟧", "").Replace
			between := func(from, to string) document.Range {
				before, _, _ := strings.Cut(c.source, from)
				through, _, _ := strings.Cut(c.source, to)
				return document.Range{Start: len(plain(before)), End: len(plain(through))}
			}
			text, want := plain(c.source), between("⟦", "⟧")
			batch := pullDrafts(t, c.file, text, review.Draft{Target: view.Target{File: c.file, Range: between("«", "»")}, Comment: "x"})
			if got := batch.Targets[0]; got.Source != text[want.Start:want.End] || batch.Marks[0].Element != c.element {
				t.Errorf("the target is %q, and the element %q", got.Source, batch.Marks[0].Element)
			}
		})
	}
}

func TestAnAppsElementKeepsItsTextAndSelector(t *testing.T) {
	const source = "<li>{item}</li>"
	inFile := view.Target{File: "a.jsx", Range: document.Range{End: len(source)}}
	item := func(selector, text, addressKind string) *queue.Page {
		return &queue.Page{Target: "http://localhost:1", Route: "/todo", Selector: selector, Element: "li", Text: text, AddressKind: addressKind}
	}
	inRow := item("li.c", "Buy milk", "")
	inRow.Context = "Monday\nBuy milk"
	batch := pullDrafts(t, "a.jsx", source,
		review.Draft{Target: inFile, Comment: "x", Page: item("li.a", "Pay rent", "attribute")},
		review.Draft{Target: inFile, Comment: "x", Page: item("li.b", "Call\n## mum", "attribute"), For: queue.Human},
		review.Draft{Comment: "x", Page: inRow},
	)
	texts := map[string]string{}
	for _, mark := range batch.Marks {
		texts[mark.Selector] = mark.Text
	}
	for _, target := range batch.Targets {
		if strings.Count(target.Note, "when the comment was made") != 1 {
			t.Errorf("the note is %q", target.Note)
		}
		for _, thread := range target.Threads {
			if thread.Page != nil {
				texts[thread.Page.Selector] = "context: " + thread.Page.Text
			}
		}
	}
	if diff := cmp.Diff(map[string]string{"li.a": "Pay rent", "li.b": "context: Call\n## mum", "li.c": "Buy milk"}, texts); diff != "" {
		t.Error(diff)
	}
	for _, want := range []string{
		`On the li "Pay rent", on the route "/todo". When the comment was made, its selector was "li.a".` + "\n" +
			`Its source (address from: attribute) is "<li>{item}</li>" at 1:1.`,
		`On the li "Call\n## mum", on the route "/todo". When the comment was made, its selector was "li.b".`,
		`On the li "Buy milk" in "Monday\nBuy milk", on the route "/todo". When the comment was made, its selector was "li.c".`,
	} {
		if prose := batch.Markdown(); !strings.Contains(prose, want) {
			t.Errorf("no %q in:\n%s", want, prose)
		}
	}
}
