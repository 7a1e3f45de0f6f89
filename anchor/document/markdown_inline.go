package document

import (
	"strings"

	"github.com/yuin/goldmark-emoji/v2/definition"
	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/sidenote-lsp/sidenote/anchor/internal/dialect"
)

var (
	entityDecoder                = text.NewDecoder()
	tagEm, tagStrong, tagDel     = tags["em"], tags["strong"], tags["del"]
	tagImage, tagBreak, tagInput = tags["img"], tags["br"], tags["input"]
)

func (m *markdownReader) inlines(first ast.Node) {
	for n, previous := first, -1; n != nil; n = n.NextSibling() {
		next := len(m.nodes)
		switch n := n.(type) {
		case *dialect.Verbatim:
			m.chip(n)
		case *dialect.Element:
			m.inlineComponent(n)
		case *dialect.Attributes:
			m.attributeList(n, previous)
		case *ast.Text:
			m.plainText(n)
		case *ast.CodeSpan:
			m.codeSpan(n)
		case *ast.Emphasis:
			m.delimited(tagEm, n, 1)
		case *ast.Strong:
			m.delimited(tagStrong, n, 2)
		case *gfm.Strikethrough:
			width := 1
			_, sharesTildes := n.FirstChild().(*gfm.Strikethrough) // as in "~~a~ b~"
			if strings.HasPrefix(m.source[max(m.at, n.Pos()):], "~~") && !sharesTildes {
				width = 2
			}
			m.delimited(tagDel, n, width)
		case *ast.Link:
			m.link(n)
		case *ast.Image:
			m.image(n)
		case *ast.AutoLink:
			outer, label := n.Text.Index(), n.Label.Index()
			id := m.openInline(tagLink, outer.Start)
			m.address(id, "href", n.Destination, text.MultiLineValue{})
			m.fill(id, Range{label.Start, label.Stop}, outer.Stop)
		case *ast.RawHTML:
			m.inlineTag(n)
		case *gfm.FootnoteReference:
			m.cite(n)
		case *math:
			t := tagMathInline
			if n.display {
				t = tagMathDisplay
			}
			m.fill(m.openInline(t, n.outer.Start), n.tex, n.outer.End)
		case *checkbox:
			id := m.open(tagInput, n.Pos())
			m.attribute("type", "checkbox")
			if m.source[n.Pos()+1] != ' ' {
				m.attribute("checked", "")
			}
			m.close(id, n.Pos()+len("[x]"))
			m.supply(" ")
		}
		previous = next
	}
}

// openInline opens nothing inside an image's description.
func (m *markdownReader) openInline(t *tag, start int) int {
	if m.alt != nil {
		return -1
	}
	return m.open(t, start)
}

// fill gives an element its literal content and closes it at end.
func (m *markdownReader) fill(id int, content Range, end int) {
	m.contentFrom(id, content.Start)
	m.contentTo(id, content.End)
	m.write("", content.Start, content.End)
	m.close(id, end)
}

// write adds source that renders as meant or, if that is "", as itself.
func (m *markdownReader) write(meant string, start, end int) {
	switch {
	case start >= end:
		return
	case m.alt != nil && meant == "":
		m.alt.WriteString(m.source[start:end])
	case m.alt != nil:
		m.alt.WriteString(meant)
	case meant == "":
		m.literal(start, end)
	default:
		m.decoded(meant, start, end)
	}
	m.at = max(m.at, end)
}

func (m *markdownReader) plainText(n *ast.Text) {
	index := n.Value.Index()
	// goldmark leaves the unused part of a closing "***" at the start of the run.
	shift := max(m.at-index.Start, 0)
	start, end := index.Start+shift, index.Stop+shift
	if index.IsEmpty() {
		start, end = m.at, m.at
	}
	if !n.SoftLineBreak() && !n.HardLineBreak() {
		m.withEscapes(start, end)
		return
	}
	newline := m.seek('\n', end)
	if m.source[newline-1] != '\\' {
		end = start + len(strings.TrimRight(m.source[start:end], " \t"))
	}
	m.withEscapes(start, end)
	if n.HardLineBreak() {
		m.close(m.openInline(tagBreak, end), newline)
		m.breaks = false // the line end that follows says so
	}
	m.write("", newline, newline+1)
}

// withEscapes adds text in which backslashes, entities and emoji names count.
func (m *markdownReader) withEscapes(start, end int) {
	for at := start; at < end; at++ {
		if c := m.source[at]; c != '\\' && c != '&' && c != ':' {
			continue
		}
		if meant, length := m.escapeAt(at, end); length > 0 {
			m.write("", start, at)
			m.write(meant, at, at+length)
			start = at + length
			at = start - 1
		}
	}
	m.write("", start, end)
}

// maxEmojiName is a little over the length of the longest emoji name.
const maxEmojiName = 48

func (m *markdownReader) escapeAt(at, end int) (meant string, length int) {
	rest := m.source[at:end]
	switch rest[0] {
	case '\\':
		if len(rest) > 1 && util.IsPunct(rest[1]) && m.dialect.takesBackslash(rest[1]) {
			return rest[1:2], 2
		}
	case '&':
		length = entityLength(rest)
		if meant := string(entityDecoder.Decode(m.bytes[at : at+length])); meant != rest[:length] {
			return meant, length
		}
	case ':':
		name, _, closed := strings.Cut(rest[1:min(len(rest), maxEmojiName)], ":")
		if !closed || name == "" || strings.Contains(name, " ") || at > 0 && isAlphanumeric(m.source[at-1]) {
			break
		}
		if emoji, ok := definition.Github().Get(name); ok && emoji.IsUnicode() {
			return string(emoji.Unicode), len(name) + 2
		}
	}
	return "", 0
}

