package document

import (
	"errors"
	"sort"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/internal/ipynb"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A Cell is the source of one cell of a notebook.
type Cell struct {
	Number int    // from 1
	ID     string // empty in a notebook older than format 4.5
	Source string
	Range  Range // of its JSON

	format Format
	text   ipynb.Text
}

// Parse reads the cell as a document of its own: Markdown, or plain text for code.
func (c Cell) Parse() (*Document, error) { return Parse(c.format, c.Source) }

// Cell returns a notebook's cell by its number.
func (d *Document) Cell(number int) (Cell, bool) {
	if number < 1 || number > len(d.cells) {
		return Cell{}, false
	}
	return d.cells[number-1], true
}

// CellAt returns the cell that an offset lies in, which may be in one of its outputs and so outside its Range.
func (d *Document) CellAt(offset int) (Cell, bool) {
	i := sort.Search(len(d.cells), func(i int) bool { return d.cells[i].Range.End > offset })
	if id := d.within(Range{offset, offset}, func(n *node) bool { return n.tag == tagCodeCell }); id >= 0 && i > 0 &&
		d.cells[i-1].Range.End > int(d.nodes[id].outer.start) {
		i-- // The file has this cell's outputs after its source.
	}
	return d.Cell(min(i+1, len(d.cells)))
}

// Holds reports whether a range of the file lies in the cell's source.
func (c Cell) Holds(r Range) bool { return c.Range.Start <= r.Start && r.End <= c.Range.End }

// Inside returns the part of Source that a range of the file is.
func (c Cell) Inside(r Range) Range { return Range{c.text.Offset(r.Start), c.text.Offset(r.End)} }

// InFile is the inverse of Inside.
func (c Cell) InFile(r Range) Range {
	start := c.text.Start(r.Start)
	return Range{start, max(start, c.text.End(r.End))}
}

// Line returns the line of Source, from 1, at an offset of the file. It is 0 for an offset in an output.
func (c Cell) Line(offset int) int {
	if c.Number == 0 || !c.Holds(Range{offset, offset}) {
		return 0
	}
	return 1 + strings.Count(c.Source[:c.text.Offset(offset)], "\n")
}

// Excerpt returns the source of a range as its author writes it: with "\n" for every line end and, in a notebook's
// cells, without the JSON around and within.
func (d *Document) Excerpt(r Range) string {
	var parts []string
	first, _ := d.CellAt(r.Start)
	for c, ok := d.Cell(first.Number); ok && c.Range.Start <= r.End; c, ok = d.Cell(c.Number + 1) {
		if inside := c.Inside(r); r.Start < c.Range.End {
			parts = append(parts, c.Source[inside.Start:inside.End])
		}
	}
	if parts == nil {
		return plaintext.WithLF(d.source[r.Start:r.End])
	}
	return plaintext.WithLF(strings.Join(parts, "\n"))
}

// Legible returns the source with blanks for all that is only there to store it: a notebook's JSON, its metadata and
// its pictures' data. Every offset stays. For other formats it is the source.
func (d *Document) Legible() string {
	if d.format == Notebook {
		return d.legible
	}
	return d.source
}

var errOutsideCell = errors.New("only the source of one cell can be edited: not an output, nor several cells at once")

// editCell has edit work on the cell that holds r, as a document of its own, and writes its edits as JSON.
func (d *Document) editCell(r Range, edit func(cell *Document, r Range) ([]Edit, error)) ([]Edit, error) {
	c, ok := d.CellAt(r.Start)
	if !ok || !c.Holds(r) {
		return nil, errOutsideCell
	}
	alone, err := c.Parse()
	if err != nil {
		return nil, err
	}
	edits, err := edit(alone, c.Inside(r))
	if err != nil {
		return nil, err
	}
	var inCell []ipynb.Edit
	for _, e := range mergeEdits(edits) {
		inCell = append(inCell, ipynb.Edit{Span: ipynb.Span(e.Range), Text: e.Text})
	}
	var written []Edit
	for _, e := range c.text.Write(d.source, inCell) {
		written = append(written, Edit{Range(e.Span), e.Text})
	}
	result, err := d.edited(written)
	if err != nil {
		return nil, err
	}
	if now, _ := result.Cell(c.Number); now.Source != Apply(c.Source, edits) {
		return nil, errMisreads
	}
	return written, nil
}
