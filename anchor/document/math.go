package document

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

var kindMath, kindMathBlock = ast.NewNodeKind("Math"), ast.NewNodeKind("MathBlock")

// math is TeX inside a line: $x$, $`x`$ or $$x$$.
type math struct {
	ast.BaseInline
	outer, tex Range
	display    bool
}

func (*math) Kind() ast.NodeKind          { return kindMath }
func (n *math) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte{'$'} }

// Parse leaves prices alone: a single "$" opens only before, and closes only
// after, something that is not a space, and neither may touch a word outside.
// No delimiter is part of a longer run of dollars, as in "tiers $, $$ and $$$".
func (mathParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	closer := "$"
	switch {
	case bytes.HasPrefix(line, []byte("$$")):
		closer = "$$"
	case bytes.HasPrefix(line, []byte("$`")):
		closer = "`$"
	}
	width := len(closer)
	dollar := width
	for dollar < len(line) && line[dollar] != '$' {
		if line[dollar] == '\\' {
			dollar++
		}
		dollar++
	}
	stop := dollar - bytes.IndexByte([]byte(closer), '$')
	if stop <= width || stop >= len(line) || !bytes.HasPrefix(line[stop:], []byte(closer)) {
		return nil
	}
	tex, end := line[width:stop], stop+width
	before := reader.PrecedingCharacter()
	if closer != "`$" && (before == '$' || width == 2 && end < len(line) && line[end] == '$') {
		return nil
	}
	if width == 1 {
		if util.IsSpace(tex[0]) || util.IsSpace(tex[len(tex)-1]) || bytes.IndexByte(tex, '`') >= 0 || bytes.Contains(tex, []byte("](")) ||
			before < 0x80 && isAlphanumeric(byte(before)) || end < len(line) && (isAlphanumeric(line[end]) || line[end] == '{' || line[end] == '$') {
			return nil
		}
	}
	reader.Advance(end)
	at := segment.Start
	n := &math{outer: Range{at, at + end}, tex: Range{at + width, at + stop}, display: closer == "$$"}
	n.Init(n)
	return n
}

// mathBlock is TeX on the lines between "$$" and "$$".
type mathBlock struct {
	ast.BaseBlock
	lines []text.Segment
	end   int
}

func (*mathBlock) Kind() ast.NodeKind          { return kindMathBlock }
func (n *mathBlock) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte                             { return []byte{'$'} }
func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}
func (mathBlockParser) CanInterruptParagraph() bool                 { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool                 { return false }

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	_, segment := reader.PeekLine()
	source := reader.Source()
	segment = segment.TrimLeftSpace(source)
	rest, opens := bytes.CutPrefix(source[segment.Start:segment.Stop], []byte("$$"))
	// TeX may start on the opening line, but "$$ for two" is prose.
	if !opens || bytes.IndexByte(rest, '$') >= 0 || !util.IsBlank(rest) && bytes.IndexByte(rest, '\\') < 0 {
		return nil, parser.NoChildren
	}
	n := &mathBlock{end: segment.TrimRightSpace(source).Stop}
	n.Init(n)
	if !util.IsBlank(rest) {
		n.lines = append(n.lines, segment.WithStart(segment.Start+2))
	}
	reader.AdvanceToEOL()
	return n, parser.NoChildren
}

// Continue stops at a blank line, so that an unclosed block does not take the rest of the file.
func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if util.IsBlank(line) {
		return parser.Close
	}
	n, source := node.(*mathBlock), reader.Source()
	segment = text.NewSegment(segment.Start, segment.Stop)
	n.end = segment.TrimRightSpace(source).Stop
	reader.AdvanceToEOL()
	if !bytes.HasSuffix(source[segment.Start:n.end], []byte("$$")) {
		n.lines = append(n.lines, segment)
		return parser.Continue | parser.NoChildren
	}
	if last := segment.WithStop(n.end - 2); !last.IsBlank(source) {
		n.lines = append(n.lines, last)
	}
	return parser.Close
}
