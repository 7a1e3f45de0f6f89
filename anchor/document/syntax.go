package document

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/sidenote-lsp/sidenote/anchor/internal/dialect"
)

// markdownParsers has a parser for each dialect.
var markdownParsers = [...]func() parser.Parser{
	GitHub: parserOf(dialect.GitHub), MkDocs: parserOf(dialect.MkDocs), VitePress: parserOf(dialect.VitePress),
	MDX: parserOf(func(math parser.BlockParser) dialect.Grammar { return dialect.MDX(math, isHTMLBlock) }),
}

// parserOf adds GitHub's inline syntax, tables and footnotes to a grammar. It lists goldmark's own parsers, in goldmark's
// order, so that some can be metered.
func parserOf(grammar func(math parser.BlockParser) dialect.Grammar) func() parser.Parser {
	return sync.OnceValue(func() parser.Parser {
		g := grammar(mathBlockParser{})
		inlines := []parser.InlineParser{checkboxParser{}, meteredCode{parser.NewCodeSpanParser()}, mathParser{}, meteredLinks{parser.NewLinkParser()}}
		if inlines = append(inlines, g.Inlines...); g.HTML {
			inlines = append(inlines, parser.NewAutoLinkParser(), parser.NewRawHTMLParser())
		}
		inlines = append(inlines, meteredEmphasis{parser.NewEmphasisParser()}, bareLinkParser{takesBackslash: !g.HTML})
		paragraphs := inOrder[parser.ParagraphTransformer](paragraphMeter{}, parser.LinkReferenceParagraphTransformer)
		for _, p := range g.Paragraphs {
			paragraphs = append(paragraphs, util.Prioritized(p, 150)) // Tables are made at 200.
		}
		return parser.New(
			parser.WithDefaultParsers(false),
			parser.WithBlockParsers(inOrder(append([]parser.BlockParser{depthGuard{}}, g.Blocks...)...)...),
			parser.WithInlineParsers(append(inOrder(inlines...), util.Prioritized[parser.InlineParser](markMeter{}, -1))...),
			parser.WithParagraphTransformers(paragraphs...),
			parser.WithASTTransformers(inOrder(g.Trees...)...),
			parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewFootnoteParser()),
		)
	})
}

// inOrder gives priorities 0, 100, 200 and so on. The extensions place themselves among those.
func inOrder[T any](values ...T) []util.PrioritizedValue[T] {
	ordered := make([]util.PrioritizedValue[T], len(values))
	for i, value := range values {
		ordered[i] = util.Prioritized(value, 100*i)
	}
	return ordered
}

func parseMarkdown(x Dialect, source []byte, limit *budget, context parser.Context) ast.Node {
	context.Set(budgetKey, limit)
	context.Set(dialect.MeterKey, limit)
	return markdownParsers[x]().Parse(source, parser.WithContext(context))
}

var (
	kindCheckbox  = ast.NewNodeKind("Checkbox")
	kindMath      = ast.NewNodeKind("Math")
	kindMathBlock = ast.NewNodeKind("MathBlock")
)

// checkbox is the "[x]" of a task. Unlike goldmark's, it has a place in the
// source and needs a space after it, so "[x](address)" stays a link.
type checkbox struct {
	ast.BaseInline
	end int // after the spaces that follow it
}

func (*checkbox) Kind() ast.NodeKind          { return kindCheckbox }
func (n *checkbox) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type checkboxParser struct{}

func (checkboxParser) Trigger() []byte { return []byte{'['} }

func (checkboxParser) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if parent.HasChildren() || parent.PreviousSibling() != nil || !ast.IsParagraph(parent) || parent.Parent().Kind() != ast.KindListItem {
		return nil
	}
	line, segment := reader.PeekLine()
	if len(line) < 3 || line[2] != ']' || line[1] != ' ' && line[1]|0x20 != 'x' || len(line) > 3 && !util.IsSpace(line[3]) {
		return nil
	}
	length := len(line) - len(bytes.TrimLeft(line[3:], " \t"))
	reader.Advance(length)
	n := &checkbox{end: segment.Start + length}
	n.Init(n)
	return n
}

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
