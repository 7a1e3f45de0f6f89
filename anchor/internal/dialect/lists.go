package dialect

import (
	"bytes"
	"strconv"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// lists reads a list as MDX does, at any indent, or else as Python-Markdown does: what belongs to an item is indented by
// four spaces whatever its marker, any bullet goes on with any other, and only inside an item does a list end a paragraph.
type lists struct {
	parser.BlockParser // goldmark's own, for its triggers and to tell tight from loose
	fourSpaces         bool
}

// A marker is the "-" or "12." that starts an item.
type marker struct {
	Span
	number  int // -1 for a bullet
	isAlone bool
}

func (p lists) markerAt(reader text.Reader) (m marker, ok bool) {
	const maxDigits = 9
	rest := restOfLine(reader)
	line := reader.Source()[rest.Start:rest.End]
	digits := len(line) - len(bytes.TrimLeft(line, "0123456789"))
	if digits == len(line) || digits > maxDigits || digits+1 < len(line) && !util.IsSpace(line[digits+1]) {
		return m, false
	}
	m = marker{Span: Span{Start: rest.Start, End: rest.Start + digits + 1}, number: -1, isAlone: digits+1 == len(line)}
	c := line[digits]
	if digits > 0 {
		m.number, _ = strconv.Atoi(string(line[:digits]))
		return m, c == '.' || c == ')' && !p.fourSpaces
	}
	isRule := c != '+' && len(bytes.TrimRight(line, string(c)+" \t")) == 0 && bytes.Count(line, line[:1]) >= 3
	return m, (c == '-' || c == '*' || c == '+') && !isRule
}

func (p lists) CanAcceptIndentedLine() bool { return !p.fourSpaces }

func (p lists) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m, ok := p.markerAt(reader)
	if last := pc.LastOpenedBlock().Node; ok && ast.IsParagraph(last) && last.Parent() == parent {
		ok = !m.isAlone && (p.fourSpaces && parent.Kind() == ast.KindListItem || !p.fourSpaces && (m.number == -1 || m.number == 1))
	}
	if !ok || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	list := ast.NewList(reader.Source()[m.End-1])
	list.Start = max(m.number, 0)
	return list, parser.HasChildren
}

func (p lists) Continue(n ast.Node, reader text.Reader, _ parser.Context) parser.State {
	list := n.(*ast.List)
	if line, _ := reader.PeekLine(); util.IsBlank(line) || indentOf(reader) >= list.LastChild().(*ast.ListItem).Offset() {
		return parser.Continue | parser.HasChildren
	}
	if m, ok := p.markerAt(reader); ok && (reader.Source()[m.End-1] == list.Marker || p.fourSpaces && m.number < 0 && !list.IsOrdered()) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

// items reads the items of [lists].
type items struct{ lists }

func (items) Close(ast.Node, text.Reader, parser.Context) {}

func (p items) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	m, ok := p.markerAt(reader)
	if !ok || parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	item, from := ast.NewListItem(), reader.LineOffset()
	advanceTo(reader, m.End)
	width, state := reader.LineOffset()-from+1, parser.NoChildren
	if !m.isAlone {
		advanceTo(reader, restOfLine(reader).Start)
		width, state = reader.LineOffset()-from, parser.HasChildren
	}
	if p.fourSpaces {
		width = 4
	}
	item.SetOffset(width)
	return item, state
}

func (items) Continue(n ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if skipIndent(reader, n.(*ast.ListItem).Offset()) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

// definitions reads ":   Meaning" below a paragraph, each line of which is then a term.
type definitions struct{ interrupter }

func (definitions) Trigger() []byte { return []byte{':'} }

func (definitions) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, last := restOfLine(reader), parent.LastChild()
	if _, follows := last.(*Definition); !follows && !ast.IsParagraph(last) || line.End-line.Start < 3 || !util.IsSpace(reader.Source()[line.Start+1]) {
		return nil, parser.NoChildren
	}
	advanceTo(reader, line.Start+1)
	advanceTo(reader, restOfLine(reader).Start)
	return made(&Definition{}, line.Start), parser.HasChildren
}

func (definitions) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if skipIndent(reader, 4) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

func (definitions) Close(n ast.Node, reader text.Reader, _ parser.Context) {
	terms, ok := n.PreviousSibling().(*ast.Paragraph)
	if !ok {
		return
	}
	for _, line := range terms.Source() {
		term := made(&Term{}, line.Start)
		term.AppendSource(line.TrimRightSpace(reader.Source()))
		n.Parent().InsertBefore(n, term)
	}
	n.Parent().RemoveChild(terms)
}
