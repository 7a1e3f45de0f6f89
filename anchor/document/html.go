package document

import (
	"slices"
	"sort"
	"strings"

	"golang.org/x/net/html"
)

// markup is HTML to be read: one piece of source or, inside a Markdown quote
// or list, several lines without their prefixes.
type markup struct {
	text   string
	pieces []piece
}

// piece says that markup.text, from offset on, is the source from start on.
type piece struct{ offset, start int }

func (m *markup) pieceAt(offset int) int {
	return sort.Search(len(m.pieces), func(i int) bool { return m.pieces[i].offset > offset }) - 1
}

// sourceOf maps a span of text that is not empty.
func (m *markup) sourceOf(from, to int) Range {
	first, last := m.pieces[m.pieceAt(from)], m.pieces[m.pieceAt(to-1)]
	return Range{first.start + from - first.offset, last.start + to - last.offset}
}

// piecesOf maps a span of text line by line.
func (m *markup) piecesOf(from, to int) (pieces []Range) {
	for from < to {
		end := to
		if next := m.pieceAt(from) + 1; next < len(m.pieces) {
			end = min(to, m.pieces[next].offset)
		}
		pieces, from = append(pieces, m.sourceOf(from, end)), end
	}
	return pieces
}

// An htmlReader feeds the tokens of HTML to a builder.
type htmlReader struct {
	*builder
	afterPre bool   // a line end straight after <pre> is not text
	rawText  string // the open element whose text is not markup
	inBody   bool
	endings  []ending
}

// An ending is where </body> or </html> stands.
type ending struct {
	id int
	at Range
}

func readHTML(b *builder) {
	b.quirks = true
	h := htmlReader{builder: b}
	h.read(markup{b.source, []piece{{}}})
	for len(b.stack) > 0 {
		for _, e := range h.endings {
			if e.id == b.top() && e.at.Start >= b.at {
				b.contentTo(e.id, e.at.Start)
				b.at = e.at.End
			}
		}
		b.pop()
	}
}

