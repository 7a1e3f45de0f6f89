package document

import (
	"strings"

	"golang.org/x/net/html"
)

// What the sanitiser drops from Markdown is not left out of the page: it is shown as its own source, in an element of
// the kind "unpublished". So "returns Promise<Invoice>" reads as it was written, and "<Invoice>" can be commented on,
// although other renderers take it for a tag and hide it.

var tagUnpublished = variant("span", "unpublished", "unpublished")

// showDropped adds markup that makes no element, as text. Its pieces are the lines that it stands on.
func (h *htmlReader) showDropped(pieces ...Range) {
	if h.format != Markdown {
		return
	}
	depth := len(h.stack)
	id := h.open(tagUnpublished, pieces[0].Start)
	for _, r := range pieces {
		h.literal(r.Start, r.End)
	}
	h.close(id, h.at)
	// Between a table's rows it was given a cell, which must not take in what follows.
	for depth > 0 && len(h.stack) > depth && (h.nodes[h.top()].tag == tagCell || h.nodes[h.top()].tag == tagRow) {
		h.pop()
	}
}

// looksLikeWord reports whether a tag in running text is more likely a placeholder, as in "copy <source> to Vec<U>":
// it has no attributes, and nothing ends it or gives it a meaning.
func (m *markdownReader) looksLikeWord(token html.Token, r Range) bool {
	t := tagNamed(token.Data)
	switch {
	case len(token.Attr) > 0:
		return false
	case t.has(void):
		return t.name != "br" && t.name != "wbr" && t.name != "hr"
	case t.has(optionalEnd | tablePart):
		return false
	}
	last, known := m.lastEndTags[t.name]
	if !known {
		if last = lastEndTag(m.source, t.name); m.excerpt != nil && lastEndTag(m.excerpt.rest, t.name) >= 0 {
			last = len(m.source)
		}
		m.lastEndTags[t.name] = last
	}
	return last < r.End
}

func lastEndTag(source, name string) int {
	return max(strings.LastIndex(source, "</"+name+">"), strings.LastIndex(source, "</"+strings.ToUpper(name)+">"))
}

// PublishedText is [Document.ElementText] without the markup that only this page shows: the element's text as other
// renderers give it.
func (d *Document) PublishedText(id int) string {
	if id < 0 || id >= len(d.nodes) {
		return ""
	}
	var text strings.Builder
	at := d.nodes[id].text.start
	for _, n := range d.nodes[id:d.nodes[id].after] {
		if n.tag == tagUnpublished {
			text.WriteString(d.text[at:n.text.start])
			at = n.text.end
		}
	}
	if text.Len() == 0 {
		return d.text[at:d.nodes[id].text.end]
	}
	return text.String() + d.text[at:d.nodes[id].text.end]
}
