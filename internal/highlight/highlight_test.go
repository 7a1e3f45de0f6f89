package highlight

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func plain(t testing.TB, source string) *document.Document {
	doc, err := document.Parse(document.Plain, source)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

var filler = strings.Repeat("func f(name string) int {\r\n\treturn len(name) + 1 // why\r\n}\r\n\r\n", 12500)

func TestLines(t *testing.T) {
	const code = "/* one\r\nif two\r\n*/\r\n\r\nvar é = \"s\"\r\n"
	want := []string{"comment(if two)", "comment(*/)", "", `keyword(var)( é = )string("s")`}
	for name, c := range map[string]struct {
		file, source string
		first, last  int
		want         []string
	}{
		"inside a comment":  {"a.go", "\ufeff" + code, 2, 5, want},
		"far into the file": {"src/A.GO", filler + code + filler, 50002, 50005, want},
		"past the end":      {"a.go", code, 5, 9, want[3:]},
		"outside":           {"a.go", code, 8, 9, nil},
		"no last line end":  {"a.py", "pass", 1, 1, []string{"keyword(pass)"}},
		"minified":          {"a.js", strings.Repeat("f(1);", 100000) + "\nlet a\n", 1, 2, []string{"", "keyword(let)( a)"}},
		"unknown language":  {"notes.unknown", "a\nb\n", 1, 2, []string{"", ""}},
	} {
		var got []string
		for _, line := range Lines(t.Context(), c.file, plain(t, c.source), c.first, c.last) {
			var text strings.Builder
			for _, token := range line {
				fmt.Fprintf(&text, "%s(%s)", token.Class, token.Text)
			}
			got = append(got, text.String())
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func BenchmarkLines(b *testing.B) {
	doc := plain(b, filler)
	for b.Loop() {
		Lines(b.Context(), "a.go", doc, 40000, 40200)
	}
}
