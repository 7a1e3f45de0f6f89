package document

import (
	"slices"
	"sort"
	"strings"
)

// A mark is a place in all of a document's tables, or the distance between two such places.
type mark struct{ source, text, node, attribute, run int32 }

func (m mark) minus(n mark) mark {
	return mark{m.source - n.source, m.text - n.text, m.node - n.node, m.attribute - n.attribute, m.run - n.run}
}

func (d *Document) markAt(s seam) mark {
	m := mark{s.at, int32(len(d.text)), s.node, int32(len(d.attributes)), int32(len(d.runs))}
	if int(s.node) < len(d.nodes) {
		m.text, m.attribute = d.nodes[s.node].text.start, d.nodes[s.node].attributes
		m.run = int32(sort.Search(len(d.runs), func(i int) bool { return d.runs[i].node >= s.node }))
	}
	return m
}

// splice fills an empty document with old's tables, in which the stretch between two of its seams gives way to that between
// two seams of part.
func (d *Document) splice(old, part *Document, replaced, with [2]int) {
	from, to := old.markAt(old.seams[replaced[0]]), old.markAt(old.seams[replaced[1]])
	first, stop := part.markAt(part.seams[with[0]]), part.markAt(part.seams[with[1]])
	end := old.markAt(seam{int32(len(old.source)), int32(len(old.nodes))})
	growth := stop.minus(first).minus(to.minus(from))
	inward := from.minus(first)

	var text strings.Builder
	text.Grow(int(end.text + growth.text))
	d.nodes, d.runs = make([]node, 0, end.node+growth.node), make([]run, 0, end.run+growth.run)
	d.attributes, d.headings = make([]attribute, 0, end.attribute+growth.attribute), make([]int32, 0, len(old.headings))
	d.seams = make([]seam, 0, len(old.seams)+with[1]-with[0])
	for _, piece := range [...]struct {
		of           *Document
		from, to, by mark
		seams        []seam
	}{
		{old, mark{}, from, mark{}, old.seams[:replaced[0]]},
		{part, first, stop, inward, part.seams[with[0]:with[1]]},
		{old, to, end, growth, old.seams[replaced[1]:]},
	} {
		text.WriteString(piece.of.text[piece.from.text:piece.to.text])
		d.appendMoved(piece.of, piece.from, piece.to, piece.by)
		for _, s := range piece.seams {
			d.seams = append(d.seams, seam{s.at + piece.by.source, s.node + piece.by.node})
		}
	}
	d.text, d.bodyEnd = text.String(), old.bodyEnd+int(growth.node)
	for _, id := range old.notes {
		d.notes = append(d.notes, id+growth.node)
	}
	d.keepNotesBefore(from.source, growth)
	d.sortRuns()

	d.definitions, d.cost = old.definitions, old.cost.plus(part.cost)
	d.endTags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.endTags, part.endTags))))
}

func (s span) moved(by int32) span { return span{s.start + by, s.end + by} }

// appendMoved copies a stretch of another document's tables, and moves all that it points to.
func (d *Document) appendMoved(of *Document, from, to, by mark) {
	d.attributes = append(d.attributes, of.attributes[from.attribute:to.attribute]...)
	d.nodes, d.runs = append(d.nodes, of.nodes[from.node:to.node]...), append(d.runs, of.runs[from.run:to.run]...)
	first, _ := slices.BinarySearch(of.headings, from.node)
	for _, id := range of.headings[first:] {
		if id < to.node {
			d.headings = append(d.headings, id+by.node)
		}
	}
	if by == (mark{}) {
		return
	}
	for i := from.node + by.node; i < to.node+by.node; i++ {
		n := &d.nodes[i]
		if n.parent >= 0 {
			n.parent += by.node
		}
		n.after, n.attributes = n.after+by.node, n.attributes+by.attribute
		n.outer, n.content, n.text = n.outer.moved(by.source), n.content.moved(by.source), n.text.moved(by.text)
	}
	for i := from.run + by.run; i < to.run+by.run; i++ {
		r := &d.runs[i]
		r.source, r.text, r.node = r.source.moved(by.source), r.text.moved(by.text), r.node+by.node
	}
}

// keepNotesBefore moves back the footnotes that are written before an offset. They render last, so they were moved with
// all that follows it.
func (d *Document) keepNotesBefore(offset int32, growth mark) {
	back := func(s *span) {
		for _, at := range [...]*int32{&s.start, &s.end} {
			if *at-growth.source <= offset {
				*at -= growth.source
			}
		}
	}
	for id := d.bodyEnd; id < len(d.nodes); id++ {
		back(&d.nodes[id].outer)
		back(&d.nodes[id].content)
	}
	for i := len(d.runs) - 1; i >= 0 && int(d.runs[i].node) >= d.bodyEnd; i-- {
		back(&d.runs[i].source)
	}
}
