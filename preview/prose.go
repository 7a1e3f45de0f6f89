package preview

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	markup "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
)

// A comment is Markdown without raw HTML or link definitions, so that "use a <div> here" stays as it was typed.
var proseParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithExtensions(extension.NewStrikethroughParser(), extension.NewLinkifyParser()),
	)
})

var proseRenderer = sync.OnceValue(func() markup.Renderer {
	return markup.New(markup.WithHardWraps(), markup.WithExtensions(extension.NewStrikethroughHTMLRenderer()))
})

// proseImage matches the renderer's own images. They become links, since showing a comment must not make a request to
// anyone else. Only a pasted picture, which is ours, is shown.
var proseImage = lazy.Regexp(`<img src="([^"]*)" alt="([^"]*)"[^>]*>`)

var prosePolicy = sync.OnceValue(func() *bluemonday.Policy {
	policy := bluemonday.NewPolicy()
	policy.AllowElements("p", "br", "em", "strong", "del", "code", "pre", "blockquote", "ul", "ol", "li")
	policy.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	policy.AllowAttrs("href").OnElements("a")
	policy.AllowAttrs("src").Matching(regexp.MustCompile(`^pasted/`)).OnElements("img")
	policy.AllowAttrs("alt").OnElements("img")
	policy.AllowURLSchemes("http", "https", "mailto").AllowRelativeURLs(true)
	return policy.RequireNoReferrerOnLinks(true).AddTargetBlankToFullyQualifiedLinks(true)
})

// maxProseMarkup bounds the markers in a comment that is read as Markdown. Thousands of nested ones are slow to parse.
const maxProseMarkup = 2000

// proseHTML renders a comment or a reply.
func proseHTML(text string) string {
	source := []byte(strings.ReplaceAll(text, "\r\n", "\n"))
	markers := 0
	for _, marker := range []string{"[", ">", "*", "_", "- "} {
		markers += strings.Count(text, marker)
	}
	var out strings.Builder
	if markers > maxProseMarkup || proseRenderer().Render(&out, source, proseParser().Parse(source)) != nil {
		return "<pre>" + html.EscapeString(text) + "</pre>"
	}
	return prosePolicy().Sanitize(proseImage().ReplaceAllStringFunc(out.String(), func(image string) string {
		if capture.IsPasted(proseImage().FindStringSubmatch(image)[1]) {
			return proseImage().ReplaceAllString(image, `<img src="pasted/$1" alt="$2">`)
		}
		return proseImage().ReplaceAllString(image, `<a href="$1">image: $2</a>`)
	}))
}
