package preview

import (
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// A sheet is what a page shows, with its elements numbered: one text of a file, or a [comparison] of two.
type sheet interface {
	revision() string
	// spotOf returns where a range of the file's source is on the page, or nil.
	spotOf(r document.Range) *spot
	// elementAt returns the block that is at an offset of the source or near it, or nil.
	elementAt(offset int) *int
	// oldSpot returns where the page shows the text of a thread on the old side of a change, or nil.
	oldSpot(v *view.View, t *view.Thread) *spot
}

type textSheet struct{ doc *document.Document }

func (s textSheet) revision() string                     { return s.doc.Revision() }
func (s textSheet) spotOf(r document.Range) *spot        { return spotOf(s.doc, r) }
func (s textSheet) elementAt(offset int) *int            { return elementAt(s.doc, offset) }
func (textSheet) oldSpot(*view.View, *view.Thread) *spot { return nil }
