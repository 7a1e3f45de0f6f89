package redline

import (
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// leastFolded is how much unchanged text, in bytes, is worth folding away. Less takes about the room of the button.
const leastFolded = 500

// leastRows is how many unchanged items or rows are worth folding away, however long they are.
const leastRows = 3

// Rendered returns the redline of two revisions of a Markdown document or a notebook. Unchanged blocks that are far from
// any change come inside <div class="quiet">, and their headings inside <div class="quiet heading">. In a list or a table
// that has a change, such items and rows have data-quiet, and follow one of the class "skip" that stands in for them.
func Rendered(before, after *document.Document, render Render) *Page {
	nodes, blocks := merge(before, after, render, false)
	p := newPage(before, after, blocks)
	for _, stretch := range quietStretches(nodes) {
		for i := stretch[0]; i < stretch[1]; i++ {
			class := `class="quiet"`
			if nodes[i].elements[New].Kind == "heading" {
				class = `class="quiet heading"`
			}
			nodes[i] = &node{tag: "div", attributes: []string{class}, kids: []*node{nodes[i]}}
		}
	}
	for _, n := range nodes {
		foldRows(n)
		p.addChunk(n, "")
	}
	return p.finish()
}

// measure returns the size of a node's text, and whether anything in it differs.
func (n *node) measure() (size int, differs bool) {
	size, differs = len(n.text), n.kind != ""
	for _, kid := range n.kids {
		more, inside := kid.measure()
		size, differs = size+more, differs || inside
	}
	return size, differs
}

// quietStretches returns the long stretches of some siblings that neither differ nor are next to one that does.
func quietStretches(nodes []*node) (stretches [][2]int) {
	changed, sizes := make([]bool, len(nodes)), make([]int, len(nodes))
	for i, n := range nodes {
		sizes[i], changed[i] = n.measure()
	}
	if !slices.Contains(changed, true) {
		return nil
	}
	from, size := 0, 0
	for i := 0; i <= len(nodes); i++ {
		if i < len(nodes) && !slices.Contains(changed[max(i-1, 0):min(i+2, len(nodes))], true) {
			size += sizes[i]
			continue
		}
		if size >= leastFolded {
			stretches = append(stretches, [2]int{from, i})
		}
		from, size = i+1, 0
	}
	return stretches
}

// foldRows folds the quiet items of a top-level list, or the quiet rows of such a table.
func foldRows(n *node) {
	if n.tag == "table" && n.kind == "" && len(n.kids) > 0 {
		n = n.kids[len(n.kids)-1]
	}
	if n.tag != "ul" && n.tag != "ol" && n.tag != "tbody" {
		return
	}
	for _, stretch := range slices.Backward(quietStretches(n.kids)) {
		rows := n.kids[stretch[0]:stretch[1]]
		if len(rows) < leastRows || slices.ContainsFunc(rows, func(row *node) bool { return row.tag != "li" && row.tag != "tr" }) {
			continue
		}
		for _, row := range rows {
			row.attributes = append(slices.Clip(row.attributes), `data-quiet=""`)
		}
		button := func(noun string) []*node {
			return []*node{{tag: "button", attributes: []string{`type="button"`}, kids: []*node{{text: fmt.Append(nil, len(rows), " unchanged ", noun)}}}}
		}
		// The items that it stands for still count.
		skip := &node{tag: "li", attributes: []string{`class="skip"`, fmt.Sprintf(`style="counter-increment: list-item %d"`, len(rows))}, kids: button("items")}
		if n.tag == "tbody" {
			cell := &node{tag: "td", attributes: []string{fmt.Sprintf(`colspan="%d"`, len(rows[0].kids))}, kids: button("rows")}
			skip = &node{tag: "tr", attributes: []string{`class="skip"`}, kids: []*node{cell}}
		}
		n.kids = slices.Insert(n.kids, stretch[0], skip)
	}
}
