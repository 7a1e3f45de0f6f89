package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// A notebook editor shows each cell as a text of its own, and never the file's JSON. So a plugin is told a thread's
// place in its cell, and may give a selection that way.

// A cellPlace is a range of a saved cell. Source lets a plugin find the cell after unsaved changes.
type cellPlace struct {
	Number int            `json:"number"`
	Source string         `json:"source"`
	Range  protocol.Range `json:"range"`
}

// cellPlaceOf returns nil outside a notebook. A thread on an output is at the end of its cell.
func cellPlaceOf(doc *document.Document, t *view.Thread) *cellPlace {
	r := place(t)
	c, ok := doc.CellAt(r.Start)
	if !ok {
		return nil
	}
	inside := c.Inside(r)
	if t.Placed() && !t.IsWhole() && !c.Holds(document.Range{Start: r.Start, End: r.Start}) {
		inside = document.Range{Start: len(c.Source), End: len(c.Source)}
	}
	return &cellPlace{c.Number, c.Source, newMapper(c.Source, 0, "\n").toProtocol(inside)}
}

// meantInCell is [meant] for a selection in a cell.
func meantInCell(doc *document.Document, number int, selection protocol.Range) (document.Range, error) {
	c, ok := doc.Cell(number)
	if !ok {
		return document.Range{}, fmt.Errorf("the saved file has no cell %d", number)
	}
	alone, err := c.Parse()
	if err != nil {
		return document.Range{}, err
	}
	r, err := meant(alone, newMapper(c.Source, 0, "\n").fromProtocol(selection))
	return c.InFile(r), err
}
