package redline

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

func init() {
	testing.Init()
	_ = flag.Set("rapid.seed", "17")
	_ = flag.Set("rapid.checks", "400")
}

var (
	words = rapid.SampledFrom([]string{
		"ship", "spring", "the", "budget", "launch", "owner", "risk", "a", "2026", "发布", "café", "😀", ",", "&amp;", "\\*", "**bold words**", "*soft*", "`x < y`",
		"[a guide](/a)", "[a guide](/b)", "[**deep** link](/a)", "![alt](a.png)", "![alt](b.png)", "$x^2$", "<br>", "~~gone~~", "[^n]", "<Thing>",
	})
	shapes = rapid.SampledFrom([]string{
		"%", "%\n%", "# %", "## %", "- %\n- %", "- %\n\n- %\n  - %", "1. %\n2. %\n3. %", "- [ ] %", "- [x] %", "> %\n>\n> %", "> [!NOTE]\n> %", "---",
		"| % | % |\n|-|-|\n| % | % |", "| % | % | % |\n|-|-:|-|\n| % | % | % |\n| % | | % |", "```go\n%\n  %\n```", "```\n\n%\n```", "```mermaid\n%\n```",
		"$$\n%\n$$", "<details><summary>%</summary>\n\n%\n\n</details>", "[^n]: %", ":::note\n%\n:::", "<div>%<p>%</p>%</div>",
	})
)

// revisions draws two texts: the second is the first with some blocks edited, replaced, moved, added and removed.
func revisions(t *rapid.T) (before, after string) {
	block := rapid.Custom(func(t *rapid.T) string {
		shape := shapes.Draw(t, "shape")
		for strings.Contains(shape, "%") {
			shape = strings.Replace(shape, "%", strings.Join(rapid.SliceOfN(words, 1, 7).Draw(t, "words"), " "), 1)
		}
		return shape
	})
	olds := rapid.SliceOfN(block, 0, 8).Draw(t, "blocks")
	news := slices.Clone(olds)
	for range rapid.IntRange(0, 8).Draw(t, "edits") {
		at, how := rapid.IntRange(0, len(news)).Draw(t, "at"), rapid.IntRange(0, 6).Draw(t, "how")
		switch {
		case at == len(news) || how == 0:
			news = slices.Insert(news, at, block.Draw(t, "new"))
		case how == 1:
			news = slices.Delete(news, at, at+1)
		case how == 2:
			moved := news[at]
			news = slices.Insert(slices.Delete(news, at, at+1), rapid.IntRange(0, len(news)-1).Draw(t, "to"), moved)
		case how == 3:
			lines := strings.Split(news[at], "\n")
			news[at] = strings.Join(rapid.Permutation(lines).Draw(t, "lines"), "\n")
		default:
			parts := strings.Split(news[at], " ")
			parts[rapid.IntRange(0, len(parts)-1).Draw(t, "word")] = words.Draw(t, "other")
			news[at] = strings.Join(parts, " ")
		}
	}
	return strings.Join(olds, "\n\n") + "\n", strings.Join(news, "\n\n") + "\n"
}

func unspaced(text string) string { return plaintext.WithoutSpace(text) }

func readsAs(doc *document.Document) string {
	var markup strings.Builder
	for _, c := range doc.Chunks() {
		markup.WriteString(c.HTML())
	}
	return unspaced(reading(inBrowser(markup.String()), without("")))
}

func TestARedlineReadsAsBothRevisions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, now := revisions(t)
		before, after := markdown(old), markdown(now)
		p := Rendered(before, after, nil)
		page := inBrowser(htmlOf(p))
		if got, want := unspaced(reading(page, without("del", Removed, movedFrom))), readsAs(after); got != want {
			t.Fatalf("without its removals it reads\n%s\nwant\n%s\n%q\n%q\n%s", got, want, old, now, shown(p))
		}
		if got, want := unspaced(reading(page, without("ins", Added, Moved))), readsAs(before); got != want {
			t.Fatalf("without its insertions it reads\n%s\nwant\n%s\n%q\n%q\n%s", got, want, old, now, shown(p))
		}
		if listed := len(Blocks(before, after, LineOptions{})); listed != len(p.Blocks) {
			t.Fatalf("%d blocks are listed, and the page has %d", listed, len(p.Blocks))
		}
		checkNumbers(t, p)
	})
}

func TestALineDiffHasEveryLineOfBoth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, now := revisions(t)
		split := rapid.Bool().Draw(t, "split")
		p := Lines(plain(old), plain(now), LineOptions{SideBySide: split})
		var got [2]string
		for n := range inBrowser(htmlOf(p)).Descendants() {
			for side, name := range []string{"old", "new"} {
				if class := strings.Fields(attributeOf(n, "class")); slices.Contains(class, "line") && slices.Contains(class, name) {
					got[side] += reading(n, without("")) + "\n"
				}
			}
		}
		if got != [2]string{old, now} {
			t.Fatalf("got %q, want %q and %q", got, old, now)
		}
		checkNumbers(t, p)
	})
}

// checkNumbers holds that the browser and the server agree on each element's text, and that each piece of it is the
// source's that it is said to be, both ways.
func checkNumbers(t *rapid.T, p *Page) {
	for _, c := range p.Chunks {
		for n := range inBrowser(p.HTML(c)).Descendants() {
			if number, err := strconv.Atoi(attributeOf(n, "data-sn")); err == nil && n.Type == html.ElementNode {
				if got, want := p.ElementText(c.First+number), reading(n, nil); got != want {
					t.Fatalf("element %d has %q, and in the browser %q: %s", number, got, want, p.HTML(c))
				}
			}
		}
	}
	for side, pieces := range p.pieces {
		for _, in := range pieces {
			start, text := p.elements[in.element].text.Start, p.text.String()[in.Start:in.End]
			got, r, err := p.Source(document.Spot{From: document.Point{Element: in.element, Offset: in.Start - start}, To: document.Point{Element: in.element, Offset: in.End - start}})
			if err != nil || unspaced(text) == "" || !strings.Contains(unspaced(p.docs[side].Text(r)), unspaced(text)) && got == Side(side) && len(p.docs[side].Find(text)) == 0 {
				continue // The renderer wrote it, as it does an alert's title.
			}
			if got != Side(side) || unspaced(p.docs[side].Text(r)) != unspaced(text) {
				t.Fatalf("%q of side %d is %q of side %d", text, side, p.docs[got].Text(r), got)
			}
			if _, found := p.Locate(got, r); !found {
				t.Fatalf("%q is not found again", text)
			}
		}
	}
}
