package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Cells of one row often read the same, so words cannot tell which is which
// once columns come, go or swap. Their headers can.

// firstCell finds the first cell in the source of a Markdown or an HTML row.
var firstCell = lazy.Regexp(`(?is)^(?:[^|]*?<t[dh][^>]*>(.*?)</?t[dh]|[>\s]*\|?([^|]*)\|)`)

// rowName returns the first cell of a row, or the second if the first is its number.
func rowName(source string) string {
	source = unnumbered(source)
	if match := firstCell().FindStringSubmatch(source); match != nil {
		return plaintext.OneLine(match[1] + match[2])
	}
	return ""
}

// namesRow reports whether unit j is a row whose first cell, unlike its neighbours', is that of old.
func (l *layout) namesRow(old string, j int) bool {
	named := func(j int) bool {
		return j >= 0 && j < len(l.units) && l.units[j].kind == row && rowName(l.text(j)) == rowName(old)
	}
	return named(j) && rowName(old) != "" && !named(j-1) && !named(j+1)
}

// cellsOf returns the cells of a row, or else the element itself.
func cellsOf(d *document.Document, id int) []int {
	if e, _ := d.Element(id); e.Kind != "tableRow" {
		return []int{id}
	}
	var cells []int
	for inner := id + 1; ; inner++ {
		e, ok := d.Element(inner)
		if !ok || e.Parent < id {
			return cells
		}
		if e.Parent == id {
			cells = append(cells, inner)
		}
	}
}

func enclosing(d *document.Document, e document.Element, kind string) (document.Element, bool) {
	ok := true
	for ok && e.Kind != kind {
		e, ok = d.Element(e.Parent)
	}
	return e, ok
}

// rowAt returns the body row at r, its cells and their headers, if there is one header for each.
func rowAt(d *document.Document, r document.Range) (row document.Element, cells []document.Element, headers []string) {
	block, ok := d.BlockAt(r)
	if !ok {
		return row, nil, nil
	}
	if row, ok = enclosing(d, block, "tableRow"); !ok {
		return row, nil, nil
	}
	first, _ := enclosing(d, row, "table")
	for ok && first.Kind != "tableRow" {
		first, ok = d.Element(first.ID + 1)
	}
	if first.ID == row.ID {
		return row, nil, nil
	}
	for _, id := range cellsOf(d, first.ID) {
		if header, _ := d.Element(id); header.Tag == "th" {
			headers = append(headers, firstRunes(plaintext.OneLine(d.ElementText(id)), contextLength))
		}
	}
	for _, id := range cellsOf(d, row.ID) {
		cell, _ := d.Element(id)
		cells = append(cells, cell)
	}
	if len(cells) != len(headers) {
		return row, nil, nil
	}
	return row, cells, headers
}

// onlyIndex returns where a header stands, or -1 unless it stands there alone.
func onlyIndex(headers []string, header string) int {
	i := slices.Index(headers, header)
	if i >= 0 && slices.Contains(headers[i+1:], header) {
		return -1
	}
	return i
}

func columnOf(d *document.Document, r document.Range) (header string, columns int) {
	_, cells, headers := rowAt(d, r)
	for i, cell := range cells {
		if holds(cell.Range, r) && headers[i] != "" && onlyIndex(headers, headers[i]) == i {
			return strings.Clone(headers[i]), len(cells)
		}
	}
	return "", 0
}

// keepToColumn corrects an outcome in the right row by the anchor's column.
func keepToColumn(d *document.Document, a *Anchor, o outcome) outcome {
	at := o.at
	if !o.found {
		at = document.Range{Start: o.near, End: o.near}
	}
	if a.Column == "" || !o.found && !o.inUnit {
		return o
	}
	row, cells, headers := rowAt(d, at)
	i := onlyIndex(headers, a.Column)
	switch {
	case cells == nil || i < 0 && len(cells) >= a.Columns: // renamed, if anything
		return o
	case i < 0:
		return outcome{near: row.Range.Start}
	case o.found && holds(cells[i].Range, o.at):
		return o
	case a.Whole && a.BlockType == "tableCell":
		return outcome{found: true, at: cells[i].Content, edited: true}
	case !o.found:
		return o
	}
	source := d.Legible()[cells[i].Content.Start:cells[i].Content.End]
	if text := d.Legible()[o.at.Start:o.at.End]; text != "" && strings.Count(source, text) == 1 {
		start := cells[i].Content.Start + strings.Index(source, text)
		return placed(document.Range{Start: start, End: start + len(text)})
	}
	return outcome{near: cells[i].Content.Start}
}
