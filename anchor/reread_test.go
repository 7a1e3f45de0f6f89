package anchor_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func TestAQuoteStoredWithoutUnpublishedMarkupStillStands(t *testing.T) {
	parse := func(source string) *document.Document {
		d, err := document.Parse(document.Markdown, source)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	old := parse("It returns Promise<Invoice> to the caller.\n")
	stored, err := anchor.Describe(old, old.Find("returns Promise<Invoice> to")[0])
	if err != nil {
		t.Fatal(err)
	}
	stored.Quote = "returns Promise to"
	for source, want := range map[string]anchor.State{
		"# New\n\nIt returns Promise<Invoice> to the caller.\n": anchor.Exact,
		"It returns Promise<Bill> to the caller.\n":             anchor.Changed,
	} {
		resolver := anchor.NewResolver(func(string) *document.Document { return old })
		if got := resolver.Resolve(parse(source), []anchor.Anchor{stored})[0]; got.State != want {
			t.Errorf("%q: %v, want %v", source, got.State, want)
		}
	}
}

// An earlier release read .mdx as plain text, and every .md as GitHub does.
func TestAnchorsKeepTheirPlacesWhenTheDialectChanges(t *testing.T) {
	github, mkdocs := document.Syntax{}, document.Syntax{Dialect: document.MkDocs}
	for _, c := range []struct {
		file      string
		then, now document.Syntax
	}{
		{"deploy.mdx", document.Syntax{Format: document.Plain}, document.SyntaxOf("deploy.mdx")},
		{"backup.md", github, mkdocs},
		{"backup.md", mkdocs, github},
	} {
		data, err := os.ReadFile("../internal/e2e/testdata/dialects/" + c.file)
		if err != nil {
			t.Fatal(err)
		}
		source := string(data)
		then, _ := c.then.Parse(source)
		var anchors []anchor.Anchor
		for line := 1; line <= strings.Count(source, "\n"); line++ {
			if r, err := then.LineRange(line); err == nil {
				a, _ := anchor.Describe(then, r)
				anchors = append(anchors, a)
			}
		}
		const added = "\nA new paragraph.\n"
		at := strings.Index(source, "\n# ")
		moved := func(offset int) int { return offset + len(added)*min(max(offset-at, 0), 1) }
		snapshot, _ := c.now.Parse(source)
		now, _ := c.now.Parse(source[:at] + added + source[at:])
		for i, got := range anchor.NewResolver(func(string) *document.Document { return snapshot }).Resolve(now, anchors) {
			want, state := document.Range{Start: moved(anchors[i].Start), End: moved(anchors[i].End)}, anchor.Exact
			if strings.HasPrefix(anchors[i].Quote, ">   type") { // A line inside a tag inside a quote loses its marker.
				want.Start, state = want.Start+len(">   "), anchor.Changed
			}
			if got.State != state || got.Range != want {
				t.Errorf("%s, %q: %v, want it at %v", c.file, anchors[i].Quote, got, want)
			}
		}
		lost := 0
		for i, got := range anchor.NewResolver(nil).Resolve(now, anchors) {
			if !got.State.Placed() {
				lost++
			} else if got.Range.End <= moved(anchors[i].Start) || got.Range.Start >= moved(anchors[i].End) {
				t.Errorf("%s without its snapshot, %q has gone to %q", c.file, anchors[i].Quote, now.Text(got.Range))
			}
		}
		if lost > len(anchors)/5 {
			t.Errorf("%s without its snapshot: %d of %d are not placed", c.file, lost, len(anchors))
		}
	}
}
