package document

import (
	"strconv"

	gfm "github.com/yuin/goldmark/v2/extension/ast"
)

// footnotes collects definitions and references, to write the notes at the end
// in the order in which they are first cited. As on GitHub, a note that is
// never cited is not shown.
type footnotes struct {
	defined map[string]*gfm.FootnoteDefinition
	numbers map[string]int
	cited   []string // labels, by number from 1
	current *gfm.FootnoteDefinition
}

func (m *markdownReader) define(n *gfm.FootnoteDefinition) {
	if m.defined == nil {
		m.defined = map[string]*gfm.FootnoteDefinition{}
	}
	if label := n.Label.Str(m.bytes); m.defined[label] == nil {
		m.defined[label] = n
	}
}

func (m *markdownReader) cite(n *gfm.FootnoteReference) {
	label := n.Label.Index()
	name, r := m.source[label.Start:label.Stop], Range{label.Start - len("[^"), label.Stop + len("]")}
	if m.source[r.Start] != '[' { // goldmark also takes "!x^1]" for a reference
		m.write("", r.Start, r.End)
		return
	}
	if m.alt != nil || m.rawText != "" {
		m.at = max(m.at, r.End)
		return
	}
	first := m.numbers[name] == 0
	if first {
		if m.numbers == nil {
			m.numbers = map[string]int{}
		}
		m.cited = append(m.cited, name)
		m.numbers[name] = len(m.cited)
	}
	number := strconv.Itoa(m.numbers[name])
	m.endLink()
	mark := m.open(tagNoteMark, r.Start)
	m.open(tagLink, r.Start)
	m.attribute("href", "#fn-"+number)
	if first {
		m.attribute("id", "fnref-"+number)
	}
	m.decoded(number, r.Start, r.End)
	m.close(mark, r.End)
}

func (m *markdownReader) writeFootnotes() {
	if len(m.cited) == 0 {
		return
	}
	for len(m.stack) > 0 {
		m.pop()
	}
	m.bodyEnd = len(m.nodes)
	section := m.push(tagFootnotes, m.at)
	list := m.openBlock(tags["ol"], m.at)
	all := span{int32(len(m.source)), 0}
	for i := 0; i < len(m.cited); i++ { // a note may cite another
		if m.current = m.defined[m.cited[i]]; m.current == nil {
			continue
		}
		m.at = m.current.Pos()
		id := m.openBlock(tagFootnote, m.at)
		m.attribute("id", "fn-"+strconv.Itoa(i+1))
		m.notes = append(m.notes, int32(id))
		if first := m.current.FirstChild(); first != nil {
			m.contentFrom(id, startOf(first))
		}
		m.floor = len(m.stack)
		m.blocks(m.current.FirstChild())
		m.floor = 0
		m.closeBlock(id, m.current.Label.Index().Stop+len("]:"))
		all = span{min(all.start, m.nodes[id].outer.start), max(all.end, m.nodes[id].outer.end)}
	}
	m.close(section, m.at)
	all.start = min(all.start, all.end)
	for _, id := range [...]int{section, list} {
		m.nodes[id].outer, m.nodes[id].content = all, all
	}
}

// linkBack ends the current note with a link to where it was first cited.
func (m *markdownReader) linkBack() {
	number := strconv.Itoa(m.numbers[m.current.Label.Str(m.bytes)])
	m.supply(" ")
	id := m.open(tagLink, m.at)
	m.nodes[id].implied = true
	m.attribute("href", "#fnref-"+number)
	m.attribute("aria-label", "Back to reference "+number)
	m.supply("↩")
	m.close(id, m.at)
}
