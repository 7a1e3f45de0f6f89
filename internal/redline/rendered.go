package redline

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// leastFolded is how much unchanged text, in bytes, is worth folding away. Less takes about the room of the button.
const leastFolded = 500

// Rendered returns the redline of two revisions of a Markdown document or a notebook. Unchanged blocks that are far from
// any change come inside <div class="quiet">, and their headings inside <div class="quiet heading">.
func Rendered(before, after *document.Document, render Render) *Page {
	nodes, blocks := merge(before, after, render, false)
	p := newPage(before, after, blocks)
	quiet := quietOnes(nodes)
	for i, n := range nodes {
		if quiet[i] {
			class := `class="quiet"`
			if n.elements[New].Kind == "heading" {
				class = `class="quiet heading"`
			}
			n = &node{tag: "div", attributes: []string{class}, kids: []*node{n}}
		}
		p.addChunk(n, "")
	}
	return p.finish()
}

// quietOnes says which top-level blocks to fold: long stretches, but for a block on each side of a change.
func quietOnes(nodes []*node) []bool {
	quiet, changed, sizes := make([]bool, len(nodes)), make([]bool, len(nodes)), make([]int, len(nodes))
	for i, top := range nodes {
		var visit func(*node)
		visit = func(n *node) {
			changed[i], sizes[i] = changed[i] || n.kind != "", sizes[i]+len(n.text)
			for _, kid := range n.kids {
				visit(kid)
			}
		}
		visit(top)
	}
	if !slices.Contains(changed, true) {
		return quiet
	}
	from, size := 0, 0
	for i := 0; i <= len(nodes); i++ {
		if i < len(nodes) && !slices.Contains(changed[max(i-1, 0):min(i+2, len(nodes))], true) {
			size += sizes[i]
			continue
		}
		for ; from < i && size >= leastFolded; from++ {
			quiet[from] = true
		}
		from, size = i+1, 0
	}
	return quiet
}
