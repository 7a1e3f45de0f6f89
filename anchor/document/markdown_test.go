package document

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var numbers = regexp.MustCompile(` data-sn="\d+"|\n`)

// rendered is the page without element numbers and line ends.
func rendered(t *testing.T, source string) string {
	d := mustParse(t, Markdown, source)
	checkAll(t, d)
	return numbers.ReplaceAllString(page(d), "")
}

func TestGitHubAdditions(t *testing.T) {
	for source, want := range map[string]string{
		"# A & b!\n## A & b!\n# 日本 語":                    `<h1 id="user-content-a--b">A &amp; b!</h1><h2 id="user-content-a--b-1">A &amp; b!</h2><h1 id="user-content-日本-語">日本 語</h1>`,
		"> [!warning]\n> Hot.":                           `<div class="markdown-alert markdown-alert-warning"><p class="markdown-alert-title">Warning</p><p>Hot.</p></div>`,
		"> [!OTHER]\n> x":                                `<blockquote><p>[!OTHER]x</p></blockquote>`,
		":tada: :no_such: 10:30:00 `:tada:`":             `<p>🎉 :no_such: 10:30:00 <code>:tada:</code></p>`,
		"$a_1*b_2*$ and $`c`$ and $$d$$":                 `<p><span class="math-inline">a_1*b_2*</span> and <span class="math-inline">c</span> and <span class="math-display">d</span></p>`,
		"From $5 to $10, $HOME/$USER":                    `<p>From $5 to $10, $HOME/$USER</p>`,
		"$$\na\n- b\n$$":                                 `<div class="math-display">a- b</div>`,
		"```mermaid\na<b\n```":                           `<pre><code class="language-mermaid">a&lt;b</code></pre>`,
		"- [x] a\n- [x](b)":                              `<ul><li class="task-list-item"><input type="checkbox" disabled="" aria-label="Task" checked=""> a</li><li><a href="b">x</a></li></ul>`,
		"a|b\n-|-:\n~~c~~":                               `<table><thead><tr><th>a</th><th align="right">b</th></tr></thead><tbody><tr><td><del>c</del></td><td align="right"></td></tr></tbody></table>`,
		"+++\na = 1\n+++\nb":                             `<details class="front-matter"><summary>Front matter</summary><pre><code class="language-toml">a = 1</code></pre></details><p>b</p>`,
		"<a name=top>\n\n[a](#top)":                      `<div><a name="user-content-top"></a></div><p><a href="#top">a</a></p>`,
		"(www.a.bc/d_e_(f)), *http://g.hi*; j.k+l@m.no.": `<p>(<a href="http://www.a.bc/d_e_(f)">www.a.bc/d_e_(f)</a>), <em><a href="http://g.hi">http://g.hi</a></em>; <a href="mailto:j.k+l@m.no">j.k+l@m.no</a>.</p>`,
		"见https://a.bc/d?e&hl;。 [http://f.gh](i) xhttp://j.kl @m a@b": `<p>见<a href="https://a.bc/d?e">https://a.bc/d?e</a>&amp;hl;。 <a href="i">http://f.gh</a> xhttp://j.kl @m a@b</p>`,
		"!x^a]\n\n[^a]: b":                      `<p>!x^a]</p>`,
		"[^b]: B\n[^a]: A\n[^c]: C\n\n[^a][^b]": `<p><sup><a href="#fn-1" id="user-content-fnref-1">1</a></sup><sup><a href="#fn-2" id="user-content-fnref-2">2</a></sup></p><section class="footnotes"><ol><li id="user-content-fn-1"><p>A <a href="#fnref-1" aria-label="Back to reference 1">↩</a></p></li><li id="user-content-fn-2"><p>B <a href="#fnref-2" aria-label="Back to reference 2">↩</a></p></li></ol></section>`,
	} {
		if got := rendered(t, source); got != want {
			t.Errorf("%q\n got %s\nwant %s", source, got, want)
		}
	}
}

