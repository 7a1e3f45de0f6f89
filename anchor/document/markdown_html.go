package document

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/net/html"
)

func (m *markdownReader) htmlBlock(n *ast.HTMLBlock) {
	var lines []text.Index
	for _, line := range n.Value.Segments() {
		lines = append(lines, text.NewIndexFromSegment(line))
	}
	last := &lines[len(lines)-1]
	last.Stop = last.Start + len(strings.TrimRight(m.source[last.Start:last.Stop], blanks))
	m.rawHTML(lines)
	// <a name="x"> is a link target that nobody closes.
	if top := m.top(); top >= 0 && m.nodes[top].tag == tagLink && m.Attribute(top, "href") == "" {
		m.pop()
	}
	m.endLeaf()
	m.supply("\n")
}

func (m *markdownReader) rawHTML(lines []text.Index) {
	var joined strings.Builder
	var pieces []piece
	for i, line := range lines {
		if line.IsEmpty() {
			continue
		}
		if len(pieces) == 0 || line.Start != lines[i-1].Stop {
			pieces = append(pieces, piece{joined.Len(), line.Start})
		}
		joined.WriteString(m.source[line.Start:line.Stop])
	}
	m.read(markup{joined.String(), pieces})
}

// inlineTag adds one tag or comment. Making a tokenizer is slow and tags repeat, so each is read once.
func (m *markdownReader) inlineTag(n *ast.RawHTML) {
	lines, written := n.Value.Indices(), n.Value.Str(m.bytes)
	r := Range{lines[0].Start, lines[len(lines)-1].Stop}
	token, known := m.tokens[written]
	if !known {
		z := html.NewTokenizer(strings.NewReader(written))
		z.Next()
		token = z.Token()
		m.tokens[written] = token
	}
	t := tagNamed(token.Data)
	isStart := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
	switch {
	case m.alt != nil:
	case isStart && t.has(allowed) && !m.looksLikeWord(token, r) && m.startTag(token, r):
	case token.Type == html.EndTagToken && m.inScope(t.name, 0) >= 0 && m.endTag(t, r):
	default:
		pieces := make([]Range, len(lines))
		for i, line := range lines {
			pieces[i] = Range{line.Start, line.Stop}
		}
		m.showDropped(pieces...)
	}
	m.at = max(m.at, r.End)
}
