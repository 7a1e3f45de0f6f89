package view

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// pictureTags are the elements that are seen as one thing, though HTML counts none of them as a block.
var pictureTags = []string{"svg", "img", "picture", "canvas", "video", "audio", "iframe", "object", "embed", "math"}

// An Extent is the source that an agent needs around a comment: as a rule, the blocks that the comment touches.
type Extent struct {
	// Whole has the blocks with their markup, such as a heading's "## ". Content has them without it.
	Whole, Content document.Range
	// Tag is that of the element that the comment is on.
	Tag string
}

// ExtentOf returns the extent of a range. A batch shows it, and an editor's agent command rewrites it.
func ExtentOf(doc *document.Document, r document.Range) Extent {
	if part, tag, ok := partOfContainer(doc, r); ok {
		return Extent{part, part, tag}
	}
	block, _ := doc.BlockAt(r)
	e := Extent{r, r, block.Tag}
	for _, part := range []document.Range{r, {Start: max(r.Start, r.End-1), End: r.End}} {
		if block, ok := doc.BlockAt(part); ok {
			e.Whole, e.Content = union(e.Whole, block.Range), union(e.Content, block.Content)
		}
	}
	return e
}

func union(a, b document.Range) document.Range {
	return document.Range{Start: min(a.Start, b.Start), End: max(a.End, b.End)}
}

// partOfContainer returns the element around a range that stands in for a block, where the block itself is only a
// container such as <main>: a picture, or else an element that lies by itself among blocks.
func partOfContainer(doc *document.Document, r document.Range) (document.Range, string, bool) {
	around := elementsAround(doc, r)
	from := 0 // The outermost picture, since one can hold others, and blocks too.
	for i, e := range around {
		if slices.Contains(pictureTags, e.Tag) {
			from = i
		}
	}
	if len(around) == 0 || around[from].Block {
		return r, "", false
	}
	part, isPicture := around[from], slices.Contains(pictureTags, around[from].Tag)
	i := slices.IndexFunc(around[from:], func(e document.Element) bool { return e.Block })
	if i < 0 {
		return part.Range, around[0].Tag, isPicture
	}
	block := around[from+i]
	switch {
	case block.Kind != "html" || block.Tag == "figure": // A figure has the picture's caption.
		return r, "", false
	case isPicture:
		return part.Range, around[0].Tag, true
	}
	part = around[from+i-1]
	return part.Range, around[0].Tag, holdsBlocks(doc, block) && isBetweenTags(doc.Source(), part.Range)
}

// elementsAround returns the elements that hold all of a range, innermost first.
func elementsAround(doc *document.Document, r document.Range) (around []document.Element) {
	spot, found := doc.Locate(r)
	for e, ok := doc.Element(spot.From.Element); found && ok; e, ok = doc.Element(e.Parent) {
		if e.Range.Start <= r.Start && r.End <= e.Range.End {
			around = append(around, e)
		}
	}
	return around
}

func holdsBlocks(doc *document.Document, container document.Element) bool {
	for e, ok := doc.Element(container.ID + 1); ok && e.Parent >= container.ID; e, ok = doc.Element(e.ID + 1) {
		if e.Block {
			return true
		}
	}
	return false
}

// isBetweenTags reports whether a range has no running text on either side.
func isBetweenTags(source string, r document.Range) bool {
	before, after := strings.TrimSpace(source[:r.Start]), strings.TrimSpace(source[r.End:])
	return strings.HasSuffix(before, ">") && (after == "" || after[0] == '<')
}
