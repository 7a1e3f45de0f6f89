package document

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

func mustParse(t testing.TB, format Format, source string) *Document {
	t.Helper()
	d, err := Parse(format, source)
	if err != nil {
		t.Fatalf("Parse(%q): %v", source, err)
	}
	return d
}

func page(d *Document) string {
	var out strings.Builder
	for _, c := range d.Chunks() {
		out.WriteString(c.HTML())
	}
	return out.String()
}

// checkTables reports a breach of what every query assumes about the tables.
func checkTables(d *Document) error {
	for id, n := range d.nodes {
		for _, s := range []span{n.outer, n.content} {
			if err := d.Check(s.toRange()); err != nil {
				return fmt.Errorf("<%s> %d: %w", n.name, id, err)
			}
		}
		if !n.outer.holds(n.content.toRange()) {
			return fmt.Errorf("<%s> %d: content %v is outside %v", n.name, id, n.content, n.outer)
		}
		if n.parent >= 0 && !d.nodes[n.parent].outer.holds(n.outer.toRange()) {
			return fmt.Errorf("<%s> %d at %v is outside its parent at %v", n.name, id, n.outer, d.nodes[n.parent].outer)
		}
	}
	end := int32(0)
	for i := range d.runs {
		run := d.runInSourceOrder(i)
		if err := d.Check(run.source.toRange()); err != nil {
			return err
		}
		text, source := run.text.of(d.text), run.source.of(d.source)
		if run.source.start < end {
			return fmt.Errorf("run %q overlaps the one before", text)
		}
		end = run.source.end
		if !run.atomic && text != strings.ReplaceAll(source, "\r", "\n") {
			return fmt.Errorf("run %q has the source %q", text, source)
		}
		if run.node < 0 || run.unseen || d.onPage(int(run.node)) < 0 {
			continue
		}
		r := run.source.toRange()
		if got := d.Text(r); got != text {
			return fmt.Errorf("Text(%v) = %q, want %q", r, got, text)
		}
		spot, ok := d.Locate(r)
		if !ok {
			return fmt.Errorf("run %q cannot be located", text)
		}
		if back, err := d.SourceRange(spot.From, spot.To); err != nil || back != r {
			return fmt.Errorf("run %q at %v came back as %v (failed: %t)", text, r, back, err != nil)
		}
	}
	return nil
}

func textContent(n *html.Node) string {
	var text strings.Builder
	for child := range n.Descendants() {
		inTemplate := false
		for up := range child.Ancestors() {
			inTemplate = inTemplate || up.DataAtom == atom.Template
		}
		if child.Type == html.TextNode && !inTemplate {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

func numberOf(n *html.Node) (int, bool) {
	for _, a := range n.Attr {
		if a.Key == numberAttribute {
			number, err := strconv.Atoi(a.Val)
			return number, err == nil
		}
	}
	return 0, false
}

// checkDOM reads the rendered page with an independent HTML5 parser and reports
// an element whose tag, parent or text differs from the document's.
func checkDOM(d *Document) error {
	for _, c := range d.Chunks() {
		markup := plaintext.TrimBOM(c.HTML())
		if d.format != HTML {
			markup = "<!doctype html><body>" + markup
		}
		root, err := html.Parse(strings.NewReader(markup))
		if err != nil {
			return err
		}
		seen, want := 0, 0
		for n := range root.Descendants() {
			number, ok := numberOf(n)
			if !ok {
				continue
			}
			seen++
			e, _ := d.Element(c.First + number)
			parent := -1
			for up := range n.Ancestors() {
				if number, ok := numberOf(up); ok {
					parent = c.First + number
					break
				}
			}
			if !strings.EqualFold(e.Tag, n.Data) || d.onPage(e.Parent) != parent {
				return fmt.Errorf("element %d is <%s> in %d, but <%s> in %d in %s", e.ID, e.Tag, e.Parent, n.Data, parent, markup)
			}
			if got := d.ElementText(e.ID); got != textContent(n) {
				return fmt.Errorf("<%s> %d has the text %q, but %q in %s", e.Tag, e.ID, got, textContent(n), markup)
			}
		}
		for id := c.First; id < c.First+c.Count; id++ {
			if d.onPage(id) == id {
				want++
			}
		}
		if seen != want {
			return fmt.Errorf("%d elements, but %d in %s", want, seen, markup)
		}
	}
	return nil
}

func checkAll(t testing.TB, d *Document) {
	t.Helper()
	for _, check := range []func(*Document) error{checkTables, checkDOM} {
		if err := check(d); err != nil {
			t.Fatalf("%q: %v", d.source, err)
		}
	}
}
