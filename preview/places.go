package preview

import (
	"errors"
	"unicode/utf16"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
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

// A where is a draft's target. The picker gives the first two fields. The anchor then follows it through edits, and
// through a restart of the server, since the page holds it.
type where struct {
	Revision string         `json:"revision"`
	Spot     *spot          `json:"spot,omitempty"`
	Anchor   *anchor.Anchor `json:"anchor,omitempty"`
	State    anchor.State   `json:"state,omitempty"`
	Line     int            `json:"line,omitempty"`
	Altered  bool           `json:"altered,omitempty"`
	// Old says that it is on the old side of a change, and InSource that the page shows a document as its source.
	Old      bool `json:"old,omitempty"`
	InSource bool `json:"inSource,omitempty"`
	startingText
	App *appWhere `json:"app,omitempty"` // in place of all that, in a running app
}

// targetOf returns the text that a draft was written on, in whichever revision that was.
func (s *Server) targetOf(file string, at where) (view.Target, error) {
	if at.Anchor == nil {
		return view.Target{}, errStale
	}
	if doc, ok := s.workspace.Text.Revision(file, at.Anchor.Revision); ok {
		return view.Target{File: file, Doc: doc, Range: document.Range{Start: at.Anchor.Start, End: at.Anchor.End}}, nil
	}
	v, err := s.workspace.View(file)
	if err != nil {
		return view.Target{}, err
	}
	resolver := s.resolver(file)
	if found := resolver.Resolve(v.Doc, []anchor.Anchor{*at.Anchor})[0]; found.State == anchor.Exact && resolver.CanEdit(v.Doc, *at.Anchor, "", false, nil) {
		return view.Target{File: file, Doc: v.Doc, Range: found.Range}, nil
	}
	return view.Target{}, errStale
}

func (s *Server) resolver(file string) *anchor.Resolver {
	return anchor.NewResolver(func(revision string) *document.Document {
		doc, _ := s.workspace.Text.Revision(file, revision)
		return doc
	})
}

// locate brings a draft's target up to the current revision.
func locate(c call, r struct{ Where where }) (any, error) { return c.surface.locate(c.ctx, r.Where) }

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
