package document

import (
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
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
