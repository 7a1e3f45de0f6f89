package document

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"
)

// Point is a place on the page: Offset bytes into ElementText(Element).
type Point struct{ Element, Offset int }

func (d *Document) textOffset(p Point) (int, error) {
	if p.Element < 0 || p.Element >= len(d.nodes) {
		return 0, fmt.Errorf("the document has no element %d", p.Element)
	}
	text := d.ElementText(p.Element)
	if p.Offset < 0 || p.Offset > len(text) || p.Offset < len(text) && !utf8.RuneStart(text[p.Offset]) {
		return 0, fmt.Errorf("offset %d is not between two characters of element %d", p.Offset, p.Element)
	}
	return int(d.nodes[p.Element].text.start) + p.Offset, nil
}

// SourceRange returns the source of a selection, which may cross blocks and run
// either way. Equal points give an empty range.
func (d *Document) SourceRange(from, to Point) (Range, error) {
	start, err := d.textOffset(from)
	if err != nil {
		return Range{}, err
	}
	end, err := d.textOffset(to)
	if err != nil {
		return Range{}, err
	}
	if start == end {
		at := d.caret(from.Element, start)
		return Range{at, at}, nil
	}
	r, ok := d.sourceOf(min(start, end), max(start, end))
	if !ok {
		return Range{}, errors.New("the selected text is not in the source")
	}
	return r, nil
}

// caret maps a text offset to the source, staying inside an element.
func (d *Document) caret(id, offset int) int {
	n := &d.nodes[id]
	i := d.firstRunAfterText(offset)
	hasNext := i < len(d.runs) && d.runs[i].text.start < n.text.end
	hasLast := i > 0 && d.runs[i-1].text.end > n.text.start
	switch {
	case hasNext && (int(d.runs[i].text.start) <= offset || !hasLast):
		return d.runs[i].sourceAt(offset, false)
	case hasLast:
		return int(d.runs[i-1].source.end)
	}
	return int(n.content.start)
}

// Spot is where a source range shows on the page.
type Spot struct {
	From, To Point
	// Whole says that the range stands for the element From.Element: it is its
	// Content or its Range, or holds only its markup, like a link's address.
	Whole bool
}

// Locate is the inverse of SourceRange. An empty range gives From == To. It
// reports false for source that has no place on the page.
func (d *Document) Locate(r Range) (Spot, bool) {
	if d.Check(r) != nil {
		return Spot{}, false
	}
	if id := d.picked(r); id >= 0 {
		return d.wholeSpot(id), true
	}
	if r.Start == r.End {
		p, ok := d.locatePoint(r.Start)
		return Spot{From: p, To: p}, ok
	}
	var first, last *run
	for run := range d.runsIn(r) {
		if first == nil {
			first = run
		}
		// A footnote written in the middle of the range shows somewhere else.
		if (int(run.node) < d.bodyEnd) == (int(first.node) < d.bodyEnd) && (last == nil || run.text.start > last.text.start) {
			last = run
		}
	}
	if first == nil {
		id := d.onPage(d.innermost(d.trim(r)))
		if id < 0 {
			return Spot{}, false
		}
		return d.wholeSpot(id), true
	}
	from, fromOK := d.pointIn(int(first.node), first.textAt(r.Start, false))
	to, toOK := d.pointIn(int(last.node), last.textAt(r.End, true))
	return Spot{From: from, To: to}, fromOK && toOK
}

func (d *Document) wholeSpot(id int) Spot {
	n := &d.nodes[id]
	spot := Spot{From: Point{id, 0}, To: Point{id, len(d.ElementText(id))}, Whole: true}
	if !n.written && n.tag != tagLine || n.content == n.outer || len(d.notes) > 0 && id < d.bodyEnd && d.holdsNote(n) {
		return spot
	}
	// Its text may start and end with white space that its Content leaves out.
	first := d.firstRunAfter(int(n.content.start))
	last := sort.Search(len(d.runs), func(i int) bool { return d.runInSourceOrder(i).source.start >= n.content.end }) - 1
	if first <= last {
		spot.From.Offset = d.runInSourceOrder(first).textAt(int(n.content.start), false) - int(n.text.start)
		spot.To.Offset = d.runInSourceOrder(last).textAt(int(n.content.end), true) - int(n.text.start)
	}
	return spot
}

func (d *Document) holdsNote(n *node) bool {
	return slices.ContainsFunc(d.notes, func(note int32) bool { return n.outer.holds(d.nodes[note].outer.toRange()) })
}

// picked returns the innermost element whose Content is r, else whose Range is r, or -1.
func (d *Document) picked(r Range) int {
	byRange := -1
	for id := d.innermost(r); id >= 0; id = d.enclosing(id) {
		n := &d.nodes[id]
		if d.onPage(id) != id || n.tag == tagCode && n.parent >= 0 && d.nodes[n.parent].name == "pre" && n.content == d.nodes[n.parent].content {
			continue
		}
		if n.content.toRange() == r && (r.Start < r.End || n.kind == "tableCell") {
			return id
		}
		if n.outer.toRange() == r && r.Start < r.End && byRange < 0 && n.tag != tagLine {
			byRange = id
		}
	}
	return byRange
}

// onPage returns the nearest node, from id outwards, that has its number in the DOM.
func (d *Document) onPage(id int) int {
	for id >= 0 && d.format == HTML && d.nodes[id].implied {
		id = int(d.nodes[id].parent)
	}
	return id
}

func (d *Document) pointIn(id, offset int) (Point, bool) {
	if id = d.onPage(id); id < 0 {
		return Point{}, false
	}
	return Point{id, offset - int(d.nodes[id].text.start)}, true
}

// locatePoint prefers text in the same block, before the offset or after it.
func (d *Document) locatePoint(offset int) (Point, bool) {
	home := d.blockOf(d.innermost(Range{offset, offset}))
	next := d.firstRunAfter(offset)
	var best *run
	for _, i := range [...]int{next, next - 1} {
		if i < 0 || i >= len(d.runs) {
			continue
		}
		run := d.runInSourceOrder(i)
		if d.blockOf(int(run.node)) == home {
			return d.pointIn(int(run.node), run.textAt(offset, false))
		}
		if best == nil {
			best = run
		}
	}
	if home >= 0 && d.ElementText(home) == "" {
		return d.pointIn(home, int(d.nodes[home].text.start))
	}
	if best == nil {
		return Point{}, false
	}
	return d.pointIn(int(best.node), best.textAt(offset, false))
}
