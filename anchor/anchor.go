// Package anchor describes a range of a document and finds it again after edits.
package anchor

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// Anchor is what a comment stores about its place.
type Anchor struct {
	Start         int      `json:"start"`
	End           int      `json:"end"`
	Quote         string   `json:"quote"`
	ContextBefore string   `json:"contextBefore,omitempty"`
	ContextAfter  string   `json:"contextAfter,omitempty"`
	BlockType     string   `json:"blockType,omitempty"`
	Headings      []string `json:"headings,omitempty"`
	Revision      string   `json:"revision,omitempty"`
}

// State says how sure a place is.
type State string

// The states.
const (
	Exact     State = "exact"
	Changed   State = "changed"
	Ambiguous State = "ambiguous"
	Detached  State = "detached"
)

// Result is where an anchor stands in a document.
type Result struct {
	State      State
	Range      document.Range
	Candidates []document.Range
	Near       int
}

// Describe makes an anchor for a range.
func Describe(d *document.Document, r document.Range) (Anchor, error) {
	if err := d.Check(r); err != nil {
		return Anchor{}, err
	}
	block, _ := d.BlockAt(r)
	return Anchor{Start: r.Start, End: r.End, Quote: d.Text(r), BlockType: block.Kind, Headings: d.Headings(r.Start), Revision: d.Revision()}, nil
}

// Element is how comment-review names an element.
type Element struct{ Selector, Text, Signature string }

// DescribeElement names the block around r as comment-review would.
func DescribeElement(d *document.Document, r document.Range) Element {
	block, _ := d.BlockAt(r)
	return Element{Selector: block.Tag, Text: strings.Join(strings.Fields(d.ElementText(block.ID)), " ")}
}

// FromElement makes an anchor for a comment that comment-review wrote.
func FromElement(e Element) Anchor { return Anchor{Quote: e.Text} }

// Resolver finds the anchors of one file.
type Resolver struct {
	snapshot func(revision string) *document.Document
}

// NewResolver returns a Resolver. snapshot returns nil for an unknown revision.
func NewResolver(snapshot func(revision string) *document.Document) *Resolver {
	return &Resolver{snapshot}
}

// Resolve places each anchor in d.
func (r *Resolver) Resolve(d *document.Document, anchors []Anchor) []Result {
	results := make([]Result, len(anchors))
	for i, a := range anchors {
		at := document.Range{Start: a.Start, End: a.End}
		if a.Revision == d.Revision() && d.Check(at) == nil {
			results[i] = Result{State: Exact, Range: at}
		} else if found := d.Find(a.Quote); len(found) == 1 {
			results[i] = Result{State: Exact, Range: found[0]}
		} else {
			results[i] = Result{State: Detached, Near: min(max(a.Start, 0), len(d.Source()))}
		}
	}
	return results
}

// Applied reports whether the commented place already reads as text.
func (r *Resolver) Applied(d *document.Document, a Anchor, text string, source bool) bool {
	old := r.snapshot(a.Revision)
	if old == nil {
		return false
	}
	edit := old.Reword
	if source {
		edit = old.Replace
	}
	edits, err := edit(document.Range{Start: a.Start, End: a.End}, text)
	return err == nil && document.Apply(old.Source(), edits) == d.Source()
}

// Change is one block that differs between two revisions.
type Change struct{ Old, New, At int }

// Changes lists the blocks that differ.
func Changes(before, after *document.Document) []Change {
	kept := map[string]bool{}
	for _, c := range before.Chunks() {
		kept[c.Key] = true
	}
	var changes []Change
	for _, c := range after.Chunks() {
		if !kept[c.Key] {
			changes = append(changes, Change{-1, c.First, c.Range.Start})
		}
	}
	return changes
}