func (h *htmlReader) read(m markup) {
	z := html.NewTokenizer(strings.NewReader(m.text))
	for from := 0; ; {
		z.AllowCDATA(h.format == HTML && h.inForeign())
		kind := z.Next()
		if kind == html.ErrorToken {
			if from < len(m.text) { // a tag that never ends
				h.showDropped(m.piecesOf(from, len(m.text))...)
			}
			return
		}
		to := from + len(z.Raw())
		afterPre := h.afterPre
		h.afterPre = false
		kept := false
		switch kind {
		case html.TextToken:
			if afterPre && m.text[from] == '\n' {
				from++
			}
			// In Markdown, raw text is a script or a style sheet.
			if kept = h.format != Markdown || h.rawText == ""; kept {
				h.readText(&m, from, to)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			if kept = h.startTag(z.Token(), m.sourceOf(from, to)); h.rawText == "" {
				z.NextIsNotRawText()
			}
		case html.EndTagToken:
			name, _ := z.TagName()
			kept = h.endTag(tagNamed(string(name)), m.sourceOf(from, to))
		case html.DoctypeToken:
			h.quirks = false
		}
		if !kept && from < to {
			h.showDropped(m.piecesOf(from, to)...)
		}
		from = to
	}
}

func (h *htmlReader) readText(m *markup, from, to int) {
	text := m.text[from:to]
	blank := strings.Trim(text, blanks) == ""
	decode := h.rawText == "" || h.rawText == "textarea" || h.rawText == "title"
	switch {
	case h.format == Markdown && blank && len(h.stack) == 0:
		return
	case blank && len(h.endings) > 0 && h.endings[len(h.endings)-1].at.End == from && h.inScope("template", 0) < 0:
		h.out = append(h.out, text...) // it is in the text of what is still open, but not in its range
		return
	case h.format == HTML && h.rawText == "" && !h.inBody && h.inScope("template", 0) < 0:
		if !blank {
			from = trimBlanks(m.text, Range{from, to}).Start
			h.enterBody()
		} else if len(h.stack) == 0 || len(h.nodes) == 1 && h.nodes[0].name == "html" {
			return
		}
	case h.format == HTML && strings.HasPrefix(text, "<![CDATA[") && h.inForeign():
		from, to, decode = from+len("<![CDATA["), from+len(strings.TrimSuffix(text, "]]>")), false
	}
	if h.format == HTML && h.inScope("template", 0) >= 0 {
		h.at = max(h.at, to) // a template's content is not in the DOM's text
		return
	}
	for _, r := range m.piecesOf(from, to) {
		if decode {
			h.withEntities(r.Start, r.End)
		} else {
			h.literal(r.Start, r.End)
		}
	}
}

// withEntities adds text in which HTML's character references count.
func (h *htmlReader) withEntities(start, end int) {
	for at := start; ; {
		i := strings.IndexByte(h.source[at:end], '&')
		if i < 0 {
			break
		}
		at += i
		written := h.source[at : at+entityLength(h.source[at:end])]
		meant := html.UnescapeString(written)
		if meant == written {
			at += len(written)
			continue
		}
		// Some entities need no semicolon, and letters after one are plain text.
		for len(meant) > 1 && meant[len(meant)-1] == written[len(written)-1] {
			meant, written = meant[:len(meant)-1], written[:len(written)-1]
		}
		h.literal(start, at)
		h.decoded(meant, at, at+len(written))
		at += len(written)
		start = at
	}
	h.literal(start, end)
}

// entityLength returns how much of text, which starts with "&", could be an entity.
func entityLength(text string) int {
	n := 1
	for n < len(text) && (isAlphanumeric(text[n]) || n == 1 && text[n] == '#') {
		n++
	}
	if n < len(text) && text[n] == ';' {
		n++
	}
	return n
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// startTag reports whether the tag made an element.
func (h *htmlReader) startTag(token html.Token, r Range) bool {
	t, selfClosing := tagNamed(token.Data), token.Type == html.SelfClosingTagToken
	var id int
	if h.format == Markdown {
		id = h.openInMarkdown(t, token.Attr, r)
	} else {
		if slices.ContainsFunc(token.Attr, isForged) {
			h.forged = append(h.forged, r)
		}
		id = h.openInFile(t, r)
	}
	if id < 0 {
		return false
	}
	h.nodes[id].written = true
	for _, a := range token.Attr {
		h.attribute(a.Key, a.Val)
	}
	h.contentFrom(id, r.End)
	h.at = max(h.at, r.End)
	h.afterPre = t == tagPre || t.name == "textarea" || t.name == "listing"
	foreign := h.format == HTML && (h.inForeign() || isIntegrationPoint(t.name) && h.rawText == "")
	// <a name="x"/> is common in Markdown, and never means to hold what follows.
	if h.nodes[id].has(void) || selfClosing && (foreign || h.format == Markdown && t == tagLink) {
		h.close(id, r.End)
	}
	return true
}

func isForged(a html.Attribute) bool { return strings.HasPrefix(a.Key, numberAttribute) }

// openInMarkdown opens no element that is not allowed.
func (h *htmlReader) openInMarkdown(t *tag, attributes []html.Attribute, r Range) int {
	if t.name == "script" || t.name == "style" {
		h.rawText = t.name
		return -1
	}
	isCheckbox := func(a html.Attribute) bool { return a.Key == "type" && strings.EqualFold(a.Val, "checkbox") }
	if !t.has(allowed) || h.rawText != "" || t.name == "input" && !slices.ContainsFunc(attributes, isCheckbox) {
		return -1
	}
	return h.open(t, r.Start)
}

func (h *htmlReader) openInFile(t *tag, r Range) int {
	if h.inForeign() && !leavesForeign(t) {
		foreign := tag{name: t.name, kind: "inline"}
		switch t.name {
		case "style", "script", "title", "desc":
			foreign.traits = unseen
		case "text":
			foreign.traits = block
		}
		if isIntegrationPoint(t.name) {
			foreign.traits |= scope | special
		}
		return h.push(&foreign, r.Start)
	}
	for h.inForeign() {
		h.pop()
	}
	switch t.name {
	case "html":
		if len(h.nodes) > 0 {
			return -1
		}
	case "head":
		if h.inBody || h.inScope("head", 0) >= 0 {
			return -1
		}
	case "body":
		if h.inBody {
			return -1
		}
		h.enterBody()
	case "form":
		if h.inScope("form", unseen) >= 0 {
			return -1
		}
	case "base", "link", "meta", "title", "style", "script", "noscript", "template":
	default:
		if h.inScope("template", 0) < 0 {
			h.enterBody()
		}
	}
	switch t.name {
	case "script", "style", "title", "textarea", "iframe", "noscript", "noembed", "noframes", "xmp", "plaintext":
		h.rawText = t.name
	}
	return h.open(t, r.Start)
}

func (h *htmlReader) enterBody() {
	if !h.inBody {
		h.inBody = true
		h.close(h.inScope("head", 0), h.at)
	}
}

// endTag reports whether the tag is one that may stand in the document.
func (h *htmlReader) endTag(t *tag, r Range) bool {
	if t.name == h.rawText {
		h.rawText = ""
	}
	switch {
	case h.format == Markdown && (!t.has(allowed) || h.rawText != ""):
		return false
	case t.name == "body" || t.name == "html":
		// They stay open, as in a browser, which puts what follows inside them.
		if id := h.inScope(t.name, scope); id >= 0 {
			h.endings = append(slices.DeleteFunc(h.endings, func(e ending) bool { return e.id == id }), ending{id, r})
		}
	case h.format == HTML && len(h.stack) > 0 && h.nodes[h.top()].name == t.name:
		h.contentTo(h.top(), r.Start)
		h.close(h.top(), r.End)
	default:
		h.end(t, r)
	}
	return true
}

// inForeign reports whether the current element is SVG or MathML that holds more of the same.
func (h *htmlReader) inForeign() bool {
	for _, id := range slices.Backward(h.stack) {
		if n := &h.nodes[id]; n.name == "svg" || n.name == "math" {
			return true
		} else if n.has(special) {
			break
		}
	}
	return false
}

// isIntegrationPoint names the SVG and MathML elements that hold HTML.
func isIntegrationPoint(name string) bool {
	switch name {
	case "foreignobject", "desc", "title", "mi", "mo", "mn", "ms", "mtext":
		return true
	}
	return false
}

// leavesForeign reports whether a start tag ends the SVG or MathML around it.
func leavesForeign(t *tag) bool {
	switch t.name {
	case "blockquote", "body", "br", "center", "dd", "div", "dl", "dt", "embed", "head", "hr", "img", "li", "listing",
		"menu", "meta", "ol", "p", "pre", "ruby", "span", "sub", "sup", "table", "ul", "var":
		return true
	}
	return t.has(heading) || isFormatting(t.name) && t.name != "a" && t.name != "font"
}