// shown is the page with « and » around what other renderers hide.
func shown(t *testing.T, source string) string {
	return unpublished.ReplaceAllStringFunc(rendered(t, source), func(span string) string {
		return "«" + html.UnescapeString(unpublished.FindStringSubmatch(span)[1]) + "»"
	})
}

var unpublished = regexp.MustCompile(`<span class="unpublished" title="[^"]+">([^<]*)</span>`)

func expectShown(t *testing.T, cases map[string]string) {
	for source, want := range cases {
		for _, saved := range []string{source, onWindows(source)} {
			if got := shown(t, saved); got != want {
				t.Errorf("%q\n got %s\nwant %s", saved, got, want)
			}
		}
	}
}

func TestNoWordVanishes(t *testing.T) {
	expectShown(t, map[string]string{
		"returns Promise<Invoice>":               `<p>returns Promise«<Invoice>»</p>`,
		"deploy <region> first":                  `<p>deploy «<region>» first</p>`,
		"Move the <style> *block* out.":          `<p>Move the «<style>» <em>block</em> out.</p>`,
		"copy <source> to Vec<U>, <b>now</b>":    `<p>copy «<source>» to Vec«<U>», <b>now</b></p>`,
		"a <table> has a <td>,<br>and no </div>": `<p>a «<table>» has a «<td>»,<br>and no «</div>»</p>`,
		"a <!-- and approve --> b":               `<p>a «<!-- and approve -->» b</p>`,
		"> <!-- one\n> two -->":                  `<blockquote>«<!-- onetwo -->»</blockquote>`,
		"> a <my\n> key> b":                      `<blockquote><p>a «<mykey>» b</p></blockquote>`,
		"<thinking>\nHm &amp; so\n</thinking>":   `<div>«<thinking>»Hm &amp; so«</thinking>»</div>`,
		"<div never ends":                        `<div>«<div never ends»</div>`,
		"# Use <T>":                              `<h1 id="user-content-use-">Use «<T>»</h1>`,
		"<table><tr><!--a--><td>b</table>":       `<table><tbody><tr><td>«<!--a-->»</td><td>b</td></tr></tbody></table>`,
	})
}

func TestUnpublishedTextIsQuotedAndEditedLikeAnyOther(t *testing.T) {
	d := mustParse(t, Markdown, "It returns Promise<Invoice> soon.\n")
	if got := d.PublishedText(0); got != "It returns Promise soon." {
		t.Errorf("PublishedText = %q", got)
	}
	whole := d.Find("It returns Promise<Invoice> soon.")[0]
	for wording, want := range map[string]string{
		"It returns Promise<Invoice> now.":      "It returns Promise<Invoice> now.\n",
		"It returns Promise<Bill> soon.":        "It returns Promise<Bill> soon.\n",
		"It returns Promise soon.":              "It returns Promise soon.\n",
		"It <b> returns Promise<Invoice> soon.": "It \\<b> returns Promise<Invoice> soon.\n",
	} {
		if edits, err := d.Reword(whole, wording); err != nil || Apply(d.Source(), edits) != want {
			t.Errorf("%q gives %q, %v", wording, Apply(d.Source(), edits), err)
		}
	}
}

func TestAsOnGitHub(t *testing.T) {
	expectShown(t, map[string]string{
		"tiers $, $$ and $$$":       `<p>tiers $, $$ and $$$</p>`,
		"$$$ or $$$, then $/$$/$$$": `<p>$$$ or $$$, then $/$$/$$$</p>`,
		"**注意：**先备份数据。":             `<p>**注意：**先备份数据。</p>`,
		"- > [!NOTE]\n  > a":        `<ul><li><blockquote><p>[!NOTE]a</p></blockquote></li></ul>`,
		"> > [!TIP]\n> > a":         `<blockquote><blockquote><p>[!TIP]a</p></blockquote></blockquote>`,
	})
	for heading, want := range map[string]string{
		"🚀 Launch": "-launch", ":rocket: Launch": "rocket-launch", "⚠️ Risks": "\ufe0f-risks", "👩‍💻 Team": "\u200d-team",
		"1️⃣ First": "1\ufe0f\u20e3-first", "O(n²) &amp; `a_b`": "on--a_b",
	} {
		if got := mustParse(t, Markdown, "## "+heading).Outline()[0].ID; got != want {
			t.Errorf("%q has the id %q, want %q", heading, got, want)
		}
	}
}

