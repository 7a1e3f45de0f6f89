package redline

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A remark tells of a difference that the words do not show, such as "was linked to /old".

// replaced says what a link or a picture was, where another has taken its place with all of its words.
func (m *merger) replaced(gone, come []token) (remarks []string) {
	notable := func(tokens []token) (found []*part) {
		for _, t := range tokens {
			for _, e := range append(slices.Clip(t.path.elements), t.atom) {
				if e != nil && (e.Tag == "a" || e.Tag == "img" || e.Tag == "input" || e.syntax != "" && len(e.kids) == 0) && !slices.Contains(found, e) {
					found = append(found, e)
				}
			}
		}
		return found
	}
	news := notable(come)
	for _, old := range notable(gone) {
		if slices.ContainsFunc(news, func(e *part) bool { return e.Tag == old.Tag }) &&
			!slices.ContainsFunc(news, func(e *part) bool { return e.meaning() == old.meaning() }) {
			remarks = append(remarks, "was "+m.describe(old))
		}
	}
	return remarks
}

// wasInline says how some words were marked up: "was linked to /old", or "was not bold".
func (m *merger) wasInline(old, now *path) string {
	only := func(these, those *path) (described []string) {
		for _, e := range these.elements {
			if !slices.ContainsFunc(those.elements, func(other *part) bool { return other.meaning() == e.meaning() }) {
				described = append(described, m.describe(e))
			}
		}
		return described
	}
	if lost := only(old, now); len(lost) > 0 {
		return "was " + strings.Join(lost, ", ")
	}
	if gained := only(now, old); len(gained) > 0 {
		return "was not " + strings.Join(gained, ", ")
	}
	return "was nested otherwise"
}

var names = map[string]string{
	"strong": "bold", "emphasis": "italic", "codeSpan": "code", "strikethrough": "struck out", "paragraph": "a paragraph",
	"quote": "a quote", "listItem": "a list item", "code": "a code block", "table": "a table", "rule": "a rule",
}

// describe says what an element is, to follow "was".
func (m *merger) describe(p *part) string {
	if p.isRun {
		return "plain text"
	}
	attribute := func(name string) string { return m.docs[p.side].Attribute(p.ID, name) }
	with := func(text string, names ...string) string {
		for _, name := range names {
			if value := attribute(name); value != "" {
				text += ", with the " + name + " “" + value + "”"
			}
		}
		return text
	}
	switch {
	case p.syntax != "" && p.Kind != "heading":
		opening, _, _ := strings.Cut(m.docs[p.side].Excerpt(p.Range), "\n")
		return strings.TrimSpace(opening)
	case p.Tag == "a" && attribute("href") != "":
		return with("linked to "+attribute("href"), "title")
	case p.Tag == "img" && strings.HasPrefix(attribute("src"), "data:"):
		return with("an embedded picture", "alt")
	case p.Tag == "img":
		return with("the picture "+attribute("src"), "alt", "title")
	case p.Tag == "input" && slices.ContainsFunc(p.attributes, func(a string) bool { return strings.HasPrefix(a, "checked") }):
		return "ticked"
	case p.Tag == "input":
		return "not ticked"
	case p.Tag == "code" && attribute("language") != "":
		return "code in " + attribute("language")
	case p.Kind == "heading":
		return strings.TrimSpace("a level " + p.Tag[1:] + " heading " + p.syntax)
	case p.Tag == "ul":
		return "a list with bullets"
	case p.Tag == "ol":
		return with("a numbered list", "start")
	case p.Tag == "th":
		return with("a header", "align")
	case names[p.Kind] != "" && m.docs[p.side].Format() != document.HTML:
		return names[p.Kind]
	}
	return strings.Replace(p.meaning(), " >", ">", 1)
}
