package document

import "strings"

// A tag is what the package knows about one sort of element.
type tag struct {
	name  string
	kind  string // Element.Kind
	class string // the renderer's own class, if any
	traits
}

type traits uint16

const (
	block           traits = 1 << iota
	void                   // has no content and no end tag
	closesParagraph        // its start tag ends an open <p>
	special                // an inline end tag, or a new list item, does not reach past it
	scope                  // no end tag but a table's reaches past it
	tablePart              // only means something inside a <table>
	holdsRows              // holds table parts and never text
	optionalEnd            // its end tag may be left out
	heading
	unseen  // its text is in the DOM but not on the page
	allowed // survives in Markdown
	whole   // picking it covers its markers too
	fixed   // its text is a dialect's syntax, or stands for it

	flow = block | closesParagraph | special
)

func (t traits) has(some traits) bool { return t&some != 0 }

var tags = func() map[string]*tag {
	all := map[string]*tag{}
	add := func(kind string, t traits, names string) {
		for name := range strings.FieldsSeq(names) {
			all[name] = &tag{name: name, kind: kind, traits: t}
		}
	}
	add("paragraph", allowed|flow|optionalEnd, "p")
	add("heading", allowed|flow|heading, "h1 h2 h3 h4 h5 h6")
	add("list", allowed|flow|whole, "ul ol dl")
	add("listItem", allowed|flow|optionalEnd, "li dt dd")
	add("quote", allowed|flow|whole, "blockquote")
	add("code", allowed|flow, "pre")
	add("rule", allowed|flow|void, "hr")
	add("table", allowed|flow|scope|holdsRows|whole, "table")
	add("tableSection", allowed|block|special|tablePart|holdsRows|whole, "thead tbody tfoot colgroup")
	add("tableSection", allowed|block|tablePart|void, "col")
	add("tableRow", allowed|block|special|tablePart|holdsRows|whole, "tr")
	add("tableCell", allowed|block|special|tablePart|scope, "td th")
	add("caption", allowed|block|special|tablePart|scope, "caption")
	add("caption", allowed|flow, "figcaption summary")
	add("html", allowed|flow, "div center details figure")
	add("html", flow, "address article aside dialog dir fieldset footer form header hgroup listing main menu nav search section xmp")
	add("html", block|special, "html body legend")
	add("html", block|optionalEnd, "option optgroup")
	add("html", block|special|unseen, "head script style noscript noembed noframes")
	add("html", block|special|scope|unseen, "template")
	add("title", block|special, "title")
	add("html", void, "area base embed link meta param track")
	add("html", special|scope, "object marquee applet")
	add("html", special|unseen, "iframe")
	add("control", special, "button select textarea")
	add("control", allowed|void, "input")
	add("image", allowed|void, "img")
	add("image", whole, "svg")
	add("link", allowed, "a")
	add("emphasis", allowed, "em i")
	add("strong", allowed, "strong b")
	add("strikethrough", allowed, "del s strike")
	add("codeSpan", allowed, "code")
	add("break", allowed|void, "br")
	add("inline", allowed|void, "wbr source")
	add("inline", allowed|optionalEnd, "rt rp")
	add("inline", allowed, "abbr bdi bdo big cite dfn ins kbd mark picture q ruby samp small span sub sup time tt u var")
	return all
}()

func tagNamed(name string) *tag {
	if t := tags[name]; t != nil {
		return t
	}
	return &tag{name: name, kind: "inline"}
}

// variant is a tag under one of the renderer's own kinds or classes.
func variant(name, kind, class string) *tag {
	return &tag{name: name, kind: kind, class: class, traits: tags[name].traits}
}

var (
	tagP, tagLink, tagCode, tagPre = tags["p"], tags["a"], tags["code"], tags["pre"]
	tagTable, tagRow, tagCell      = tags["table"], tags["tr"], tags["td"]
	tagHeadings                    = [...]*tag{tags["h1"], tags["h2"], tags["h3"], tags["h4"], tags["h5"], tags["h6"]}

	tagLine        = &tag{name: "span", kind: "line", class: "line", traits: block}
	tagWrapper     = variant("div", "html", "")
	tagTask        = variant("li", "listItem", "task-list-item")
	tagFrontMatter = variant("details", "frontMatter", "front-matter")
	tagFrontSource = variant("pre", "frontMatter", "")
	tagFootnotes   = variant("section", "footnotes", "footnotes")
	tagFootnote    = variant("li", "footnote", "")
	tagNoteMark    = variant("sup", "footnoteReference", "")
	tagAlertTitle  = variant("p", "alertTitle", "markdown-alert-title")
	tagMathBlock   = variant("div", "math", "math-display")
	tagMathDisplay = variant("span", "math", "math-display")
	tagMathInline  = variant("span", "math", "math-inline")
)
