package document

import (
	"golang.org/x/text/unicode/bidi"
)

// A direction is the way that a block's lines run: the value of its dir attribute.
type direction string

const (
	leftToRight direction = "ltr"
	rightToLeft direction = "rtl"
	// authored is for all inside an element with a dir of its own, where the document's author has decided.
	authored direction = ""
)

// directionOf returns the direction of an element inside one that runs in the direction around.
//
// A block goes by its first letter, as with dir="auto". That attribute itself would not do: it passes over the children
// that have it too, so a list of Hebrew items would keep its bullets on the left.
func (d *Document) directionOf(id int, around direction) direction {
	n := &d.nodes[id]
	switch {
	case around == authored || d.Attribute(id, "dir") != "":
		return authored
	case n.name == "pre" || n.kind == "math":
		return leftToRight
	case !n.has(block) || n.tag == tagAlertTitle || n.has(tablePart) && n.has(holdsRows):
		return around
	}
	at := n.text.start
	for child := int32(id) + 1; child < n.after; child++ {
		c := &d.nodes[child]
		if found, ok := firstLetter(d.text[at:c.text.start]); ok {
			return found
		}
		if at = c.text.start; isNotProse(c) {
			at, child = c.text.end, c.after-1
		}
	}
	if found, ok := firstLetter(d.text[at:n.text.end]); ok {
		return found
	}
	return around
}

// isNotProse names what is in Latin letters whatever the language around it.
func isNotProse(n *node) bool {
	return n.tag == tagCode || n.tag == tagAlertTitle || n.tag == tagUnpublished || n.has(fixed) || n.kind == "math"
}

func firstLetter(text string) (direction, bool) {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return leftToRight, true
		case bidi.R, bidi.AL:
			return rightToLeft, true
		}
	}
	return authored, false
}
