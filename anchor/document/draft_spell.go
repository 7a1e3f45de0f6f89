package document

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// source writes the draft out.
func (w *draft) source(escape func(string) string) (string, error) {
	var out strings.Builder
	for i := 0; i < len(w.parts); i++ {
		p := w.parts[i]
		if p.role != fresh {
			out.WriteString(p.source)
			continue
		}
		// What must be escaped depends on the neighbours, so new tokens are written together.
		var text strings.Builder
		for text.WriteString(p.source); i+1 < len(w.parts) && w.parts[i+1].role == fresh && w.parts[i+1].node == p.node; i++ {
			text.WriteString(w.parts[i+1].source)
		}
		spelt, err := w.spell(text.String(), p.node, escape)
		if err != nil {
			return "", err
		}
		out.WriteString(spelt)
	}
	return out.String(), nil
}

var (
	errCannotSplit = errors.New("only a paragraph can be split by a blank line")
	blankLines     = lazy.Regexp(`[ \t]*\n\s*\n[ \t]*`)
)

// spell writes new text as its place in the source, inside a node, needs it.
func (w *draft) spell(text string, node int, escape func(string) string) (string, error) {
	var inCell, oneLine bool
	for id := node; id >= 0 && w.format == Markdown; id = int(w.nodes[id].parent) {
		if n := &w.nodes[id]; !n.written {
			inCell = inCell || n.kind == "tableCell"
			oneLine = oneLine || inCell || n.has(heading) || n.kind == "boxTitle" || n.name == "dt"
		}
	}
	switch {
	case node >= 0 && w.nodes[node].tag == tagProp:
		text = escapeProp(text, w.Document.source[w.nodes[node].outer.end])
	case !w.isLiteral(node):
		text = escape(text)
	case inCell && w.dialect != MkDocs:
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	if block := w.blockOf(node); blankLines().MatchString(text) && !w.keepsSpace(node) {
		switch {
		case block < 0 || oneLine || w.nodes[block].written && (w.nodes[block].tag != tagP || w.dialect == MDX):
			return "", errCannotSplit
		case w.nodes[block].written:
			text = blankLines().ReplaceAllLiteralString(text, w.paragraphBreak(block))
		default:
			text = blankLines().ReplaceAllLiteralString(text, "\n\n")
		}
	}
	if oneLine {
		return strings.ReplaceAll(text, "\n", " "), nil
	}
	lines, margin, lineEnd := strings.Split(text, "\n"), w.margin(node), w.lineEnd(w.target.Start)
	for i := 1; i < len(lines); i++ {
		if lines[i] == "" && i < len(lines)-1 {
			lines[i] = strings.TrimRight(margin, " \t")
		} else {
			lines[i] = margin + lines[i]
		}
	}
	return strings.Join(lines, lineEnd), nil
}

// isLiteral reports whether text in a node is written without escapes, as in Markdown's code and math.
func (d *Document) isLiteral(id int) bool {
	for ; id >= 0 && d.format == Markdown; id = int(d.nodes[id].parent) {
		if n := &d.nodes[id]; !n.written && (n.tag == tagCode || n.kind == "math") {
			return true
		}
	}
	return false
}

// paragraphBreak ends a <p> and starts another like it.
func (d *Document) paragraphBreak(id int) string {
	var out strings.Builder
	start := int(d.nodes[id].outer.start)
	out.WriteString("</p>\n")
	if indent := d.source[d.lineAround(start).Start:start]; d.format == HTML && isBlank(indent) {
		out.WriteString(indent)
	}
	out.WriteString("<p")
	for _, a := range d.attributesOf(id) {
		if a.name != "id" {
			writeAttribute(&out, a.name, a.value)
		}
	}
	return out.String() + ">"
}

// margin returns what starts a further line of a Markdown element: the "> " of
// its quotes and the indent of its list items.
func (w *draft) margin(id int) string {
	if id = w.blockOf(id); id < 0 || w.format != Markdown {
		return ""
	}
	n := &w.nodes[id]
	start := int(n.content.start)
	if n.written || n.kind == "paragraph" || n.tag == tagPre && strings.ContainsAny(w.Document.source[n.outer.start:][:1], "`~") {
		start = int(n.outer.start)
	}
	lead := w.Document.source[w.lineAround(start).Start:start]
	switch w.dialect {
	case MDX:
		lead, _, _ = strings.Cut(lead, "<") // The text may follow a tag.
	case MkDocs:
		lead = itemMarker().ReplaceAllLiteralString(lead, "    ")
	}
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, noteLabel().ReplaceAllLiteralString(lead, "    "))
}

// itemMarker starts an item or a definition, whose further lines Python-Markdown wants indented by four.
var itemMarker = lazy.Regexp(`(?:[-*+:]|\d+\.)[ \t]+`)

// noteLabel starts a footnote, whose further lines are indented by four however long it is.
var noteLabel = lazy.Regexp(`\[\^[^\]]*\]: *`)
