package anchor

import "github.com/sidenote-lsp/sidenote/anchor/document"

// InCell is a place in the source of a notebook's cell. While that source is the same, the place is certain, whatever
// has become of the outputs, the order of the cells and the JSON around them.
type InCell struct {
	// ID is the cell's own, if it has one. Key is the start of the [document.Revision] of its source.
	ID  string `json:"id,omitempty"`
	Key string `json:"key"`
	// Alone says that no other cell had the same source.
	Alone bool `json:"alone,omitempty"`
	// Range is in the cell's source.
	document.Range
}

// A cellIndex is a notebook's cells by their keys.
type cellIndex map[string][]document.Cell

func cellKey(c document.Cell) string { return document.Revision(c.Source)[:16] }

func indexCells(d *document.Document) cellIndex {
	index := cellIndex{}
	for c, ok := d.Cell(1); ok; c, ok = d.Cell(c.Number + 1) {
		index[cellKey(c)] = append(index[cellKey(c)], c)
	}
	return index
}

func (index cellIndex) describe(d *document.Document, r document.Range) *InCell {
	c, ok := d.CellAt(r.Start)
	if !ok || !c.Holds(r) {
		return nil
	}
	return &InCell{c.ID, cellKey(c), len(index[cellKey(c)]) == 1, c.Inside(r)}
}

// find returns the place if its cell has not changed. Another id means another cell, unless the old id is gone and
// nothing else has that source: some tools make new ids at every save.
func (index cellIndex) find(d *document.Document, at *InCell) (document.Range, bool) {
	var same []document.Cell
	for _, c := range index[at.Key] {
		if c.ID == at.ID && (at.ID != "" || at.Alone) {
			same = append(same, c)
		}
	}
	if len(same) == 0 && at.Alone && !hasCell(d, at.ID) {
		same = index[at.Key]
	}
	if len(same) != 1 || at.Start > at.End || runeStart(same[0].Source, at.Start) != at.Start || runeStart(same[0].Source, at.End) != at.End {
		return document.Range{}, false
	}
	return same[0].InFile(at.Range), true
}

func hasCell(d *document.Document, id string) bool {
	for c, ok := d.Cell(1); ok && id != ""; c, ok = d.Cell(c.Number + 1) {
		if c.ID == id {
			return true
		}
	}
	return false
}

// inSameCell places an anchor whose cell has not changed.
func (s *session) inSameCell(a *Anchor) (document.Range, bool) {
	if a.Cell == nil {
		return document.Range{}, false
	}
	return s.cacheOf(s.d).cells.find(s.d, a.Cell)
}
