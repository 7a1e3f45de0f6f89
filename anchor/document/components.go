package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/sidenote-lsp/sidenote/anchor/internal/dialect"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var (
	tagCard, tagCards = boxTag("div", "box", "box card-box"), boxTag("div", "box", "card-grid")
	tagSteps          = boxTag("div", "box", "steps")
	tagDescription    = variant("p", "boxTitle", "box-description")
	// tagProp is the value of a property, which is prose between quotes.
	tagProp = variant("span", "property", "prop")
	// tagInlineComponent has children. tagLoneComponent has none, so the page shows its title in their place.
	tagInlineComponent = variant("span", "component", "component")
	tagLoneComponent   = &tag{name: "span", kind: "component", class: "component lone", traits: void}
)

// lookOf returns the box for one of the components that documentation sites have in common, and the element for its title.
func lookOf(name, noteType string) (box, heading *tag) {
	switch name {
	case "Aside", "Admonition", "Callout":
		return alertOf(cmp.Or(dialect.Tone(noteType), "note")), tagTitle
	case "Note", "Info", "Tip", "Check", "Important", "Warning", "Caution", "Danger":
		return alertOf(dialect.Tone(strings.ToLower(name))), tagTitle
	case "Tabs":
		return tagTabs, nil
	case "TabItem", "Tab":
		return tagTab, tagSummary
	case "Details", "Accordion":
		return tagFolded, tagSummary
	case "Steps":
		return tagSteps, nil
	case "Card", "LinkCard", "Step":
		return tagCard, tagTitle
	case "CardGrid", "CardGroup", "Cards":
		return tagCards, nil
	}
	return tagBox, tagLabel
}

// proseProps are the properties whose values are written for readers.
var proseProps = []string{"title", "label", "summary", "description", "caption", "alt", "text"}

// prop returns the value of the first of some properties that an element has as a string.
func (m *markdownReader) prop(e *dialect.Element, names ...string) (Range, bool) {
	for _, name := range names {
		for _, p := range e.Props {
			if m.textOf(p.Name) == name && p.Value.Start < p.Value.End {
				return rangeOf(p.Value), true
			}
		}
	}
	return Range{}, false
}

func isHTMLBlock(name string) bool { return tags[name] != nil && tags[name].has(block) }

// htmlElement adds an element that raw HTML may have too, and reports whether it is one.
func (m *markdownReader) htmlElement(e *dialect.Element) bool {
	t := tags[m.textOf(e.Name)]
	if t == nil || !t.has(allowed) || t == tagInput || t.has(void) && e.HasChildren() || m.alt != nil {
		return false
	}
	open := m.open
	if t.has(block) {
		open = m.openBlock
	}
	id := open(t, e.Start)
	if id < 0 {
		return false
	}
	m.nodes[id].written = true
	for _, p := range e.Props {
		if name := strings.ToLower(m.textOf(p.Name)); (p.Value.Start < p.Value.End || name == "open") && m.Attribute(id, name) == "" {
			m.attribute(name, string(entityDecoder.Decode([]byte(m.textOf(p.Value)))))
		}
	}
	m.contentFrom(id, e.End)
	m.children(e)
	m.contentTo(id, e.Closer.Start)
	m.close(id, e.Closer.End)
	return true
}

func (m *markdownReader) children(e *dialect.Element) {
	if m.at = max(m.at, e.End); e.Inline {
		m.inlines(e.FirstChild())
	} else {
		m.blocks(e.FirstChild())
	}
}

// inlineComponent adds an element that stands in a line.
func (m *markdownReader) inlineComponent(e *dialect.Element) {
	if m.htmlElement(e) {
		return
	}
	t := tagInlineComponent
	if !e.HasChildren() {
		t = tagLoneComponent
	}
	id := m.openInline(t, e.Start)
	if id >= 0 {
		m.markSyntax(rangeOf(e.Span), rangeOf(e.Closer))
		m.attribute("title", plaintext.OneLine(m.textOf(e.Span)))
	}
	m.contentFrom(id, e.End)
	m.children(e)
	m.contentTo(id, e.Closer.Start)
	m.close(id, e.Closer.End)
}

