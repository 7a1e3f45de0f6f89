package document

import (
	"errors"
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

var dialects = map[string]Dialect{"github": GitHub, "mdx": MDX, "mkdocs": MkDocs, "vitepress": VitePress}

// syntaxOfCase reads "mkdocs/note.md" as a file of that dialect.
func syntaxOfCase(name string) Syntax {
	if folder, _, ok := strings.Cut(name, "/"); ok {
		return Syntax{Markdown, dialects[folder]}
	}
	return SyntaxOf(name)
}

// sketch writes the blocks of a page as "class(text)", or with the tag where there is no class. A "+" marks what is open.
func sketch(d *Document) string {
	var out strings.Builder
	var write func(id int)
	write = func(id int) {
		n := &d.nodes[id]
		name := n.name
		if classes := strings.Fields(n.class); len(classes) > 0 {
			name = strings.TrimPrefix(classes[len(classes)-1], "markdown-alert-")
		}
		for _, a := range d.attributesOf(id) {
			name += map[string]string{"open": "+", "id": "#" + a.value}[a.name]
		}
		if n.tag != tagBoxName && n.tag != tagProp {
			out.WriteString(name + "(")
			defer out.WriteString(")")
		}
		at := n.text.start
		for child := int32(id) + 1; child < n.after; at, child = d.nodes[child].text.end, d.nodes[child].after {
			out.WriteString(strings.Trim(d.text[at:d.nodes[child].text.start], "\n"))
			write(int(child))
		}
		out.WriteString(strings.Trim(d.text[at:n.text.end], "\n"))
	}
	for _, c := range d.Chunks() {
		write(c.First)
	}
	return out.String()
}

var dialectCases = []struct {
	dialect        Dialect
	source, sketch string
}{
	{GitHub, "a\n:::note\nb\n:::\nc", "p(a)note(title(Note)p(b))p(c)"},
	{GitHub, "::: warning Mind *this*\n```\n:::\n```\n:::", "warning(title(Mind em(this))pre(code(:::)))"},
	{GitHub, ":::tip\n::: details More {open}\na\n:::\nb\n:::", "tip(title(Tip)box+(summary(More)p(a))p(b))"},
	{GitHub, "::: code-group\n```js [a.js]\na\n```\n```ts\nb\n```\n:::", "tabs(tab+(summary(code(a.js))pre(code(a)))tab(summary(Ts)pre(code(b))))"},
	{GitHub, "::: columns\na\n:::\n\n!!! note\n    b {{ c }}\n\n# d {#e}", "p(::: columns\na\n:::)p(!!! note\nb {{ c }})h1(d {#e})"},
	{GitHub, "a\n| b |\n|---|\n| c |\n---", "p(a)table(thead(tr(th(b)))tbody(tr(td(c))))hr()"},
	{GitHub, "~~a~ b~ c", "p(del(del(a) b) c)"},
	{VitePress, "::: raw\n{{ a }}\n:::\n<<< @/b.js\n# c {#d}", "box(title(Raw)p(template({{ a }})))source-line(include(<<< @/b.js))h1#d(c)"},

	{MDX, "import A from 'a'\nexport const b = {\n\n}\n\nimport is a word", "source(summary(Imports and exports)pre(code(import A from 'a'\nexport const b = {\n\n})))source(summary(Imports)pre(code(import is a word)))"},
	{MDX, "a\nimport b", "p(a\nimport b)"},
	{MDX, "<A b={1} title='c'>\n\t\t# d\n\t\t- e\n\t\t\t- f\n\n\t\t```js\n\t\tg\n\t\t\th\n\t\t```\n</A>", "box(box-label(A b={1} title='c')h1(d)ul(li(eul(li(f))))pre(code(g\n\th)))"},
	{MDX, "        deep\n        ---\n      > a\n      > b", "h2(deep)blockquote(p(a\nb))"},
	{MDX, "<Tabs><Tab title=\"a\">b</Tab>\n<Tab value=\"c\" default>d *e*</Tab></Tabs>", "tabs(tab(summary(a)p(b))tab+(summary(C)p(d em(e))))"},
	{MDX, "<Steps>\n1. a\n   <Note>b</Note>\n2. c\n</Steps>", "steps(ol(li(acomponent(b))li(c)))"},
	{MDX, "a <B\n  c=\"d\" /> {/* e */} <kbd>f</kbd> <!-- g -->", "p(a lone() remark({/* e */}) kbd(f) remark(<!-- g -->))"},
	{MDX, "<table>\n<tr><td>a</td><td>*b*</td></tr>\n</table>", "table(tbody(tr(td(a)td(em(b)))))"},
	{MDX, "<script>alert(1)</script>\n\n<iframe src=\"x\" />", "box(box-label(script)alert(1))box(box-label(iframe src=\"x\"))"},
	{MDX, "<A>\n\na { b </C>", "source-line(stray(<A>))p(a stray({) b stray(</C>))"},
	{MDX, "- <A\nb>\n\nc", "ul(li(source-line(stray(<A))))p(b>)p(c)"},
	{MDX, "```js title=\"a.js\" {1}\nb\n```\n~~~js{2}\nc", "titled-code(figcaption(code(a.js))pre(code(b)))pre(code(c))"},

	{MkDocs, "a\n!!! custom\n    b\nc", "p(a)note(title(Custom)p(b))p(c)"},
	{MkDocs, "??? \"A\"\n\n\tb\n\n\t\tc\n\n!!!\n    d", "box(summary(A)p(b)pre(code(c)))p(!!!\nd)"},
	{MkDocs, "=== \"a\"\n    b\n===+ \"c\"\n    d\n===! \"e\"\n    f", "tabs(tab(summary(a)p(b))tab+(summary(c)p(d)))tabs(tab+(summary(e)p(f)))"},
	{MkDocs, "/// details | a\n    type: tip\n    open: True\n\nb\n///", "tip+(summary(a)p(b))"},
	{MkDocs, "a\nb { #c }\n: d\n\n    e\n: f\n\ng\n\n: h", "dl(dt(a)dt#c(b)dd(p(d)p(e))dd(p(f))dt(g)dd(p(h)))"},
	{MkDocs, "a\n- b\n\n- c\n  - d\n\n  e\n\n1) f", "p(a\n- b)ul(li(c)li(d))p(e)p(1) f)"},
	{MkDocs, "1. a\n    * b\n\n        c\n\n    d", "ol(li(p(a)ul(li(p(b)p(c)))p(d)))"},
	{MkDocs, "#a { #b }\n# GET /c {id}\n\n![d](e){ width=\"3\" } *f*{: #g} h{.i}", "h1#b(a)h1(GET /c {id})p(img() em#g(f) h{.i})"},
	{MkDocs, "--8<--\na.md\n--8<--\nb {# c #} \\<\n{% d %}\n- e", "source-line(include(--8<--\na.md\n--8<--))p(b template({# c #}) \\<)source-line(template({% d %}))ul(li(e))"},
	{MkDocs, "``` { .py title=\"a\" }\nb\n```", "titled-code(figcaption(code(a))pre(code(b)))"},
}

func TestDialects(t *testing.T) {
	for _, c := range dialectCases {
		for _, source := range []string{c.source, c.source + "\n", onWindows(c.source + "\n")} {
			d, err := Syntax{Markdown, c.dialect}.Parse(source)
			if err != nil {
				t.Fatalf("%q: %v", source, err)
			}
			if got := sketch(d); got != c.sketch {
				t.Errorf("%q reads\n%q, want\n%q", source, got, c.sketch)
				break
			}
			checkAll(t, d)
		}
	}
}

func TestHeadingsInMkDocsHavePythonsIDs(t *testing.T) {
	d, _ := Syntax{Markdown, MkDocs}.Parse("# Café & bar\n# Café & bar\n# cafe-bar\n# 日本\n")
	for i, want := range []string{"cafe-bar", "cafe-bar_1", "cafe-bar_2", "_1"} {
		if got := d.Outline()[i].ID; got != want {
			t.Errorf("heading %d has the id %q, want %q", i, got, want)
		}
	}
}

func TestDialectsRefuseWhatNeverEnds(t *testing.T) {
	for name, c := range map[string]struct {
		dialect Dialect
		source  string
	}{
		"braces": {MDX, strings.Repeat("{\n\n", 100_000)}, "props": {MDX, strings.Repeat("a <b c={", 100_000)},
		"components": {MDX, strings.Repeat("<A>\n", 1000) + strings.Repeat("</A>\n", 1000)},
		"containers": {GitHub, strings.Repeat(":::note\n", 100_000)}, "blocks": {MkDocs, strings.Repeat("/// note\n", 100_000)},
		"templates": {MkDocs, strings.Repeat("{{ ", 100_000)}, "items": {MkDocs, strings.Repeat("> - ", 100_000) + "b"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := (Syntax{Markdown, c.dialect}).Parse(c.source); !errors.Is(err, ErrTooComplex) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// samples returns a page of each dialect, as the end-to-end tests use them.
func samples(t testing.TB) map[Dialect]string {
	all := map[Dialect]string{}
	for dialect, name := range map[Dialect]string{MDX: "deploy.mdx", MkDocs: "backup.md"} {
		data, err := os.ReadFile("../../internal/e2e/testdata/dialects/" + name)
		if err != nil {
			t.Fatal(err)
		}
		all[dialect] = string(data)
	}
	return all
}

// FuzzDialects holds the tables and the page together on any input, and checks each edit that is accepted.
func FuzzDialects(f *testing.F) {
	for i, c := range dialectCases {
		f.Add(c.source, uint8(c.dialect), uint16(3*i), uint8(i), []string{"", "{a} <b", "x\\\n\n:::"}[i%3])
	}
	for dialect, source := range samples(f) {
		f.Add(source, uint8(dialect), uint16(700), uint8(9), "a")
	}
	f.Fuzz(func(t *testing.T, source string, dialect uint8, start uint16, length uint8, text string) {
		d := parseOrSkip(t, Syntax{Markdown, Dialect(int(dialect) % len(dialects))}, source)
		checkAll(t, d)
		if err := checkSafe(page(d)); err != nil {
			t.Fatalf("%q: %v", source, err)
		}
		r := Range{int(start) % (len(source) + 1), 0}
		if r.End = min(r.Start+int(length), len(source)); d.Check(r) != nil || !utf8.ValidString(text) {
			return
		}
		if edits, err := d.Reword(r, text); err == nil {
			if err := checkEdit(d, r, text, edits); err != nil {
				t.Fatalf("%q, %v to %q: %v", source, r, text, err)
			}
		}
	})
}
