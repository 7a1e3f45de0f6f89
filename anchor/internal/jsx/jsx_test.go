package jsx_test

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/internal/jsx"
)

// In each case "§" is where the scan must end. Without one it must fail.
func check(t *testing.T, scan func([]byte) (int, bool), cases ...string) {
	t.Helper()
	for _, c := range cases {
		want := strings.Index(c, "§")
		if end, ok := scan([]byte(strings.Replace(c, "§", "", 1))); ok != (want >= 0) || ok && end != want {
			t.Errorf("%q ended at %d (%t)", c, end, ok)
		}
	}
}

func TestExpression(t *testing.T) {
	check(t, func(text []byte) (int, bool) { return jsx.Expression(text, 0) },
		"{}§}", "{a({b: 1})}§ }", `{"}" + '\'}'}§`, "{`a ${b({})} } \\``}§`", "{/* don't } */}§", "{a // }\n}§",
		"{xs.map(x => <li>It's {x}, isn't it (or :) https://a.b</li>)}§", "{s.replace(/[{'`]/g, '')}§", "{a / b}§ / c}",
		"{a", "{/* }", "{`}")
}

func TestModule(t *testing.T) {
	check(t, func(text []byte) (int, bool) { return jsx.Module(text, 0) },
		"import a from 'a'\nimport b from 'b'§\n \nText", "export const a = [\n\n1,\n\n]§\n\nText", "export const a = `\n\n`§",
		"export const A = () => (\n\n<p>Don't</p>\n)§\n\nText", "export const a = {\n\nText")
}

func TestScanTag(t *testing.T) {
	check(t, func(text []byte) (int, bool) {
		tag, ok := jsx.ScanTag(text, 0, 0)
		return tag.End, ok
	}, "<>§", "</>§", "<a.B-c:d>§", "</A >§", `<A b c = "d>" e='"' f={() => <G />} {...h}/>§>`, "<A\n\tb=\"c\nd\"\n/ >§",
		"<", "< a>", "<1>", "<A b=c>", `<A b="c>`, "</A b>", "<https://a.b>", "<a@b.c>", "<A")
	text := "<A\n> title='x'\n> >"
	tag, ok := jsx.ScanTag([]byte(text), 0, 1)
	if !ok || tag.End != len(text) || text[tag.Props[0].Value.Start:tag.Props[0].Value.End] != "x" {
		t.Errorf("in a quote: %+v", tag)
	}
}
