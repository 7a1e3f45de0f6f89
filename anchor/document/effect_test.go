package document

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

func TestNewTextFitsTheDeclaredEncoding(t *testing.T) {
	for head, want := range map[string]string{
		`<meta charset="windows-1252">`:                                            "caf&#233; &#8364;",
		`<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">`: "caf&#233; &#8364;",
		`<meta charset=UTF-8>`:                                                     "café €",
		plaintext.BOM + `<meta charset="windows-1252">`:                            "café €",
		``: "café €",
	} {
		if got, _, err := edit(t, Syntax{Format: HTML}, head+"<p>«bar»</p>", "reword", "café €"); got != head+"<p>"+want+"</p>" {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if _, _, err := edit(t, Syntax{Format: HTML}, `<meta charset="windows-1252"><p>«bar»</p>`, "replace", "café"); err == nil || !strings.Contains(err.Error(), "&#233;") {
		t.Errorf("got %v, want a refusal that says what to write", err)
	}
}

func TestWordingIsWhatAPersonEdits(t *testing.T) {
	for marked, want := range map[string]string{
		"> «One *two*\n> three&nbsp;four»":          "One two three\u00a0four",
		"«a\\\nb  \nc<br>\nd»":                      "a\nb\nc\nd",
		"«# A\nb\n\n- c\n- d\n\n|e|f|\n|-|-|»":      "A\n\nb\n\nc\nd\ne\nf",
		"```\n«  a\n\n    b»\n```":                  "  a\n\n    b",
		"«Run:\n\n```\n  a\n  b\n```»":              "Run:\n\n  a\n  b",
		"$$\n«a\nb»\n$$":                            "a\nb",
		"a[^1]\n\n[^1]: «Note.»":                    "Note.",
		"«<div>\n  <p>a </p>\n  <p> b</p>\n</div>»": "a\n\nb",
	} {
		for _, marked := range []string{marked, onWindows(marked)} {
			source, r := unmark(marked)
			d := mustParse(t, Markdown, source)
			if got := d.Wording(r); got != want || !d.Reads(r, want) {
				t.Errorf("%q: got %q, want %q", marked, got, want)
			}
			if edits, err := d.Reword(r, want); len(edits) > 0 || err != nil {
				t.Errorf("%q: its own wording gives %v, %v", marked, edits, err)
			}
		}
	}
}

func TestReadsCountsNoBreakSpacesAndParagraphs(t *testing.T) {
	d := mustParse(t, Markdown, "10 km\naway")
	for wording, want := range map[string]bool{"10 km away": true, "10\nkm away": true, "10\u00a0km away": false, "10 km\n\naway": false} {
		if got := d.Reads(Range{0, len(d.source)}, wording); got != want {
			t.Errorf("%q: got %v", wording, got)
		}
	}
}

func TestSpacedSetsAnInsertionApart(t *testing.T) {
	for _, c := range [][3]string{
		{"Sow«» in May", "thinly", " thinly"}, {"Sow «»in May", "thinly", "thinly "}, {"Sow«».", "thinly", " thinly"},
		{"Sow«» now", ", then", ", then"}, {"«»Sow", "First.", "First. "}, {"先«»备份", "要", "要"}, {"```\na«»b\n```", "x", "x"},
	} {
		source, r := unmark(c[0])
		if got := mustParse(t, Markdown, source).Spaced(r.Start, c[1]); got != c[2] {
			t.Errorf("%q: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestSearchFindsTextAsItIsTyped(t *testing.T) {
	d := mustParse(t, Markdown, "Don’t “co&shy;operate” at the cafe\u0301, 10\u00a0km\naway. \u1112\u1161\u11ab\n\n"+
		"The log, a **Log**, `log` or [log](x): no login, log_file or https://a.example/log/b\n\nnext")
	sources := func(found []Range) (all []string) {
		for _, r := range found {
			all = append(all, d.source[r.Start:r.End])
		}
		return all
	}
	for quote, want := range map[string][]string{
		`Don't "cooperate"`: {"Don’t “co&shy;operate”"}, "caf\u00e9": {"cafe\u0301"}, "cafe": nil, "10 km away": {"10\u00a0km\naway"}, "한": {"\u1112\u1161\u11ab"},
	} {
		if got := sources(d.Search(quote)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", quote, got, want)
		}
	}
	if found := d.Find("cafe"); found != nil {
		t.Errorf("Find cuts an accent off: %v", found)
	}
	if got := sources(d.SearchWords("log")); len(got) != 3 {
		t.Errorf("got %q, want the three whole words", got)
	}
	if got := d.SearchWords("/b next"); len(got) > 0 {
		t.Errorf("got %v across two blocks", got)
	}
	if got := Typeset("Don’t\n“go” there", `Don't "go" to Ann's`); got != "Don’t\n“go” to Ann's" {
		t.Errorf("got %q", got)
	}
}

func TestEffectNamesTheHeadingsWhoseIDsChange(t *testing.T) {
	source, r := unmark("# «Usage»\n\n# Other\n\n# Usage\n")
	d := mustParse(t, Markdown, source)
	for text, want := range map[string]map[string]string{
		"How to": {"usage": "how-to", "usage-1": "usage"},
		"Usage!": {},
		"":       {"usage": "", "usage-1": "usage"},
	} {
		edits, _ := d.Reword(r, text)
		if effect, err := d.EffectOf(r, edits); err != nil || !maps.Equal(effect.Headings, want) {
			t.Errorf("%q: got %v, %v; want %v", text, effect.Headings, err, want)
		}
	}
}

func TestLinksKnowTheSourceOfTheirFragments(t *testing.T) {
	d := mustParse(t, Markdown, "# Ü b\n[#a](#a) [b](x.md#b 'T') [c][My  Ref] <a href=\"#d\" name=e>d</a> [f](x.md)[^1]\n\n"+
		"```\n[my ref]: y.md#c\n```\n[my ref]: y.md#c\n\n[^1]: Note")
	var edits []Edit
	for _, link := range d.Links() {
		if link.Fragment != (Range{}) {
			edits = append(edits, Edit{link.Fragment, "X"})
		}
	}
	want := "# Ü b\n[#a](#X) [b](x.md#X 'T') [c][My  Ref] <a href=\"#X\" name=e>d</a> [f](x.md)[^1]\n\n```\n[my ref]: y.md#c\n```\n[my ref]: y.md#X\n\n[^1]: Note"
	if got := Apply(d.source, mergeEdits(edits)); got != want || len(d.Links()) != 5 {
		t.Errorf("got %q from %v", got, d.Links())
	}
	for fragment, want := range map[string]bool{"%C3%BC-b": true, "user-content-e": true, "fn-1": true, "": true, "a": false} {
		if d.HasFragment(fragment) != want {
			t.Errorf("%q: want %v", fragment, want)
		}
	}
}

func TestWithMarkupTakesWholeElements(t *testing.T) {
	for marked, want := range map[string]string{
		"a [«b»](c) d": "[b](c)", "a [b «c»](d)": "[b c](d)", "**a «b» c**": "b", "«a **b» c**": "a **b c**", "a **`«b»`**": "**`b`**", "```\n«a»\n```": "a",
	} {
		source, r := unmark(marked)
		if r = mustParse(t, Markdown, source).WithMarkup(r); source[r.Start:r.End] != want {
			t.Errorf("%q: got %q, want %q", marked, source[r.Start:r.End], want)
		}
	}
}