// delimited adds emphasis and its like, whose markers are width bytes each.
func (m *markdownReader) delimited(t *tag, n ast.Node, width int) {
	start := max(m.at, n.Pos())
	id := m.openInline(t, start)
	m.at = start + width
	m.contentFrom(id, m.at)
	m.inlines(n.FirstChild())
	closer := m.seek(m.source[start], m.at)
	m.contentTo(id, closer)
	m.close(id, closer+width)
}

func (m *markdownReader) codeSpan(n *ast.CodeSpan) {
	start := m.seek('`', m.at)
	ticks := len(m.source) - start - len(strings.TrimLeft(m.source[start:], "`"))
	var lines []text.Index
	inCell := n.Value.IsOwned() // goldmark took out a "\|", and the place with it
	if inCell {
		lines = []text.Index{{Start: start + ticks, Stop: m.closingTicks(start+ticks, ticks)}}
	} else {
		lines = n.Value.Indices()
	}
	first, last := &lines[0], &lines[len(lines)-1]
	end := m.seek('`', last.Stop) + ticks
	isSpace := func(at int) bool { return m.source[at] == ' ' || m.source[at] == '\n' }
	if isSpace(first.Start) && isSpace(last.Stop-1) && !n.IsBlank(m.bytes) {
		first.Start++
		last.Stop--
	}
	id := m.openInline(tagCode, start)
	m.contentFrom(id, first.Start)
	m.contentTo(id, last.Stop)
	for _, line := range lines {
		at := line.Start
		for inCell {
			i := strings.Index(m.source[at:line.Stop], `\|`)
			if i < 0 {
				break
			}
			m.write("", at, at+i)
			m.write("|", at+i, at+i+2)
			at += i + 2
		}
		if line.Stop > at && m.source[line.Stop-1] == '\n' {
			m.write("", at, line.Stop-1)
			m.write(" ", line.Stop-1, line.Stop)
		} else {
			m.write("", at, line.Stop)
		}
	}
	m.close(id, end)
}

// closingTicks returns where the next run of exactly count backticks starts.
func (m *markdownReader) closingTicks(from, count int) int {
	for {
		start := m.seek('`', from)
		from = len(m.source) - len(strings.TrimLeft(m.source[start:], "`"))
		if from-start == count || from == len(m.source) {
			return start
		}
	}
}

func (m *markdownReader) link(n *ast.Link) {
	id := m.openInline(tagLink, n.Pos())
	m.address(id, "href", n.Destination, n.Title)
	m.at = n.Pos() + len("[")
	m.contentFrom(id, m.at)
	m.inlines(n.FirstChild())
	bracket := m.seek(']', m.at)
	m.contentTo(id, bracket)
	m.close(id, m.linkEnd(bracket, n.Reference, n.Destination, n.Title))
}

func (m *markdownReader) image(n *ast.Image) {
	id := m.openInline(tagImage, n.Pos())
	m.address(id, "src", n.Destination, n.Title)
	outer := m.alt
	if outer == nil {
		m.alt = new(strings.Builder)
	}
	m.at = n.Pos() + len("![")
	m.inlines(n.FirstChild())
	if id >= 0 {
		m.attribute("alt", m.alt.String())
	}
	m.alt = outer
	m.close(id, m.linkEnd(m.seek(']', m.at), n.Reference, n.Destination, n.Title))
}

func (m *markdownReader) address(id int, name string, destination text.SingleLineValue, title text.MultiLineValue) {
	if id < 0 {
		return
	}
	// One long definition can be copied into any number of links.
	m.budget.spend(stepsPerByte/4*(len(destination.Bytes(m.bytes))+len(title.Bytes(m.bytes))), m.at, "links to long definitions")
	// Values that goldmark returns point into its copy of the source, which must not be kept.
	value, index := destination.Value(m.bytes), destination.Index()
	if written := m.source[index.Start:index.Stop]; written == value {
		m.attribute(name, written)
	} else {
		m.attribute(name, strings.Clone(value))
	}
	if !title.IsEmpty() {
		m.attribute("title", strings.Clone(title.Value(m.bytes)))
	}
}

// linkEnd returns where a link ends, given the bracket that ends its text.
func (m *markdownReader) linkEnd(bracket int, reference *ast.ReferenceLink, destination text.SingleLineValue, title text.MultiLineValue) int {
	after := func(value text.MultiLineValue) int {
		if lines := value.Indices(); len(lines) > 0 {
			return lines[len(lines)-1].Stop
		}
		return 0
	}
	switch {
	case reference == nil:
		return m.seek(')', max(bracket, destination.Index().Stop, after(title)+1)) + 1
	case reference.ReferenceLinkKind == ast.ReferenceLinkKindShortcut:
		return bracket + 1
	}
	return m.seek(']', max(bracket+1, after(reference.Value))) + 1
}
