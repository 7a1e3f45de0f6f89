package anchor_test

import (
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
