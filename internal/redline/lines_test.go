package redline

import (
	"fmt"
	"strings"
	"testing"
)

func TestLines(t *testing.T) {
	const added, removed = `<span class="line new" data-diff="added">`, `<span class="line old" data-diff="removed">`
	for name, c := range map[string]struct {
		before, after string
		o             LineOptions
		shows, lists  string
	}{
		"words": {
			"x := f(1)\n", "x := f(2)\n", LineOptions{}, removed + "x := f(<del>1</del>)</span>" + added + "x := f(<ins>2</ins>)</span>",
			"edited 1<1: x := f(1) => x := f(2)",
		},
		"side by side, an edit stays level with its line": {
			"a\ntotal := sum(xs)\n", "a\n// Why.\ntotal := sum(ys)\n", LineOptions{SideBySide: true},
			`<span class="gap"></span>` + added + `// Why.</span></span><span class="row">` + removed + "total", "edited 2<2: total := sum(xs) => // Why.\ntotal := sum(ys)",
		},
		"a new function ends with its gap": {
			"func a() {\n}\n\n// B.\nfunc c() {\n}\n", "func a() {\n}\n\n// B.\nfunc b() {\n}\n\n// B.\nfunc c() {\n}\n", LineOptions{}, added + "// B.",
			"added 4<4:  => // B.\nfunc b() {\n}\n",
		},
		"line ends are told":  {"a\n", "a\r\n", LineOptions{}, "a<small>CRLF</small>", "markup 1<1: a => a (only its line ends or byte order mark differ)"},
		"so is a missing one": {"a\n", "a", LineOptions{}, "a<small>no line end</small>", "markup 1<1: a => a (only its line ends or byte order mark differ)"},
		"and a mark":          {"a\n", "\ufeffa\n", LineOptions{}, "a<small>byte order mark</small>", "markup 1<1: a => a (only its line ends or byte order mark differ)"},
		"white space on request": {
			"if a {\nb()\n}\n", "if a {\n\tb()\n}\n", LineOptions{IgnoreSpace: true}, `<span class="line old new">` + "\tb()", "edited 2<2: b() => \tb()",
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := plain(c.before), plain(c.after)
			if got := shown(Lines(before, after, c.o)); !strings.Contains(got, c.shows) {
				t.Errorf("the page is\n%s\nwithout\n%s", got, c.shows)
			}
			if got := listed(before, after); got != c.lists {
				t.Errorf("the blocks are\n%s\nwant\n%s", got, c.lists)
			}
		})
	}
}

func TestAnEditAboveLeavesLaterChunksAlone(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintln(&text, "line", i)
	}
	before := text.String()
	after := strings.Replace(before, "line 150\n", "other\n", 1)
	first, second := Lines(plain(before), plain(after), LineOptions{}), Lines(plain(before), plain("new\n"+after), LineOptions{})
	for back := 1; back <= 7; back++ {
		if first.Chunks[len(first.Chunks)-back].Key != second.Chunks[len(second.Chunks)-back].Key {
			t.Errorf("chunk %d from the end has another key", back)
		}
	}
}
