package preview

import (
	"errors"
	"unicode/utf16"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/redline"
)

// A point is a place in an element's text, as the browser counts it. See web/picker/protocol.js.
type point struct {
	Element  int     `json:"element"`
	Offset16 int     `json:"offset"`
	Check    *uint32 `json:"check,omitempty"`
}

// A spot is a stretch of text, or with Whole the element From.
type spot struct {
	From  point `json:"from"`
	To    point `json:"to"`
	Whole bool  `json:"whole,omitempty"`
}

// checksum is FNV-1a over UTF-16 units, as in web/picker/text.js.
func checksum(text string) uint32 {
	hash := uint32(0x811c9dc5)
	var units [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			hash = (hash ^ uint32(unit)) * 0x01000193
		}
	}
	return hash
}

// spotOf returns where a range of the source is on the page, or nil if nothing shows it.
func spotOf(doc *document.Document, r document.Range) *spot {
	found, ok := doc.Locate(r)
	if !ok {
		return nil
	}
	convert := func(p document.Point) point {
		text := doc.ElementText(p.Element)
		converted := point{Element: p.Element, Offset16: jstext.Length(text[:min(p.Offset, len(text))])}
		if doc.Format() == document.HTML && !found.Whole {
			converted.Check = new(checksum(text))
		}
		return converted
	}
	return &spot{convert(found.From), convert(found.To), found.Whole}
}

var errStale = errors.New("the document has changed: pick the place again")

// rangeOf returns the source of a spot. If a script has changed the text that its offsets count in, they mean nothing
// here, and it is the element around them instead.
func rangeOf(doc *document.Document, at spot) (r document.Range, altered bool, err error) {
	var ends [2]document.Point
	for i, p := range []point{at.From, at.To} {
		text := doc.ElementText(p.Element)
		ends[i] = document.Point{Element: p.Element, Offset: jstext.Offset(text, p.Offset16)}
		altered = altered || p.Check != nil && *p.Check != checksum(text)
	}
	if !at.Whole && !altered {
		r, err = doc.SourceRange(ends[0], ends[1])
		return r, false, err
	}
	element, ok := doc.Element(at.From.Element)
	last, _ := doc.Element(at.To.Element)
	if !ok {
		return r, false, errStale
	}
	for element.Parent >= 0 && element.Range.End < last.Range.End {
		element, _ = doc.Element(element.Parent)
	}
	return element.Content, altered, nil
}

// elementAt returns the block that is at an offset or comes next, else the last one.
func elementAt(doc *document.Document, offset int) *int {
	offset = min(max(offset, 0), len(doc.Source()))
	for _, r := range []document.Range{{Start: offset, End: offset}, {Start: offset, End: len(doc.Source())}} {
		if block, ok := doc.BlockAt(r); ok {
			return &block.ID
		}
	}
	for back := 1; back <= offset; back *= 2 {
		if block, ok := doc.BlockAt(document.Range{Start: offset - back, End: offset - back}); ok {
			return &block.ID
		}
	}
	return nil
}

type elementRequest struct {
	Revision string
	Element  int
}

// line returns the source line of an element.
func (*Server) line(c call, r elementRequest) (any, error) {
	if shown, ok := c.surface.(documentSurface); ok {
		if doc, at, ok := shown.sourceOf(r.Revision, r.Element); ok {
			return map[string]int{"line": doc.Position(at.Start).Line}, nil
		}
	}
	return nil, errStale
}

type lineRequest struct {
	Revision string
	Line     int
}

// element returns the element of a change's page that shows a line of the file as it is now.
func (*Server) element(c call, r lineRequest) (any, error) {
	shown, inChange := c.surface.(*changeSurface)
	if !inChange {
		return nil, errStale
	}
	page, err := shown.pageAt(r.Revision)
	if err != nil {
		return nil, err
	}
	offset, err := page.docs[redline.New].Offset(document.Position{Line: r.Line, Column: 1})
	return map[string]*int{"element": page.elementAt(offset)}, err
}