// component adds an element that is a block.
func (m *markdownReader) component(e *dialect.Element, isOpenTab bool) {
	if m.htmlElement(e) {
		m.endLeaf()
		m.supply("\n")
		return
	}
	name := m.textOf(e.Name)
	noteType, hasType := m.prop(e, "type")
	t, heading := lookOf(name, m.source[noteType.Start:noteType.End])
	if t == tagTab && !m.currentIs(tagTabs) {
		t, isOpenTab = tagFolded, true
	}
	id := m.openBlock(t, e.Start)
	if isOpenTab {
		m.attribute("open", "")
	}
	var prose []Range
	switch heading {
	case nil:
	case tagLabel:
		for _, p := range e.Props {
			if slices.Contains(proseProps, m.textOf(p.Name)) && p.Value.Start < p.Value.End {
				prose = append(prose, rangeOf(p.Value))
			}
		}
	default:
		for _, names := range [][]string{{"title", "label", "summary"}, {"description"}} {
			if value, ok := m.prop(e, names...); ok {
				prose = append(prose, value)
			}
		}
		slices.SortFunc(prose, func(a, b Range) int { return a.Start - b.Start })
	}
	m.markSyntax(append(around(rangeOf(e.Span), prose), rangeOf(e.Closer))...)
	title, hasTitle := m.prop(e, "title", "label", "summary")
	switch value, hasValue := m.prop(e, "value"); {
	case heading == nil:
	case heading == tagLabel:
		m.label(e, prose)
	case hasTitle:
		m.titles(heading, title, prose)
	case hasValue && len(prose) == 0:
		m.namedTitle(heading, m.source[value.Start:value.End], value)
	case hasType && len(prose) == 0:
		m.namedTitle(heading, m.source[noteType.Start:noteType.End], noteType)
	default:
		if name == "Aside" || name == "Admonition" {
			name = "Note"
		}
		m.namedTitle(heading, name, rangeOf(e.Name))
		m.titles(heading, title, prose)
	}
	if t == tagTabs && !e.Inline {
		m.at = max(m.at, e.End)
		m.tabItems(e)
	} else {
		m.children(e)
	}
	m.closeBlock(id, max(e.End, e.Closer.End))
}

func (m *markdownReader) currentIs(t *tag) bool { return len(m.stack) > 0 && m.nodes[m.top()].tag == t }

// around returns what is left of r around some sorted ranges inside it.
func around(r Range, inside []Range) (rest []Range) {
	for _, cut := range inside {
		rest, r.Start = append(rest, Range{r.Start, cut.Start}), cut.End
	}
	return append(rest, r)
}

// titles adds a known component's title and description, in the order in which they are written.
func (m *markdownReader) titles(heading *tag, title Range, prose []Range) {
	for _, r := range prose {
		t := tagDescription
		if r == title {
			t = heading
		}
		id := m.openBlock(t, r.Start)
		m.propValue(r)
		m.closeBlock(id, r.End)
	}
}

// label shows an unknown component's start tag, without its brackets. Only its prose can be reworded.
func (m *markdownReader) label(e *dialect.Element, prose []Range) {
	inside := strings.TrimRight(m.source[e.Name.Start:e.End-len(">")], "/"+blanks)
	if inside == "" {
		return
	}
	id := m.openBlock(tagLabel, e.Name.Start)
	for i, r := range around(Range{e.Name.Start, e.Name.Start + len(inside)}, prose) {
		if m.literal(r.Start, r.End); i < len(prose) {
			m.propValue(prose[i])
		}
	}
	m.closeBlock(id, m.at)
}

func (m *markdownReader) propValue(r Range) {
	id := m.open(tagProp, r.Start)
	m.withEntities(r.Start, r.End)
	m.close(id, r.End)
}

// tabItems adds the children of <Tabs>. The tab that says "default" is open, or else the first.
func (m *markdownReader) tabItems(tabs *dialect.Element) {
	var open ast.Node
	for n := range tabs.Children() {
		if e, ok := n.(*dialect.Element); ok {
			isDefault := slices.ContainsFunc(e.Props, func(p dialect.Prop) bool { return m.textOf(p.Name) == "default" })
			if t, _ := lookOf(m.textOf(e.Name), ""); t == tagTab && (open == nil || isDefault) {
				open = n
			}
		}
	}
	for n := tabs.FirstChild(); n != nil; n = n.NextSibling() {
		if n == open {
			m.component(n.(*dialect.Element), true)
		} else {
			n = m.block(n)
		}
	}
}
