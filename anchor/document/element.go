package document

import (
	"fmt"
	"strings"
)

// Element is one element of the rendered page.
type Element struct {
	ID, Parent int    // in page order from 0; Parent is -1 at the top
	Tag        string // "p", "td", "strong", ...
	Kind       string // paragraph, heading, listItem, tableCell, code, image, rule, frontMatter, ...
	Block      bool
	Implied    bool  // the source has no tag for it, like a <tbody> that was left out
	Range      Range // with its markers
	// Content is what picking it covers: no marker or padding. For a list, a
	// table, a row, a quote and an element with nothing in it, that is Range.
	Content Range
}

// span is a Range at half the size, for the tables.
type span struct{ start, end int32 }

func (s span) toRange() Range     { return Range{int(s.start), int(s.end)} }
func (s span) holds(r Range) bool { return int(s.start) <= r.Start && r.End <= int(s.end) }
func (s span) of(text string) string {
	return text[s.start:s.end]
}

type node struct {
	*tag
	parent     int32
	after      int32 // the first node that is not inside this one
	attributes int32 // index of its first; the next node's first ends them
	outer      span
	content    span
	text       span // in Document.text
	implied    bool
	written    bool // comes from an HTML tag, so its attributes are the author's
}

type attribute struct{ name, value string }

// Element returns the element with an id. Ids have no gaps.
func (d *Document) Element(id int) (Element, bool) {
	if id < 0 || id >= len(d.nodes) {
		return Element{}, false
	}
	n := &d.nodes[id]
	return Element{
		ID: id, Parent: int(n.parent), Tag: n.name, Kind: n.kind, Block: n.has(block), Implied: n.implied,
		Range: n.outer.toRange(), Content: n.content.toRange(),
	}, true
}

// ElementText returns what the DOM gives as the element's textContent.
func (d *Document) ElementText(id int) string {
	if id < 0 || id >= len(d.nodes) {
		return ""
	}
	return d.nodes[id].text.of(d.text)
}

// Attribute returns an attribute as the source gives it, before sanitising, or
// "". A fenced block and its <code> also have a "language".
func (d *Document) Attribute(id int, name string) string {
	if id < 0 || id >= len(d.nodes) {
		return ""
	}
	for _, a := range d.attributesOf(id) {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

func (d *Document) attributesOf(id int) []attribute {
	if id+1 < len(d.nodes) {
		return d.attributes[d.nodes[id].attributes:d.nodes[id+1].attributes]
	}
	return d.attributes[d.nodes[id].attributes:]
}

// BlockAt returns the innermost block that holds all of r, else the block in
// which r starts. In plain text a block is a line.
func (d *Document) BlockAt(r Range) (Element, bool) {
	id := d.blockOf(d.innermost(r))
	if id < 0 || d.format == Plain {
		rest := d.source[min(max(r.Start, 0), len(d.source)):]
		start := r.Start + min(len(rest)-len(strings.TrimLeft(rest, blanks)), max(r.End-r.Start, 0))
		id = d.blockOf(d.innermost(Range{start, start}))
	}
	return d.Element(id)
}

// LineRange returns the Content of the innermost block that starts on a line or
// covers it. For a table row that is the row. For source that renders as
// nothing, such as a link definition, it is the line.
func (d *Document) LineRange(line int) (Range, error) {
	r, err := d.line(line)
	if err != nil {
		return Range{}, err
	}
	r = d.trim(r)
	id := d.blockOf(d.lastStarted(max(r.Start, r.End-1)))
	for id >= 0 && int(d.nodes[id].outer.end) <= r.Start {
		id = d.blockOf(d.enclosing(id))
	}
	// Of several blocks side by side on the line, take the one around them all.
	for id >= 0 && d.followsOnLine(id, r.Start) {
		id = d.blockOf(int(d.nodes[id].parent))
	}
	switch {
	case id >= 0:
		return d.nodes[id].content.toRange(), nil
	case r.Start == r.End:
		return Range{}, fmt.Errorf("line %d is blank", line)
	}
	return r, nil
}

// followsOnLine reports whether another block ends between lineStart and a node.
func (d *Document) followsOnLine(id, lineStart int) bool {
	if d.nodes[id].tag == tagFootnote {
		return false
	}
	for before := id - 1; before > int(d.nodes[id].parent); before = int(d.nodes[before].parent) {
		if n := &d.nodes[before]; n.has(block) && int(n.outer.end) > lineStart && n.outer.end > n.outer.start {
			return true
		}
	}
	return false
}

// TextSpan returns where an element's text lies in the rendered text of the whole document, in bytes.
func (d *Document) TextSpan(id int) Range {
	if id < 0 || id >= len(d.nodes) {
		return Range{}
	}
	return d.nodes[id].text.toRange()
}
