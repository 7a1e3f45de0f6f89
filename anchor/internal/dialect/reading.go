package dialect

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// What the parsers share: ways to read goldmark's current line.

// A rule is a regular expression that is compiled on first use.
type rule func() *regexp.Regexp

func ruleOf(pattern string) rule { return lazy.Regexp(pattern) }

// find matches a span of the source. It returns the span of each group, with an empty one for a group that is absent, or nil.
func (r rule) find(source []byte, in Span) (groups []Span) {
	match := r().FindSubmatchIndex(source[in.Start:in.End])
	for i := 0; i < len(match); i += 2 {
		if match[i] < 0 {
			groups = append(groups, Span{})
		} else {
			groups = append(groups, Span{Start: in.Start + match[i], End: in.Start + match[i+1]})
		}
	}
	return groups
}

// restOfLine returns what the reader has yet to read of its line, without the white space around it.
func restOfLine(reader text.Reader) Span {
	_, segment := reader.PeekLine()
	line := reader.Source()[segment.Start:segment.Stop]
	start := segment.Stop - len(bytes.TrimLeft(line, " \t"))
	return Span{Start: start, End: max(start, segment.Start+len(bytes.TrimRight(line, " \t\n")))}
}

func textOf(reader text.Reader, s Span) string { return string(reader.Source()[s.Start:s.End]) }

func isEmpty(s Span) bool { return s.Start == s.End }

func indentOf(reader text.Reader) int {
	line, _ := reader.PeekLine()
	width, _ := util.IndentWidth(line, reader.LineOffset())
	return width
}

// skipIndent reads an indent of some width, or a blank line. It reports false, and reads nothing, if there is neither.
func skipIndent(reader text.Reader, width int) bool {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) {
		reader.AdvanceToEOL()
		return true
	}
	length, padding := util.IndentPosition(line, reader.LineOffset(), width)
	if length >= 0 {
		reader.AdvanceAndSetPadding(length, padding)
	}
	return length >= 0
}

// interrupter has the usual answers of a block parser: it can end a paragraph, and takes no indented line.
type interrupter struct{}

func (interrupter) CanInterruptParagraph() bool                 { return true }
func (interrupter) CanAcceptIndentedLine() bool                 { return false }
func (interrupter) Close(ast.Node, text.Reader, parser.Context) {}

func (interrupter) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }

// advanceTo reads up to an offset in the reader's line.
func advanceTo(reader text.Reader, offset int) {
	_, at := reader.Position()
	reader.Advance(offset - at.Start + at.Padding)
}
