package preview

import (
	"html"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	markup "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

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

// The parser makes no raw HTML, so the only attributes that a comment's author can fill are those of these nodes.
var proseRenderer = sync.OnceValue(func() markup.Renderer {
	return markup.New(markup.WithHardWraps(), markup.WithExtensions(extension.NewStrikethroughHTMLRenderer(), proseNodes{}))
})

type proseNodes struct{}

func (proseNodes) RendererOptions(*markup.Config) []markup.Option {
	render := markup.NodeRendererFunc(func(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		before, after, status := proseNode(n, source)
		if !entering {
			before = after
		}
		_, err := io.WriteString(w, before)
		return status, err
	})
	return []markup.Option{markup.WithNodeRenderers(map[ast.NodeKind]markup.NodeRenderer{
		ast.KindLink: render, ast.KindAutoLink: render, ast.KindImage: render, ast.KindCodeBlock: render,
	})}
}

// proseNode returns the markup around a node's children, and whether those are shown. An image becomes a link, since
// showing a comment must not make a request to anyone else. Only a pasted picture, which is ours, is shown.
func proseNode(n ast.Node, source []byte) (before, after string, status ast.WalkStatus) {
	switch n := n.(type) {
	case *ast.Link:
		before, after = proseLink(n.Destination.Value(source))
	case *ast.AutoLink:
		before, after = proseLink(n.Destination.Value(source))
		before += html.EscapeString(n.Label.Value(source))
	case *ast.Image:
		address := n.Destination.Value(source)
		if capture.IsPasted(address) {
			return `<img src="pasted/` + html.EscapeString(address) + `" alt="` + html.EscapeString(wordsOf(n, source)) + `">`, "", ast.WalkSkipChildren
		}
		before, after = proseLink(address)
		return before + "image: " + html.EscapeString(wordsOf(n, source)), after, ast.WalkSkipChildren
	case *ast.CodeBlock:
		before, after = "<pre><code>"+html.EscapeString(n.Value.Str(source)), "</code></pre>\n"
	}
	return before, after, ast.WalkContinue
}

// proseLink returns the tags of a link, or none if it leads anywhere but to the web, to mail or into the review.
func proseLink(address string) (start, end string) {
	// URLEscape mends a lone "%", which url.Parse refuses. It also escapes "&" for HTML, which is done below.
	address = strings.ReplaceAll(string(util.URLEscape([]byte(strings.TrimSpace(address)))), "&amp;", "&")
	to, err := url.Parse(address)
	if err != nil || address == "" || !slices.Contains([]string{"", "http", "https", "mailto"}, to.Scheme) {
		return "", ""
	}
	start = `<a href="` + html.EscapeString(to.String())
	if to.Host != "" {
		return start + `" rel="noreferrer noopener" target="_blank">`, "</a>"
	}
	return start + `" rel="noreferrer">`, "</a>"
}

// wordsOf returns a node's text without its markup, on one line.
func wordsOf(n ast.Node, source []byte) (words string) {
	switch n := n.(type) {
	case *ast.Text:
		if words = n.Value.Value(source); n.SoftLineBreak() || n.HardLineBreak() {
			words += " "
		}
	case *ast.CodeSpan:
		words = n.Value.Value(source)
	case *ast.AutoLink:
		words = n.Label.Value(source)
	}
	for child := range n.Children() {
		words += wordsOf(child, source)
	}
	return words
}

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
	return out.String()
}
