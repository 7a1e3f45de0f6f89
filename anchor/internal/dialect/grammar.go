package dialect

import "github.com/yuin/goldmark/v2/parser"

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
	// Made is called for tags, their properties, expressions and icons, of which one line may hold any number.
	Made(count, at int)
	// Unpaired is called for a tag at the top level that has no partner, which an edit anywhere could give it.
	Unpaired()
}

// MeterKey is the key of the [Meter] in a parser's context.
var MeterKey = parser.NewContextKey()

func meterOf(pc parser.Context) Meter { return pc.Get(MeterKey).(Meter) }
