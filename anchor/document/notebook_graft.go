package document

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/internal/ipynb"
)

// A graft adds the tables of a cell or an output, which was parsed by itself, to the notebook's.
type graft struct {
	to          *notebookReader
	from        *Document
	text        ipynb.Text
	attachments map[string]ipynb.Bundle
	isOutput    bool // Nobody wrote its markup, so what the sanitiser drops is not shown.
}

func (g graft) all() {
	var roots []int32
	for id := int32(0); int(id) < g.from.bodyEnd; id = g.from.nodes[id].after {
		roots = append(roots, id)
	}
	roots = append(roots, g.from.notes...) // Jupyter has no footnotes, so each stays where it is written.
	slices.SortStableFunc(roots, func(a, b int32) int { return cmp.Compare(g.from.nodes[a].outer.start, g.from.nodes[b].outer.start) })
	for _, id := range roots {
		if g.text.Start(int(g.from.nodes[id].outer.start)) >= g.to.at {
			g.node(id)
		}
	}
}

func (g graft) node(from int32) {
	n, to := &g.from.nodes[from], g.to
	if n.tag == tagUnpublished && g.isOutput {
		return
	}
	t := n.tag
	if t == tagFootnote {
		t = tagWrapper
	}
	id := to.push(t, g.text.Start(int(n.outer.start)))
	to.nodes[id].implied, to.nodes[id].written = n.implied, n.written
	for _, a := range g.from.attributesOf(int(from)) {
		if name, attached := strings.CutPrefix(a.value, "attachment:"); attached && a.name == "src" {
			if plain, err := url.PathUnescape(name); err == nil && g.attachments[name] == nil {
				name = plain
			}
			a.value, _ = to.picture(g.attachments[name])
		}
		to.attribute(a.name, a.value)
	}
	at := n.text.start
	for child := from + 1; child < n.after; child = g.from.nodes[child].after {
		g.words(at, g.from.nodes[child].text.start)
		g.node(child)
		at = g.from.nodes[child].text.end
	}
	g.words(at, n.text.end)
	to.contentFrom(id, g.text.Start(int(n.content.start)))
	to.contentTo(id, g.text.End(int(n.content.end)))
	to.close(id, g.text.End(int(n.outer.end)))
}

// words adds the rendered text between two elements' edges.
func (g graft) words(start, end int32) {
	for i := g.from.firstRunAfterText(int(start)); i < len(g.from.runs) && g.from.runs[i].text.start < end; i++ {
		r := g.from.runs[i]
		g.to.out = append(g.to.out, g.from.text[start:r.text.start]...)
		if text := r.text.of(g.from.text); r.atomic {
			g.to.addMapped(text, ipynb.Span{Start: g.text.Start(int(r.source.start)), End: g.text.End(int(r.source.end))}, r)
		} else {
			g.to.addText(g.text, int(r.source.start), text, r)
		}
		start = r.text.end
	}
	g.to.out = append(g.to.out, g.from.text[start:end]...)
}

// addText adds rendered text that is the same as a text from an offset on. like says how its first run is.
func (r *notebookReader) addText(from ipynb.Text, offset int, text string, like run) {
	for p := range from.Pieces(offset, offset+len(text)) {
		like.atomic = p.Escaped
		r.addMapped(text[p.Text.Start-offset:p.Text.End-offset], p.File, like)
		like.breaks = false
	}
}

func (r *notebookReader) addMapped(text string, at ipynb.Span, like run) {
	like.text, like.source = span{int32(len(r.out)), int32(len(r.out) + len(text))}, span{int32(at.Start), int32(at.End)}
	like.node, like.breaks = int32(r.top()), like.breaks || r.breaks
	r.out, r.runs, r.at, r.breaks = append(r.out, text...), append(r.runs, like), at.End, false
}
