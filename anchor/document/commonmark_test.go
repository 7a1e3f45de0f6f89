package document

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"golang.org/x/net/html"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

type example struct {
	Markdown, HTML string
	Example        int
}

// goldmarkFile reads a file that ships in goldmark's module.
func goldmarkFile(t testing.TB, name string) []byte {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/goldmark/v2").Output()
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func commonMarkExamples(t testing.TB) []example {
	t.Helper()
	var examples []example
	if err := json.Unmarshal(goldmarkFile(t, "testdata/spec.json"), &examples); err != nil || len(examples) != 652 {
		t.Fatalf("%d examples, %v", len(examples), err)
	}
	return examples
}

// skeleton reduces HTML to its tags, addresses and text.
func skeleton(t *testing.T, markup string) string {
	root, err := html.Parse(strings.NewReader("<!doctype html><body>" + markup))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var walk func(n *html.Node, inPre bool)
	walk = func(n *html.Node, inPre bool) {
		if n.Type == html.TextNode && (inPre || n.Data != "\n") {
			fmt.Fprintf(&out, "%q", n.Data)
		} else if n.Type == html.ElementNode {
			out.WriteString("<" + n.Data)
			for _, name := range []string{"href", "src", "alt", "title", "start", "class"} {
				for _, a := range n.Attr {
					if a.Key == name {
						fmt.Fprintf(&out, " %s=%q", name, a.Val)
					}
				}
			}
			out.WriteString(">")
			defer out.WriteString("</>")
		}
		for child := range n.ChildNodes() {
			walk(child, inPre || n.Data == "pre")
		}
	}
	walk(root, false)
	return out.String()
}

func TestCommonMark(t *testing.T) {
	// GitHub links bare addresses; and links with an unknown scheme lose their target.
	differs := map[int]bool{}
	for _, number := range []int{500, 598, 599, 601, 608, 611, 612} {
		differs[number] = true
	}
	for _, e := range commonMarkExamples(t) {
		t.Run(fmt.Sprint(e.Example), func(t *testing.T) {
			d := mustParse(t, Markdown, e.Markdown)
			checkAll(t, d)
			hasRawHTML := strings.Contains(e.Markdown, "<") && markdownHasRawHTML(e.Markdown)
			if got, want := skeleton(t, page(d)), skeleton(t, e.HTML); !hasRawHTML && (got != want) != differs[e.Example] {
				t.Errorf("%q\n got %s\nwant %s", e.Markdown, got, want)
			}
			crlf := strings.ReplaceAll(e.Markdown, "\n", "\r\n")
			for _, saved := range []string{crlf, plaintext.BOM + e.Markdown, plaintext.BOM + crlf, strings.ReplaceAll(e.Markdown, "\n", "\r")} {
				other := mustParse(t, Markdown, saved)
				checkAll(t, other)
				if page(other) != page(d) {
					t.Fatalf("%q renders as %s, want %s", saved, page(other), page(d))
				}
				for id, n := range d.nodes {
					if d.Position(int(n.content.start)) != other.Position(int(other.nodes[id].content.start)) ||
						d.Position(int(n.content.end)) != other.Position(int(other.nodes[id].content.end)) {
						t.Errorf("%q: element %d moved", saved, id)
					}
				}
			}
		})
	}
}

func markdownHasRawHTML(source string) (found bool) {
	_ = ast.Walk(parseMarkdown(GitHub, []byte(source), newBudget(len(source)), parser.NewContext()), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		found = found || n.Kind() == ast.KindRawHTML || n.Kind() == ast.KindHTMLBlock
		return ast.WalkContinue, nil
	})
	return found
}