func TestEachBlockRunsInItsOwnDirection(t *testing.T) {
	expectShown(t, map[string]string{
		"# 1. שלום\n\nHello שלום":          `<h1 id="user-content-1-שלום" dir="rtl">1. שלום</h1><p>Hello שלום</p>`,
		"- مرحبا\n- two\n- 3":              `<ul dir="rtl"><li>مرحبا</li><li dir="ltr">two</li><li>3</li></ul>`,
		"`npm` מתקין":                      `<p dir="rtl"><code>npm</code> מתקין</p>`,
		"> א\n>\n>     ב":                  `<blockquote dir="rtl"><p>א</p><pre dir="ltr"><code>ב</code></pre></blockquote>`,
		"> [!TIP]\n> א":                    `<div class="markdown-alert markdown-alert-tip" dir="rtl"><p class="markdown-alert-title">Tip</p><p>א</p></div>`,
		"א|ב\n-|-\nc|ד":                    `<table dir="rtl"><thead><tr><th>א</th><th>ב</th></tr></thead><tbody><tr><td dir="ltr">c</td><td>ד</td></tr></tbody></table>`,
		"<div dir=rtl>\n\nAPI א\n\n</div>": `<div dir="rtl"><p>API א</p></div>`,
	})
}

func TestSanitising(t *testing.T) {
	expectShown(t, map[string]string{
		"<script>a()</script>\n\nb <script>c()</script> <style>*{}</style>d":        `<div>«<script>»«a()»«</script>»</div><p>b «<script>»c()«</script>» «<style>»*{}«</style>»d</p>`,
		"<p onclick=a class=markdown-alert data-sn=7 id=main tabindex=0>b":          `<p id="user-content-main">b</p>`,
		"[a](javascript:b) [c](JAVA&#x53;CRIPT:d) <a href=' java\tscript:e'>f</a>":  `<p><a>a</a> <a>c</a> <a>f</a></p>`,
		"[a](data:text/html,b) ![c](data:image/png;base64,AA) ![d](vbscript:e)":     `<p><a>a</a> <img src="data:image/png;base64,AA" alt="c"> <img alt="d"></p>`,
		"<form action=x><input name=a><button>Send</button></form>":                 `<div>«<form action=x>»«<input name=a>»«<button>»Send«</button>»«</form>»</div>`,
		"<iframe src=x></iframe><object data=x></object><svg onload=a></svg>\n\nb":  `<div>«<iframe src=x>»«</iframe>»«<object data=x>»«</object>»«<svg onload=a>»«</svg>»</div><p>b</p>`,
		"<details open><summary>a</summary>\n\n<kbd>b</kbd>\n\n</details>":          `<details open=""><summary>a</summary><p><kbd>b</kbd></p></details>`,
		"a <img src='my plan.png' width=40 height='2\"0' srcset='javascript:b 2x'>": `<p>a <img src="my%20plan.png" width="40" height="2&quot;0"></p>`,
		"<p style='color:red; position:fixed; margin:-9em; background:url(x)'>a":    `<p style="color: red">a</p>`,
		"<p style='COLOR : RGB(1, 2, 3) !important;\nwidth:50%;float:'>a":           `<p style="color: rgb(1, 2, 3); width: 50%">a</p>`,
		`<p style='color:u\72l(x); width:var(--a); height:1px/*; float:"}'>a`:       `<p>a</p>`,
		"<p style='color:url(x); width:calc(9em); height:xrgb(1); float:a{b'>a":     `<p>a</p>`,
		"<p style='position:fixed'>a":                                               `<p>a</p>`,
		"Use the <title> tag":                                                       `<p>Use the «<title>» tag</p>`,
		"</div></main>\n\na":                                                        `<div>«</main>»</div><p>a</p>`,
	})
}

