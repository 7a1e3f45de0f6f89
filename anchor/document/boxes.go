package document

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/sidenote-lsp/sidenote/anchor/internal/dialect"
)

// boxTag is a block that a dialect's syntax puts around others. Picking it covers that syntax too.
func boxTag(name, kind, class string) *tag {
	t := variant(name, kind, class)
	t.traits |= whole
	return t
}

// fixedTag is an element whose text is a dialect's syntax, or stands for it.
func fixedTag(name, kind, class string) *tag {
	t := variant(name, kind, class)
	t.traits |= fixed
	return t
}

var (
	tagBox, tagTabs, tagTab = boxTag("div", "box", "box"), boxTag("div", "tabs", "tabs"), boxTag("details", "tab", "tab")
	tagFolded, tagTitled    = boxTag("details", "box", "box"), boxTag("figure", "box", "titled-code")

	tagTitle, tagSummary = variant("p", "boxTitle", "markdown-alert-title"), variant("summary", "boxTitle", "")
	tagCodeTitle         = variant("figcaption", "boxTitle", "")
	tagLabel             = fixedTag("p", "boxTitle", "box-label")
	tagBoxName           = fixedTag("span", "syntax", "")

	// foldedAlerts are the alerts that open and close, by their tone.
	foldedAlerts = func() map[string]*tag {
		all := map[string]*tag{}
		for name, t := range alerts {
			all[strings.Trim(name, "[!]")] = boxTag("details", t.kind, t.class)
		}
		return all
	}()
)

func alertOf(tone string) *tag { return alerts["[!"+tone+"]"] }

func rangeOf(s dialect.Span) Range { return Range{s.Start, s.End} }

func (m *markdownReader) textOf(s dialect.Span) string { return m.source[s.Start:s.End] }

// dialectBlock adds a block of a dialect, and the siblings that make one element with it. It returns the last that it added.
func (m *markdownReader) dialectBlock(n ast.Node) ast.Node {
	if isTab(n) {
		return m.tabs(n)
	}
	switch n := n.(type) {
	case *dialect.Box:
		m.box(n, false)
	case *dialect.Term, *dialect.Definition:
		return m.definitionList(n)
	case *dialect.Verbatim:
		m.verbatimBlock(n)
	case *dialect.Element:
		m.component(n, false)
	}
	return n
}

func isTab(n ast.Node) bool {
	b, ok := n.(*dialect.Box)
	return ok && b.Form == dialect.Tab
}

// tabs adds a set of tabs, of which the last that asks for it is open, or else the first.
func (m *markdownReader) tabs(first ast.Node) ast.Node {
	set := []*dialect.Box{first.(*dialect.Box)}
	open := set[0]
	for n := first.NextSibling(); isTab(n) && !n.(*dialect.Box).Apart; n = n.NextSibling() {
		if set = append(set, n.(*dialect.Box)); n.(*dialect.Box).Open {
			open = n.(*dialect.Box)
		}
	}
	id := m.openBlock(tagTabs, first.Pos())
	for _, tab := range set {
		m.box(tab, tab == open)
	}
	m.closeBlock(id, m.at)
	return set[len(set)-1]
}

func (m *markdownReader) box(n *dialect.Box, isOpenTab bool) {
	t, heading, tone := tagBox, tagTitle, dialect.Tone(n.Type)
	switch {
	case n.Form == dialect.Tab:
		t, heading = tagTab, tagSummary
	case n.Form == dialect.CodeGroup:
		t = tagTabs
	case n.Form == dialect.Folded && tone != "":
		t, heading = foldedAlerts[tone], tagSummary
	case n.Form == dialect.Folded:
		t, heading = tagFolded, tagSummary
	case tone != "":
		t = alertOf(tone)
	case n.Form == dialect.Note:
		t = alertOf("note")
	}
	id, first, words := m.openBlock(t, n.Head.Start), n.FirstChild(), Range{n.Head.End, n.Head.End}
	if isOpenTab || n.Open && n.Form == dialect.Folded {
		m.attribute("open", "")
	}
	title, hasTitle := first.(*dialect.Title)
	if hasTitle {
		words, first = Range{title.Source()[0].Start, title.Source()[0].Stop}, first.NextSibling()
	}
	m.markSyntax(Range{n.Head.Start, words.Start}, Range{words.End, n.Head.End}, rangeOf(n.Tail))
	if hasTitle {
		heading := m.openBlock(heading, words.Start)
		m.inlines(title.FirstChild())
		m.closeBlock(heading, words.End)
	} else if name := m.textOf(n.Name); name != "" && t != tagTabs {
		m.namedTitle(heading, name, rangeOf(n.Name))
	}
	m.at = max(m.at, n.Head.End)
	if t == tagTabs {
		m.codeGroup(first)
	} else {
		m.blocks(first)
	}
	m.closeBlock(id, n.Tail.End)
}

// namedTitle adds the title of a box that has none of its own: "Warning" for ":::warning".
func (m *markdownReader) namedTitle(t *tag, name string, r Range) {
	heading := m.openBlock(t, r.Start)
	m.open(tagBoxName, r.Start)
	m.decoded(strings.ToUpper(name[:1])+name[1:], r.Start, r.End)
	m.closeBlock(heading, r.End)
}

// definitionList adds a list of terms and what they mean.
func (m *markdownReader) definitionList(n ast.Node) (last ast.Node) {
	list := m.openBlock(tags["dl"], n.Pos())
	for ; ; last, n = n, n.NextSibling() {
		switch n := n.(type) {
		case *dialect.Term:
			id := m.openBlock(tags["dt"], n.Pos())
			m.inlines(n.FirstChild())
			m.closeBlock(id, n.Source()[0].Stop)
		case *dialect.Definition:
			id := m.openBlock(tags["dd"], n.Pos())
			if first := n.FirstChild(); first != nil {
				m.contentFrom(id, startOf(first))
			}
			m.blocks(n.FirstChild())
			m.closeBlock(id, n.Pos()+len(":"))
		default:
			m.closeBlock(list, m.at)
			return last
		}
	}
}

// attributeList gives a list to the block that it ends, or to the element that was added just before it.
func (m *markdownReader) attributeList(n *dialect.Attributes, previous int) {
	id := previous
	if n.OfBlock {
		id = m.blockOf(m.top())
	}
	if m.alt != nil || id < 0 || id >= len(m.nodes) || !n.OfBlock && (m.isOpen(id) || int(m.nodes[id].outer.end) != n.Start) {
		m.withEscapes(n.Start, n.End)
		return
	}
	switch owner := &m.nodes[id]; {
	case n.OfBlock && owner.name != "li":
		m.contentTo(id, m.at)
	case n.OfBlock:
	case owner.content == owner.outer && owner.tag != tagLink:
		owner.content.end, owner.outer.end = int32(n.End), int32(n.End)
	default:
		owner.outer.end = int32(n.End)
	}
	added := []attribute{{syntaxAttribute, m.textOf(n.Span)}}
	if n.ID != "" {
		added = append(added, attribute{"id", n.ID})
	}
	m.attributes = slices.Insert(m.attributes, int(m.nodes[id].attributes), added...)
	for inner := id + 1; inner < len(m.nodes); inner++ {
		m.nodes[inner].attributes += int32(len(added))
	}
	m.at = max(m.at, n.End)
}
