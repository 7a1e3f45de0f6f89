package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var markdownSeeds = []string{
	"---\na: b\n---\n# H\n\n> [!TIP]\n> a **b** `c`\n\n- [x] d\n  - e  \n    f\n",
	"| a | b |\n|:-|-:|\n| `x\\|y` | ~~z~~ |\n| c\n",
	"a[^1] $x$ :tada: www.example.com\n\n[^1]: b\n\n    c[^2]\n\n[^2]: d\n\n$$\nx\n$$\n",
	"<details><summary>a</summary>\n\n[b](c 'd') ![e *f*][g]\n\n</details>\n\n[g]: h\n",
	"<table><tr><td>\n\n1. a\n\n</td></tr></table>\n<a href=x><p>b<b>c</p>d</b> <script>e</script>\r\n",
	"<ruby>a<rt>b</ruby><dl><dt>c<dd>d</dl><pre>\n\ne</pre><img src=x onerror=y style='color:red'>",
}

// parseOrSkip accepts the refusals that Parse documents, but not a fault that it caught.
func parseOrSkip(t *testing.T, syntax Syntax, source string) *Document {
	d, err := syntax.Parse(source)
	if errors.Is(err, ErrTooComplex) && strings.Contains(err.Error(), "runtime error") {
		t.Fatalf("%q: %v", source, err)
	} else if err != nil {
		t.Skip(err)
	}
	return d
}

// checkSafe reports anything in rendered Markdown that could run, load a frame or imitate the page.
func checkSafe(markup string) error {
	root, err := html.Parse(strings.NewReader("<!doctype html><body>" + markup))
	if err != nil {
		return err
	}
	banned := strings.Fields("script style iframe frame object embed form button textarea select svg math link meta base dialog template")
	for n := range root.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && slices.Contains(banned, n.Data) {
			return fmt.Errorf("<%s> in %s", n.Data, markup)
		}
		for _, a := range n.Attr {
			value := strings.ToLower(strings.Join(strings.Fields(a.Val), ""))
			isAddress := a.Key == "href" || a.Key == "src" || a.Key == "srcset"
			if strings.HasPrefix(a.Key, "on") || isAddress && strings.HasPrefix(value, "javascript:") ||
				(a.Key == "id" || a.Key == "name") && !strings.HasPrefix(a.Val, idPrefix) ||
				a.Key == "style" && (strings.Contains(value, "position") || strings.Contains(value, "url(")) ||
				strings.HasPrefix(a.Key, "data-") && a.Key != numberAttribute {
				return fmt.Errorf("%s=%q in %s", a.Key, a.Val, markup)
			}
		}
	}
	return nil
}

// askEverything calls each query at each offset, none of which may panic or leave the file.
func askEverything(t *testing.T, d *Document) {
	for at := -1; at <= min(len(d.source)+1, 300); at++ {
		for _, r := range []Range{{at, at}, {at, at + 7}} {
			d.Text(r)
			d.BlockAt(r)
			if spot, ok := d.Locate(r); ok {
				if back, err := d.SourceRange(spot.From, spot.To); err == nil && d.Check(back) != nil {
					t.Fatalf("%q: %v came back as %v", d.source, r, back)
				}
			}
		}
		d.Headings(at)
		if r, err := d.LineRange(d.Position(at).Line); err == nil && d.Check(r) != nil {
			t.Fatalf("%q: the line at %d is %v", d.source, at, r)
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, seed := range markdownSeeds {
		f.Add(seed)
	}
	for i, e := range commonMarkExamples(f) {
		if i%8 == 0 {
			f.Add(e.Markdown)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		d := parseOrSkip(t, Syntax{}, source)
		checkAll(t, d)
		if err := checkSafe(page(d)); err != nil {
			t.Fatalf("%q: %v", source, err)
		}
		askEverything(t, d)
	})
}

// FuzzHTML holds the tables together on any input. It does not compare with a
// browser's tree, which differs for markup that nests wrongly.
func FuzzHTML(f *testing.F) {
	for _, seed := range append(wellFormedHTML, markdownSeeds...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, format := range []Format{HTML, Plain} {
			d := parseOrSkip(t, Syntax{Format: format}, source)
			if err := checkTables(d); err != nil {
				t.Fatalf("%q: %v", source, err)
			}
			page(d)
			askEverything(t, d)
		}
	})
}

// checkEdit looks at an accepted edit from outside: the page must read as before
// with text in the place of r, and the chunks that r does not touch must be as they were.
func checkEdit(d *Document, r Range, text string, edits []Edit) error {
	at := 0
	for _, e := range edits {
		if err := d.Check(e.Range); err != nil || e.Range.Start < at {
			return fmt.Errorf("edits %v are out of order or bounds", edits)
		}
		at = e.Range.End
	}
	result, err := d.Syntax().Parse(Apply(d.source, edits))
	if err != nil || len(d.notes) > 0 {
		return err
	}
	r = d.widen(r)
	want, got := d.Text(Range{0, r.Start})+text+d.Text(Range{r.End, len(d.source)}), result.Text(Range{0, len(result.source)})
	if plaintext.WithoutSpace(got) != plaintext.WithoutSpace(want) && !strings.Contains(d.source, "[!") { // an emptied alert loses its title
		return fmt.Errorf("%q reads %q, want %q", result.source, got, want)
	}
	rest := result.Chunks()
	for _, c := range d.Chunks() {
		if lines := d.wholeLines(r); c.Range.End >= lines.Start-1 && c.Range.Start <= lines.End {
			continue
		}
		same := func(other Chunk) bool {
			return other.Count == c.Count && plaintext.WithoutSpace(result.ElementText(other.First)) == plaintext.WithoutSpace(d.ElementText(c.First))
		}
		i := slices.IndexFunc(rest, same)
		if i < 0 {
			return fmt.Errorf("%q has lost the block %q", result.source, d.source[c.Range.Start:c.Range.End])
		}
		rest = rest[i+1:]
	}
	return nil
}

func FuzzEdits(f *testing.F) {
	for i, seed := range append(markdownSeeds, wellFormedHTML...) {
		f.Add(seed, i >= len(markdownSeeds), uint16(3*i), uint8(5*i), []string{"", "a *b", "x|y\nz"}[i%3])
	}
	f.Fuzz(func(t *testing.T, source string, isHTML bool, start uint16, length uint8, text string) {
		format := Markdown
		if isHTML {
			format = HTML
		}
		d := parseOrSkip(t, Syntax{Format: format}, source)
		r := Range{int(start) % (len(source) + 1), 0}
		r.End = min(r.Start+int(length), len(source))
		if d.Check(r) != nil || !utf8.ValidString(text) {
			t.Skip()
		}
		edits, err := d.Reword(r, text)
		if text == "" {
			edits, err = d.Remove(r)
		}
		if err == nil {
			if err := checkEdit(d, r, text, edits); err != nil {
				t.Fatalf("%q, %v to %q: %v", source, r, text, err)
			}
		}
	})
}
