package dialect

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// A Grammar is a dialect's parsers, each list in the order in which they are tried.
type Grammar struct {
	Blocks []parser.BlockParser
	// Inlines come before the usual ones. HTML says whether raw HTML and <addresses> are among those.
	Inlines []parser.InlineParser
	HTML    bool
	// Paragraphs come before tables are made.
	Paragraphs []parser.ParagraphTransformer
	Trees      []parser.ASTTransformer
}

// blocks returns CommonMark's parsers in goldmark's order, with some of a dialect's own in front.
func blocks(list, item, math parser.BlockParser, own ...parser.BlockParser) []parser.BlockParser {
	return append(own,
		underlines{parser.NewSetextHeadingParser()}, parser.NewThematicBreakParser(), list, item, parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), math, parser.NewBlockquoteParser(),
		parser.NewHTMLBlockParser(), parser.NewParagraphParser())
}

// GitHub is CommonMark with a parser for math, and the containers whose names leave no doubt.
func GitHub(math parser.BlockParser) Grammar {
	return Grammar{Blocks: blocks(parser.NewListParser(), parser.NewListItemParser(), math, containers{knownOnly: true}), HTML: true}
}

// VitePress is [GitHub] with any container, includes, ids on headings and Vue's expressions.
func VitePress(math parser.BlockParser) Grammar {
	return Grammar{
		Blocks:  blocks(parser.NewListParser(), parser.NewListItemParser(), math, containers{}, wholeLine{trigger: "<", rule: vueInclude, what: Include}),
		Inlines: []parser.InlineParser{templates{}, attributeLists{}},
		HTML:    true,
	}
}

// MkDocs is Python-Markdown's blocks, with the extensions that sites commonly use. Inline markup is read as CommonMark.
func MkDocs(math parser.BlockParser) Grammar {
	list := lists{BlockParser: parser.NewListParser(), fourSpaces: true}
	return Grammar{
		Blocks: blocks(list, items{list}, math,
			admonitions{}, slashBlocks{}, definitions{}, snippets{}, references{}, tightHeadings{}, markdownInHTML{}, afterBox{},
			wholeLine{trigger: "{", rule: statement, what: Template}, wholeLine{trigger: "*", rule: abbreviation, what: Abbreviation}),
		Inlines:    []parser.InlineParser{templates{statements: true}, attributeLists{everywhere: true}, icons{}},
		HTML:       true,
		Paragraphs: []parser.ParagraphTransformer{pipesInCode{}},
	}
}

// MDX has JSX in place of HTML, and no indented code, so any block may be indented at will.
// isBlock reports whether an HTML tag of some name makes a block.
func MDX(math parser.BlockParser, isBlock func(name string) bool) Grammar {
	list := lists{BlockParser: parser.NewListParser()}
	return Grammar{
		Blocks: []parser.BlockParser{
			modules{}, flowTags{}, containers{anyIndent: true}, indented{underlines{parser.NewSetextHeadingParser()}},
			indented{parser.NewThematicBreakParser()}, list, items{list}, indented{parser.NewATXHeadingParser()}, fences{},
			indented{math}, indented{parser.NewBlockquoteParser()}, indented{parser.NewParagraphParser()},
		},
		Inlines: []parser.InlineParser{attributeLists{}, inlineTags{}},
		Trees:   []parser.ASTTransformer{nesting{isBlock}},
	}
}

// A Meter hears what a parse costs, and how far the reading of a block reaches. A parse needs one under [MeterKey].
type Meter interface {
	// Looked is called each time that a parser looks ahead, from one offset to another.
	Looked(from, to int)
	// Made is called for tags, their properties and expressions, of which one line may hold any number.
	Made(count, at int)
	// Unpaired is called for a tag at the top level that has no partner, which an edit anywhere could give it.
	Unpaired()
}

// MeterKey is the key of the [Meter] in a parser's context.
var MeterKey = parser.NewContextKey()

func looked(pc parser.Context, from, to int) { pc.Get(MeterKey).(Meter).Looked(from, to) }

// A rule is a regular expression that is compiled on first use.
type rule func() *regexp.Regexp

func ruleOf(pattern string) rule {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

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
