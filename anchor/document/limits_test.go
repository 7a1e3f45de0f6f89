package document

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// hostile are sources that make one parser or another quadratic. n scales their length.
var hostile = map[string]func(n int) string{
	"quotes":          func(n int) string { return strings.Repeat(">", n) + " a" },
	"lists":           func(n int) string { return strings.Repeat("- ", n) + "a" },
	"blank lines":     func(n int) string { return strings.Repeat("- ", 40) + "a" + strings.Repeat("\n", n) },
	"brackets":        func(n int) string { return strings.Repeat("[]", n) },
	"open brackets":   func(n int) string { return strings.Repeat("[", n) + strings.Repeat("[a](b)", n) },
	"nested brackets": func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) },
	"bracket lines":   func(n int) string { return strings.Repeat("[a]\n", n) },
	"open links":      func(n int) string { return strings.Repeat("[a](", n) },
	"open titles":     func(n int) string { return strings.Repeat("[a](b (", n) },
	"open notes":      func(n int) string { return strings.Repeat("[^a", n) },
	"notes":           func(n int) string { return strings.Repeat("[^a] ", n) + "\n\n[^a]: b" },
	"definitions":     func(n int) string { return strings.Repeat("[a]: b\n", n) },
	"long definition": func(n int) string { return "[a]: " + strings.Repeat("b", n) + "\n\n" + strings.Repeat("[a] ", n) },
	"nested emphasis": func(n int) string { return strings.Repeat("*a ", n) + strings.Repeat("b* ", n) },
	"mixed emphasis":  func(n int) string { return strings.Repeat("_a\n", n) + strings.Repeat("b*.*c\n", n) },
	"stars":           func(n int) string { return "a" + strings.Repeat("*", n) + "b" + strings.Repeat("_", n) + "c" },
	"underscores":     func(n int) string { return strings.Repeat("a_", n) },
	"tildes":          func(n int) string { return "a" + strings.Repeat("~a ", n) },
	"escaped ticks":   func(n int) string { return strings.Repeat("\\``", n) },
	"addresses":       func(n int) string { return strings.Repeat("(www.a.b", n) + strings.Repeat("(http://", n) },
	"angles":          func(n int) string { return "a" + strings.Repeat("<a:", n) },
	"open tags":       func(n int) string { return "a" + strings.Repeat("<a b='\n", n) },
	"open comments":   func(n int) string { return "a" + strings.Repeat("<!--", n) },
	"inline tags":     func(n int) string { return "a" + strings.Repeat("<b>c</b>", n) },
	"divs":            func(n int) string { return strings.Repeat("<div>", n) },
	"deep end tags":   func(n int) string { return strings.Repeat("<span>", 300) + strings.Repeat("</b>", n) },
	"late end tags":   func(n int) string { return "<b><div>" + strings.Repeat("</b></body>", n) },
	"attributes":      func(n int) string { return "<p" + strings.Repeat(" a=b", n) + ">" },
	"dollars":         func(n int) string { return strings.Repeat("$a ", n) + strings.Repeat("\\$", n) },
	"entities":        func(n int) string { return strings.Repeat("&a:", n) },
	"equal headings":  func(n int) string { return strings.Repeat("# a\n", n) },
	"sparse table": func(n int) string {
		return strings.Repeat("a|", n) + "\n" + strings.Repeat("-|", n) + strings.Repeat("\nb", n)
	},
	"long table":       func(n int) string { return "a|b\n-|-\n" + strings.Repeat("[c]|`d\\|`\n", n) },
	"long list":        func(n int) string { return strings.Repeat("1. a\n", n) },
	"comments on top":  func(n int) string { return "---\n" + strings.Repeat("#\n", n) + "---\n" },
	"components":       func(n int) string { return strings.Repeat("<A>b</A>", n) },
	"attribute lists":  func(n int) string { return strings.Repeat("{: ", n) },
	"carriage returns": func(n int) string { return strings.Repeat("a\r\n", n) },
}