func TestElementRanges(t *testing.T) {
	for source, want := range map[string][]string{
		"## a ##":                    {"h2 ## a ## | a"},
		"a\nb\n==":                   {"h1 a\nb\n== | a\nb"},
		"***a*** **b* *c**":          {"em ***a*** | **a**", "strong **a** | a"},
		"*a** ~b~":                   {"em *a* | a", "del ~b~ | b"},
		"[a *b*](<c)> \"d)\") [e][]": {"a [a *b*](<c)> \"d)\") | a *b*"},
		"[a][b] [b]\n\n[b]: c":       {"a [a][b] | a", "a [b] | b"},
		"x ![a [b](c)](d) `` e ``":   {"img ![a [b](c)](d) | ![a [b](c)](d)", "code `` e `` | e"},
		"> - [ ] a\n>   b\n> - c":    {"li - [ ] a\n>   b | a\n>   b", "input [ ] | [ ]", "ul - [ ] a\n>   b\n> - c | - [ ] a\n>   b\n> - c"},
		"> ```go\n> a\n> ```\n```":   {"pre ```go\n> a\n> ``` | a"},
		"> ```\n> a\n```":            {"pre ```\n> a | a"},
		"| a |  b |\n|-|-|":          {"th  a  | a", "th   b  | b", "tr | a |  b | | | a |  b |"},
		"---\na: b\n---\n# c":        {"details ---\na: b\n--- | a: b", "h1 # c | c"},
		"a[^n]\n\n[^n]: b\n\n    c":  {"sup [^n] | [^n]", "li [^n]: b\n\n    c | b\n\n    c"},
		"> <div\n> id=a>b</div>":     {"div <div\n> id=a>b</div> | b"},
	} {
		got := sources(mustParse(t, Markdown, source))
		for _, element := range want {
			if !slices.Contains(got, element) {
				t.Errorf("%q: %q is not in %q", source, element, got)
			}
		}
	}
}

// Each source has a selection between « and ». Its text is the last place where the page says so.
func TestSelections(t *testing.T) {
	for marked, text := range map[string]string{
		"dig, **dig**, «dig» again":             "dig",
		"a **b «c** [d»e](f)":                   "c d",
		"a «&amp; \\* :tada:» b":                "& * 🎉",
		"> a «b\n> c» d":                        "b\nc",
		"a «b  \n   c» d":                       "b\nc",
		"- a «b\n- c» d":                        "b\nc",
		"a `b «c\nd» e`":                        "c d",
		"-\ta\n\n\t\tb «c\n\t\td»":              "c\nd",
		"a|b\n-|-\nc|`«d\\|e»`":                 "d|e",
		"> [!NOTE]\n> a «b» c":                  "b",
		"a[^1]\n\n[^1]: b «c»\n\nd":             "c",
		"---\ntitle: «Notes»\n---\n":            "Notes",
		"> <p>a «&lt;\n> b»</p>":                "<\nb",
		"😀日本 «x»":                               "x",
		"<details>\n\na «b\n\nc» d\n</details>": "b\nc",
	} {
		for _, saved := range []string{marked, onWindows(marked)} {
			source, want := unmark(saved)
			d := mustParse(t, Markdown, source)
			if got := d.Text(want); got != text {
				t.Errorf("%q: Text = %q, want %q", saved, got, text)
			}
			if found := d.Find(text); len(found) == 0 || found[len(found)-1] != want {
				t.Errorf("%q: Find = %v, want it to end with %v", saved, found, want)
			}
			spot, _ := d.Locate(want)
			if got, err := d.SourceRange(spot.To, spot.From); got != want {
				t.Errorf("%q: %v is %v, %v; want %v", saved, spot, got, err, want)
			}
		}
	}
}

