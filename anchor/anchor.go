package anchor

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// Anchor is what a comment stores about its place. Its JSON is part of the
// queue's format. Any values are safe to resolve.
type Anchor struct {
	// Start and End are bytes in the revision that was described.
	Start int `json:"start"`
	End   int `json:"end"`
	// Quote and its context are rendered text.
	Quote         string `json:"quote"`
	ContextBefore string `json:"contextBefore,omitempty"`
	ContextAfter  string `json:"contextAfter,omitempty"`
	// BlockType is the Kind of the block around the range, and Whole says that
	// the range was that block's Content, with which it then grows and shrinks.
	BlockType string   `json:"blockType,omitempty"`
	Whole     bool     `json:"whole,omitempty"`
	Headings  []string `json:"headings,omitempty"`
	Revision  string   `json:"revision,omitempty"`
	// For a range in a table's body, Column is the text of the header above it,
	// and Columns is how many the table had.
	Column  string `json:"column,omitempty"`
	Columns int    `json:"columns,omitempty"`
	// Evidence finds the range when there is no snapshot of Revision. There is
	// one for a short range, and one for each end of a long one.
	Evidence []Evidence `json:"evidence,omitempty"`
	// Letters is "HASH:N": the hash of all the revision's letters and digits, and how many bytes of them came before
	// the range. A formatter changes neither.
	Letters string `json:"letters,omitempty"`
	// Cell is set for a range in the source of a notebook's cell.
	Cell *InCell `json:"cell,omitempty"`
	// Element is all that is known of the place of a comment that comment-review wrote.
	Element *Element `json:"element,omitempty"`
}

// State says how an anchor stands.
type State string

// The states.
const (
	Exact     State = "exact"     // the same text
	Changed   State = "changed"   // the same place, with its text edited
	Ambiguous State = "ambiguous" // it could be at any of some places
	Detached  State = "detached"  // its text is gone
)

// Result is where an anchor stands in a document.
type Result struct {
	State      State
	Range      document.Range   // when Exact or Changed
	Candidates []document.Range // when Ambiguous
	Near       int              // when Ambiguous or Detached: the offset of the nearest surviving place
}

// Placed reports whether the text was found, so that a result has a range.
func (s State) Placed() bool { return s == Exact || s == Changed }

// contextLength is how many characters are kept on each side of the quote.
const contextLength = 50

// Describe makes an anchor for a range. An empty range is a point. Each call indexes the
// document, so use [Resolver.Describe] for several ranges.
func Describe(d *document.Document, r document.Range) (Anchor, error) {
	return NewResolver(nil).Describe(d, r)
}

// Describe is like the function [Describe], but indexes a document only once.
func (r *Resolver) Describe(d *document.Document, at document.Range) (Anchor, error) {
	if err := d.Check(at); err != nil {
		return Anchor{}, err
	}
	a := Anchor{Start: at.Start, End: at.End, Quote: d.Text(at), Headings: d.Headings(at.Start), Revision: d.Revision()}
	a.ContextBefore, a.ContextAfter = contextOf(d, at)
	if block, ok := d.BlockAt(at); ok {
		a.BlockType, a.Whole = block.Kind, block.Content == at && at.Start < at.End
	}
	a.Column, a.Columns = columnOf(d, at)
	a.Letters = r.cacheOf(d).countLetters(at.Start)
	a.Cell = r.cacheOf(d).cells.describe(d, at)
	a.Evidence = gatherEvidence(r.cacheOf(d).layout, at)
	return a, nil
}

// contextOf returns the rendered text on each side of r, with a line end where a block ends.
func contextOf(d *document.Document, r document.Range) (before, after string) {
	const reach = 12 * contextLength // of source, which may be mostly markup
	source := d.Source()
	from, to := runeStart(source, r.Start-reach), runeStart(source, r.End+reach)
	text := func(start, end int) string { return d.Text(document.Range{Start: start, End: end}) }
	before, after = text(from, r.Start), text(r.End, to)
	if rest := text(r.Start, runeStart(source, r.Start+reach)); before != "" && len(text(from, runeStart(source, r.Start+reach))) > len(before)+len(rest) {
		before += "\n"
	}
	if start := runeStart(source, r.End-reach); after != "" && len(text(start, to)) > len(text(start, r.End))+len(after) {
		after = "\n" + after
	}
	return strings.Clone(lastRunes(before, contextLength)), strings.Clone(firstRunes(after, contextLength))
}
