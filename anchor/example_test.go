package anchor_test

import (
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func Example() {
	before, _ := document.Parse(document.Markdown, "We ship in spring.")
	a, _ := anchor.Describe(before, before.Find("in spring")[0])

	after, _ := document.Parse(document.Markdown, "# Plan\n\nWe ship **in spring**.")
	snapshots := func(string) *document.Document { return before }
	place := anchor.NewResolver(snapshots).Resolve(after, []anchor.Anchor{a})[0]
	fmt.Println(place.State, after.Text(place.Range))
	// Output: exact in spring
}
