package redline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A node is a piece of the page: an element, a text, or with neither a tag nor a text only its kids.
type node struct {
	tag        string
	attributes []string
	kids       []*node
	elements   [2]*document.Element // what it stands for on each side
	kind       Kind
	blocks     []*Block
	mark       string // "ins", "del" or "span", if it is our own mark on some words

	text []byte
	from [2]*source // where a text is on each side
}

// A source is a place in a revision's rendered text, and the element that it is in.
type source struct{ element, offset int }

func (n *node) add(kid *node) *node {
	n.kids = append(n.kids, kid)
	return kid
}

// addText joins a text to the one before it, if it follows on from that in its revision.
func (n *node) addText(text string, side Side, from source) {
	if last := len(n.kids) - 1; last >= 0 {
		if t := n.kids[last]; t.from[side] != nil && *t.from[side] == (source{from.element, from.offset - len(t.text)}) {
			t.text = append(t.text, text...)
			return
		}
	}
	n.add(&node{text: []byte(text)}).from[side] = &from
}

func markNode(tag string) *node {
	return &node{tag: tag, mark: tag, attributes: []string{`class="diff"`}}
}

func remarkNode(text string) *node {
	return &node{tag: "small", attributes: []string{`class="was"`}, kids: []*node{{text: []byte(text)}}}
}

// label puts a remark at the start of the first element in a block that can hold text.
func (n *node) label(text string) {
	for len(n.kids) > 0 && (slices.Contains([]string{"", "ul", "ol", "dl", "table", "thead", "tbody", "tfoot", "tr", "details"}, n.tag)) && n.kids[0].text == nil {
		n = n.kids[0]
	}
	// A formula's text is its source.
	if e := cmp.Or(n.elements[New], n.elements[Old], &document.Element{}); n.tag != "" && !isVoid(n.tag) && e.Kind != "math" {
		remark := remarkNode(text)
		remark.attributes[0] = `class="was label"`
		n.kids = slices.Insert(n.kids, 0, remark)
	}
}

// unfold opens a tab or a folded box, which would hide a change.
func (n *node) unfold() {
	if n.tag == "details" && !slices.Contains(n.attributes, `open=""`) {
		n.attributes = append(slices.Clip(n.attributes), `open=""`)
	}
}

func isVoid(tag string) bool {
	return slices.Contains([]string{"br", "col", "hr", "img", "input", "source", "wbr"}, tag)
}

// shellOf returns an element without what is in it. An old one has no id, so that links lead to the new text.
func shellOf(p *part) *node {
	n := &node{tag: p.Tag, attributes: p.attributes}
	if !p.isRun {
		n.elements[p.side] = &p.Element
	}
	if p.side == Old {
		n.attributes = slices.DeleteFunc(slices.Clone(p.attributes), func(a string) bool { return strings.HasPrefix(a, "id=") || strings.HasPrefix(a, "name=") })
	}
	return n
}

func copyOf(p *part) *node { return markedCopy(p, "") }

// markedCopy returns a part as it is, with its text inside marks such as "ins" if one is given.
func markedCopy(p *part, mark string) *node {
	if p.isText() {
		n := &node{}
		n.addText(p.text, p.side, source{p.holder.ID, p.start})
		if mark != "" {
			n.tag, n.attributes = mark, markNode(mark).attributes
		}
		return n
	}
	n := shellOf(p)
	if mark != "" {
		n.unfold()
	}
	for _, kid := range p.kids {
		n.add(markedCopy(kid, mark))
	}
	return n
}
