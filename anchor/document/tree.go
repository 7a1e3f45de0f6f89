package document

import "sort"

// Ways through the table of elements. Each takes and returns ids, with -1 for none.

// lastStarted returns the last node that starts at or before offset, or -1.
func (d *Document) lastStarted(offset int) int {
	first, end := 0, d.bodyEnd
	note := sort.Search(len(d.notes), func(i int) bool { return int(d.nodes[d.notes[i]].outer.start) > offset }) - 1
	if note >= 0 && offset <= int(d.nodes[d.notes[note]].outer.end) {
		first, end = int(d.notes[note]), int(d.nodes[d.notes[note]].after)
	}
	return first + sort.Search(end-first, func(i int) bool { return int(d.nodes[first+i].outer.start) > offset }) - 1
}

// enclosing returns the parent of a node in the source, where a footnote has none.
func (d *Document) enclosing(id int) int {
	if d.nodes[id].tag == tagFootnote {
		return -1
	}
	return int(d.nodes[id].parent)
}

// innermost returns the deepest node that holds r, or -1.
func (d *Document) innermost(r Range) int {
	id := d.lastStarted(r.Start)
	for id >= 0 && !d.nodes[id].outer.holds(r) {
		id = d.enclosing(id)
	}
	return id
}

// blockOf returns the node itself if it is a block, else the block around it, or -1.
func (d *Document) blockOf(id int) int {
	for id >= 0 && !d.nodes[id].has(block) {
		id = int(d.nodes[id].parent)
	}
	return id
}

// within returns the innermost node around r that passes a test, or -1.
func (d *Document) within(r Range, test func(*node) bool) int {
	id := d.innermost(r)
	for id >= 0 && !test(&d.nodes[id]) {
		id = d.enclosing(id)
	}
	return id
}

func (d *Document) depth(id int) (depth int) {
	for ; id >= 0; id = int(d.nodes[id].parent) {
		depth++
	}
	return depth
}

func (d *Document) nextSibling(id int) int {
	if next := int(d.nodes[id].after); next < len(d.nodes) && d.nodes[next].parent == d.nodes[id].parent {
		return next
	}
	return -1
}

func (d *Document) previousSibling(id int) int {
	previous, parent := id-1, int(d.nodes[id].parent)
	for previous > parent && int(d.nodes[previous].parent) != parent {
		previous = int(d.nodes[previous].parent)
	}
	if previous == parent {
		return -1
	}
	return previous
}
