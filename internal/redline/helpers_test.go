package redline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
)

func markdown(text string) *document.Document {
	return fixture.Must(document.Parse(document.Markdown, text))
}

func plain(text string) *document.Document { return fixture.Must(document.Parse(document.Plain, text)) }

func htmlOf(p *Page) string {
	var out strings.Builder
	for _, c := range p.Chunks {
		out.WriteString(p.HTML(c))
	}
	return out.String()
}

var plumbing = regexp.MustCompile(` (data-sn|data-lines|style|id)="[^"]*"| class="(diff|was|was label)"`)

// shown is a page's HTML without what only the browser needs.
func shown(p *Page) string { return plumbing.ReplaceAllString(htmlOf(p), "") }

// listed is each block as "edited 3<1: before => after (note)".
func listed(before, after *document.Document) string {
	var lines []string
	for _, b := range Blocks(before, after, LineOptions{}) {
		line := fmt.Sprintf("%s %d<%d: %s => %s (%s)", b.Kind, after.Position(b.New.Start).Line, before.Position(b.Old.Start).Line, b.Before, b.After, b.Note)
		lines = append(lines, strings.TrimSuffix(line, " ()"))
	}
	return strings.Join(lines, "\n")
}

// inBrowser parses HTML as a browser does.
func inBrowser(markup string) *html.Node {
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	for _, n := range fixture.Must(html.ParseFragment(strings.NewReader(markup), root)) {
		root.AppendChild(n)
	}
	return root
}

func attributeOf(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// reading returns the text and pictures of some HTML, without the elements that skip chooses.
func reading(n *html.Node, skip func(*html.Node) bool) string {
	switch {
	case n.Type == html.TextNode:
		return n.Data
	case skip != nil && skip(n):
		return ""
	case n.Data == "img" && skip != nil:
		return "[" + attributeOf(n, "src") + "]"
	}
	var text strings.Builder
	for kid := range n.ChildNodes() {
		text.WriteString(reading(kid, skip))
	}
	return text.String()
}

// without chooses our remarks, our marks with one tag, and the elements of some kinds.
func without(tag string, kinds ...Kind) func(*html.Node) bool {
	return func(n *html.Node) bool {
		class := attributeOf(n, "class")
		return strings.HasPrefix(class, "was") || class == "skip" || n.Data == tag && class == "diff" || slices.Contains(kinds, Kind(attributeOf(n, "data-diff")))
	}
}
