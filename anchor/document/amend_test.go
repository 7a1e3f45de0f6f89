package document

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func parseInside(t *testing.T, context *html.Node, markup string) []*html.Node {
	nodes, err := html.ParseFragment(strings.NewReader(markup), context)
	if err != nil {
		t.Fatal(err)
	}
	return nodes
}

// amended does to a chunk's HTML what the page does. With no amendment it only reads and writes it.
func amended(t *testing.T, old, now Chunk, a *Amendment) string {
	root := parseInside(t, &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}, old.HTML())[0]
	if a != nil {
		numbered := map[int]*html.Node{0: root}
		for n := range root.Descendants() {
			if number, ok := numberOf(n); ok {
				if numbered[number] = n; number >= a.Next {
					n.Attr[0].Val = strconv.Itoa(number + now.Count - old.Count)
				}
			}
		}
		parent, stop := numbered[a.Parent], numbered[a.Before]
		goes := parent.FirstChild
		if after := numbered[a.After]; after != nil {
			goes = after.NextSibling
		}
		for goes != stop {
			next := goes.NextSibling
			parent.RemoveChild(goes)
			goes = next
		}
		for _, n := range parseInside(t, parent, a.With.HTML()) {
			parent.InsertBefore(n, stop)
		}
	}
	var out strings.Builder
	if err := html.Render(&out, root); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAnAmendmentMakesTheNewChunk(t *testing.T) {
	lines := func(format string) string {
		var out strings.Builder
		for i := range 150 {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	random := rand.New(rand.NewPCG(1, 2))
	for name, source := range map[string]string{
		"list": lines("- Item *number* %d\n"), "nested": "1. Top\n" + lines("   - Inner item %d\n") + "2. End\n",
		"table": "| a | b |\n|---|---|\n" + lines("| row | `%d` cell |\n"), "note": ":::note\n" + lines("# Title\n\nParagraph %d.\n\n") + ":::\n",
	} {
		old, small := mustParse(t, Markdown, source).Chunks()[0], 0
		for range 40 {
			at := random.IntN(len(source))
			key := []string{"x", "**b** ", "", "\n- new\n", "\n| c |\n", "שלום "}[random.IntN(6)]
			now := mustParse(t, Markdown, source[:at]+key+source[min(at+random.IntN(3), len(source)):]).Chunks()[0]
			a, ok := now.Amend(old)
			if !ok {
				continue
			}
			if got, want := amended(t, old, now, &a), amended(t, now, now, nil); got != want {
				t.Fatalf("%s, %q at %d: got %s, want %s", name, key, at, got, want)
			}
			if len(a.With.HTML()) < 400 {
				small++
			}
		}
		if small < 25 {
			t.Errorf("%s: only %d of 40 edits sent little", name, small)
		}
	}
}