func TestOneCellOfALongTable(t *testing.T) {
	source := []byte("| n | text |\n| - | - |\n")
	for row := 1; row <= 100; row++ {
		source = fmt.Appendf(source, "| %d | a \\| b |\n", row)
	}
	d := mustParse(t, Markdown, string(source))
	cell, _ := d.BlockAt(d.Find("a | b")[69])
	if start, end := d.Position(cell.Content.Start), d.Position(cell.Content.End); start != (Position{72, 8}) || end != (Position{72, 14}) {
		t.Errorf("row 70, cell 2 is at %v to %v", start, end)
	}
	if spot, _ := d.Locate(cell.Content); !spot.Whole || spot.From.Element != cell.ID {
		t.Errorf("it is located as %v", spot)
	}
}

func TestLinesAndHeadings(t *testing.T) {
	const source = "---\nt: x\n---\n# One\n\n> a\n> b\n\n### Deep\n## *Two*\n\n- c\n  - d\n\n|e|f|\n|-|-|\n\n[g]: h\n"
	for _, saved := range []string{source, onWindows(source)} {
		d := mustParse(t, Markdown, saved)
		for line, want := range map[int]string{2: "t: x", 4: "One", 7: "a\n> b", 12: "c\n  - d", 13: "d", 15: "|e|f|", 18: "[g]: h"} {
			if r, err := d.LineRange(line); err != nil || plaintext.WithLF(saved[r.Start:r.End]) != want {
				t.Errorf("line %d is %v, %v; want %q", line, r, err, want)
			}
		}
		for line, says := range map[int]string{0: "outside", 5: "blank", 20: "outside"} {
			if _, err := d.LineRange(line); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("line %d: %v, want %q", line, err, says)
			}
		}
		if got := d.Headings(len(saved)); !slices.Equal(got, []string{"One", "Two"}) {
			t.Errorf("Headings = %q", got)
		}
		first := d.Outline()[0]
		if e, _ := d.Element(first.Element); first.ID != "one" || d.Position(e.Content.Start) != (Position{4, 3}) {
			t.Errorf("the first heading is %v at %v", first, d.Position(e.Content.Start))
		}
	}
}

func TestPositions(t *testing.T) {
	d := mustParse(t, Plain, plaintext.BOM+"😀日本 x\r\ny\rz")
	for offset, want := range map[int]Position{3: {1, 1}, 14: {1, 5}, 15: {1, 6}, 17: {2, 1}, 19: {3, 1}, 20: {3, 2}} {
		if back, err := d.Offset(want); d.Position(offset) != want || back != offset {
			t.Errorf("%d is %v and back %d, %v; want %v", offset, d.Position(offset), back, err, want)
		}
	}
	if _, err := d.Offset(Position{1, 7}); err == nil {
		t.Error("a column past the end of the line was accepted")
	}
	for r, says := range map[Range]string{{4, 7}: "inside a character", {3, 16}: "inside a CRLF", {7, 3}: "before it starts", {0, 21}: "outside the file"} {
		if err := d.Check(r); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("Check(%v) = %v, want %q", r, err, says)
		}
	}
}

func TestChunkKeys(t *testing.T) {
	keys := func(source string) (keys []string) {
		for _, c := range mustParse(t, Markdown, source).Chunks() {
			keys = append(keys, c.Key)
		}
		return keys
	}
	before := keys("# a\n\n[b]\n\n<details>\n\nc\n\n</details>\n\nd\n\n[b]: x")
	after := keys("# a\n\n# a\n\n[b]\n\n<details>\n\nc\n\n</details>\n\n*d*\n\n[b]: y")
	var same []bool
	for i, key := range before {
		same = append(same, key == after[i+1])
	}
	// The heading has another id, the link another address, and the last paragraph emphasis.
	if !slices.Equal(same, []bool{false, false, true, false}) {
		t.Errorf("chunks that kept their keys: %v", same)
	}
}

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]Format{"a b/NOTES.MD": Markdown, "a.Htm": HTML, "a.md/app.jsx": Plain} {
		if got := FormatOf(name); got != want {
			t.Errorf("FormatOf(%q) = %d, want %d", name, got, want)
		}
	}
}
