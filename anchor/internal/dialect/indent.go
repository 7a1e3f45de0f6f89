package dialect

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// indented lets one of goldmark's parsers take a line of any indent.
type indented struct{ parser.BlockParser }

func (indented) CanAcceptIndentedLine() bool { return true }

// unindented runs a step from the end of the line's indent, and goes back there unless the step took the line.
func unindented(reader text.Reader, pc parser.Context, step func() (took bool)) {
	line, at := reader.Position()
	offset, indent := pc.BlockOffset(), pc.BlockIndent()
	if rest := restOfLine(reader); !isEmpty(rest) {
		advanceTo(reader, rest.Start)
	}
	pc.SetBlockOffset(0)
	pc.SetBlockIndent(0)
	if !step() {
		reader.SetPosition(line, at)
		reader.Advance(0) // It forgets the line that it has peeked at.
	}
	pc.SetBlockOffset(offset)
	pc.SetBlockIndent(indent)
}

func (p indented) Open(parent ast.Node, reader text.Reader, pc parser.Context) (n ast.Node, state parser.State) {
	unindented(reader, pc, func() bool {
		n, state = p.BlockParser.Open(parent, reader, pc)
		return n != nil
	})
	return n, state
}

func (p indented) Continue(n ast.Node, reader text.Reader, pc parser.Context) (state parser.State) {
	start := restOfLine(reader).Start
	unindented(reader, pc, func() bool {
		state = p.BlockParser.Continue(n, reader, pc)
		_, at := reader.Position()
		return at.Start > start
	})
	return state
}

// fences reads fenced code at any indent. Its lines lose as much indent as the opening fence has.
type fences struct{ interrupter }

type openFence struct {
	marker []byte
	indent int
}

var fenceKey = parser.NewContextKey()

func (fences) Trigger() []byte             { return []byte("`~") }
func (fences) CanAcceptIndentedLine() bool { return true }

func (fences) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	rest := restOfLine(reader)
	line := reader.Source()[rest.Start:rest.End]
	info := bytes.TrimLeft(line, string(line[:1]))
	marker := line[:len(line)-len(info)]
	if len(marker) < 3 || line[0] == '`' && bytes.IndexByte(info, '`') >= 0 {
		return nil, parser.NoChildren
	}
	pc.Set(fenceKey, openFence{marker, indentOf(reader)})
	words := text.NewIndex(rest.End-len(bytes.TrimLeft(info, " \t")), rest.End)
	return ast.NewCodeBlock(ast.CodeBlockKindFenced, text.Lines{}, ast.WithCodeBlockInfo(text.NewSingleLineValueFromIndex(words, reader.Decoder()))), parser.NoChildren
}

func (fences) Continue(n ast.Node, reader text.Reader, pc parser.Context) parser.State {
	fence, rest := pc.Get(fenceKey).(openFence), restOfLine(reader)
	defer reader.AdvanceToEOL()
	if line := reader.Source()[rest.Start:rest.End]; bytes.HasPrefix(line, fence.marker) && len(bytes.TrimLeft(line, string(line[:1]))) == 0 {
		return parser.Close
	}
	skipIndent(reader, min(fence.indent, indentOf(reader)))
	if _, line := reader.Position(); line.Start < line.Stop {
		n.(*ast.CodeBlock).Value.AppendSegment(line)
	}
	return parser.Continue | parser.NoChildren
}