// BenchmarkHostile is linear if MB/s is about the same at both sizes.
func BenchmarkHostile(b *testing.B) {
	for name, generate := range hostile {
		for _, n := range []int{10_000, 100_000} {
			source := generate(n)
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					for _, syntax := range []Syntax{{Format: Markdown}, {Markdown, MDX}, {Markdown, MkDocs}, {Format: HTML}} {
						if d, err := syntax.Parse(source); err == nil {
							page(d)
						} else {
							b.ReportMetric(1, "refused")
						}
					}
				}
			})
		}
	}
}

func TestHostileSourcesAreReadOrRefused(t *testing.T) {
	for name, generate := range hostile {
		for _, n := range []int{3, 2000} {
			d, err := Parse(Markdown, generate(n))
			if err == nil {
				err = checkTables(d)
			} else if n > 3 && errors.Is(err, ErrTooComplex) && !strings.Contains(err.Error(), "runtime") {
				continue
			}
			if err != nil {
				t.Errorf("%s, %d times: %v", name, n, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		format Format
		source string
		want   error
		says   string
	}{
		{Markdown, "caf\xe9", ErrNotUTF8, "not UTF-8"},
		{Plain, strings.Repeat("a", MaxSize+1), ErrTooLarge, "16 MB"},
		{Markdown, "a\n\n" + hostile["quotes"](10_000), ErrTooComplex, "line 3"},
		{HTML, hostile["divs"](10_000), ErrTooComplex, "nest more than 400 deep"},
		{Markdown, hostile["sparse table"](10_000), ErrTooComplex, "line 1"},
		{Markdown, hostile["long definition"](100_000), ErrTooComplex, "links"},
		{Markdown, "a|b\n-|-\n" + strings.Repeat("|c|d|\n", 1_150_000), ErrTooComplex, "line 1000001: there are more than a million"},
		{Markdown, strings.Repeat("a|", 1000) + "\n" + strings.Repeat("-|", 1000) + strings.Repeat("\n"+strings.Repeat("b|", 1000), 1000), ErrTooComplex, "million"},
		{Markdown, strings.Repeat("\n", 990_000) + strings.Repeat("- a\n", 5000), ErrTooComplex, "million"},
		{Markdown, strings.Repeat("\n", 990_000) + strings.Repeat("*a* www.b.cd ", 5000), ErrTooComplex, "million"},
	} {
		if _, err := Parse(c.format, c.source); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %v with %q", err, c.want, c.says)
		}
	}
}

func TestSmallestAndLargest(t *testing.T) {
	for _, format := range []Format{Markdown, HTML, Plain} {
		for _, source := range []string{"", plaintext.BOM, "\n", "[][][]"} {
			d := mustParse(t, format, source)
			askEverything(t, d)
			if got := d.Text(Range{0, len(source)}); source == "[][][]" && got != source {
				t.Errorf("format %d renders %q as %q", format, source, got)
			}
		}
	}
	line := strings.Repeat("x", 1023) + "\n"
	d := mustParse(t, Markdown, "```\n"+strings.Repeat(line, MaxSize/len(line))[:MaxSize-8]+"last")
	if got := d.Find("last"); len(got) != 1 || got[0].End != MaxSize {
		t.Errorf("the last word of the largest file is at %v", got)
	}
}

func TestLongFrontMatterIsEditedUpToItsLimit(t *testing.T) {
	for items, want := range map[int]string{80_000: `title: "Issue #12"`, 90_000: "limit of 256 KB"} {
		d := mustParse(t, Markdown, "---\ntags: ["+strings.Repeat("é,", items)+"]\ntitle: Plan\n---\n")
		edits, err := d.Reword(d.Find("Plan")[0], "Issue #12")
		if got := fmt.Sprint(Apply(d.source, edits), err); !strings.Contains(got, want) {
			t.Errorf("%d items: it ends with %s", items, got[len(got)-100:])
		}
	}
}

func TestADialectsSyntaxCountsTowardsTheLimits(t *testing.T) {
	for source, says := range map[string]string{
		strings.Repeat(strings.Repeat("{: ", 300)+"}", 120):                     "braces",
		strings.Repeat("\n", 990_000) + strings.Repeat(":material-a: ", 20_000): "million",
	} {
		if _, err := (Syntax{Markdown, MkDocs}).Parse(source); !errors.Is(err, ErrTooComplex) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want a refusal with %q", err, says)
		}
	}
}
