package document

import (
	"bytes"
	"slices"
	"strings"
)

// An Amendment turns the HTML of one chunk into that of another by replacing a part of one element, such as one item of a
// long list. Its numbers are those of the old chunk's elements.
type Amendment struct {
	// All that stands in Parent between its children After and Before goes. Either is -1 for that end of Parent.
	Parent, After, Before int
	// Next is the first number after what goes. From there on, numbers grow by as much as the chunk's Count does.
	Next int
	// With is what takes its place. Only its HTML is of use.
	With Chunk
}

// A cutout is a stretch of an element's content: some of its children, and the text around them.
type cutout struct {
	first, stop int32 // children
	text        span
	around      direction
}

// minAmended is the size of source below which an element is simply replaced.
const minAmended = 2 << 10

// Amend returns the way to make c from old. It reports false if replacing old whole is as good.
func (c Chunk) Amend(old Chunk) (a Amendment, ok bool) {
	d, was := c.document, old.document
	if d == nil || was == nil || d.format == HTML || d.format == Plain || was.format != d.format {
		return a, false
	}
	around := leftToRight
	for id, oldID := c.First, old.First; d.canAmend(id, was, oldID, around); {
		around = d.directionOf(id, around)
		children, oldChildren := d.childrenOf(id), was.childrenOf(oldID)
		head, tail := d.sameChildren(children, was, oldChildren)
		a, ok = Amendment{Parent: oldID - old.First, After: -1, Before: -1, Next: int(was.nodes[oldID].after) - old.First, With: c}, true
		cut := &cutout{first: int32(id) + 1, stop: d.nodes[id].after, text: d.nodes[id].text, around: around}
		if head > 0 {
			kept := &d.nodes[children[head-1]]
			a.After, cut.first, cut.text.start = oldChildren[head-1]-old.First, kept.after, kept.text.end
		}
		if tail > 0 {
			kept := children[len(children)-tail]
			a.Before, cut.stop, cut.text.end = oldChildren[len(oldChildren)-tail]-old.First, int32(kept), d.nodes[kept].text.start
			a.Next = a.Before
		}
		if a.With.cutout = cut; len(children) != head+tail+1 || len(oldChildren) != len(children) {
			break
		}
		if id, oldID = children[head], oldChildren[head]; d.textBefore(id) != was.textBefore(oldID) || d.textAfter(id) != was.textAfter(oldID) {
			break
		}
	}
	return a, ok
}

// canAmend reports whether two elements are large, hold blocks, and have the same start tag.
func (d *Document) canAmend(id int, was *Document, oldID int, around direction) bool {
	n, old := &d.nodes[id], &was.nodes[oldID]
	return n.outer.end-n.outer.start >= minAmended && n.tag == old.tag && n.written == old.written && n.kind != "math" &&
		slices.Contains(strings.Fields("ul ol li dl dd table thead tbody blockquote div details section"), n.name) &&
		slices.Equal(d.attributesOf(id), was.attributesOf(oldID)) && d.directionOf(id, around) == was.directionOf(oldID, around)
}

func (d *Document) childrenOf(id int) (children []int) {
	for child := int32(id) + 1; child < d.nodes[id].after; child = d.nodes[child].after {
		children = append(children, int(child))
	}
	return children
}

// sameChildren counts the children at each end of two elements that have the same HTML, and the same text on their outer side.
func (d *Document) sameChildren(children []int, was *Document, old []int) (head, tail int) {
	var facts, oldFacts []byte
	same := func(id, oldID int) bool {
		facts, oldFacts = d.appendFacts(facts[:0], id), was.appendFacts(oldFacts[:0], oldID)
		return bytes.Equal(facts, oldFacts)
	}
	shorter := min(len(children), len(old))
	for head < shorter && same(children[head], old[head]) && d.textBefore(children[head]) == was.textBefore(old[head]) {
		head++
	}
	for ; head+tail < shorter; tail++ {
		if id, oldID := children[len(children)-1-tail], old[len(old)-1-tail]; !same(id, oldID) || d.textAfter(id) != was.textAfter(oldID) {
			break
		}
	}
	return head, tail
}

// textBefore and textAfter return the text between an element that has a parent and its nearest sibling, or that parent's edge.
func (d *Document) textBefore(id int) string {
	from := d.nodes[d.nodes[id].parent].text.start
	if previous := d.previousSibling(id); previous >= 0 {
		from = d.nodes[previous].text.end
	}
	return d.text[from:d.nodes[id].text.start]
}

func (d *Document) textAfter(id int) string {
	to := d.nodes[d.nodes[id].parent].text.end
	if next := d.nextSibling(id); next >= 0 {
		to = d.nodes[next].text.start
	}
	return d.text[d.nodes[id].text.end:to]
}
