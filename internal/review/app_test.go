package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestSuggestionOnAnAppIsAppliedOnlyLiterally(t *testing.T) {
	for _, c := range []struct {
		file, source string // the source has the anchor between « and »
		after        string
		refusal      string
	}{
		{"a.jsx", "<p>«Buy»</p>\r\n", `It's "50%" off: $5`, ""},
		{"a.html", "<p class='a'>«Buy» now</p>", "Buy more", ""},
		{"a.js", "label = '«Buy»';", "Order 😀", ""},
		{"a.js", "label = '«Buy»';", "Don't", "escaping"},
		{"a.jsx", "<p>{a ? '«Buy»' : b}</p>", "Don't", "escaping"},
		{"a.jsx", "html = '<p>«Buy»</p>';", "Don't", "escaping"},
		{"a.jsx", "f = () =>\n'«Buy»';", "Don't", "escaping"},
		{"a.vue", `<Card title="«Buy»" />`, `"Buy"`, "escaping"},
		{"a.vue", "<p>«Buy»</p>", "{{ secret }}", "escaping"},
		{"a.svelte", "<p>{a ? '«Buy»' : b}</p>", "a < b", "escaping"},
		{"a.js", "label = '«Buy»';", "Q&A", "escaping"},
		{"a.php", `echo "«Buy»";`, "Pay $total", "escaping"},
		{"a.jsx", "«<p>{label}</p>»", "Order", "literally"},
		{"a.js", "if (kind === '«Buy»') show(kind);", "Order", "data or code"},
	} {
		t.Run(c.source+" to "+c.after, func(t *testing.T) {
			before, rest, _ := strings.Cut(c.source, "«")
			old, behind, _ := strings.Cut(rest, "»")
			page := queue.Page{Text: "Buy", Untraced: c.refusal == "data or code"}
			got, refusal := applyOnApp(t, c.file, c.source, page, c.after)
			if (refusal == nil) != (c.refusal == "") || refusal != nil && !strings.Contains(refusal.Error(), c.refusal) {
				t.Fatalf("got %v; want the refusal %q", refusal, c.refusal)
			}
			want := before + old + behind
			if c.refusal == "" {
				want = before + c.after + behind
			}
			if got != want {
				t.Errorf("the file is %q, want %q", got, want)
			}
		})
	}
}

func TestSuggestionOnAnAppKeepsWrappingAndEntities(t *testing.T) {
	for _, c := range []struct{ old, before, after, want string }{
		{"Baked at\n  dawn, daily", "Baked at dawn, daily", "Baked at dawn, weekly", "Baked at\n  dawn, weekly"},
		{"Baked at\r\n  dawn", "Baked at dawn", "Made at dawn", "Made at\r\n  dawn"},
		{"Baked at\n  dawn", "Baked at dawn", "Baked fresh", "Baked fresh"},
		{"Salt &amp; rye&nbsp;é", "Salt & rye\u00a0é", "Salt & rye\u00a0è", "Salt &amp; rye&nbsp;è"},
		{"We&apos;re open", "We're open", "We're open, aren't we", "We&apos;re open, aren&apos;t we"},
		{"Ask", "Ask", "Q&A <b>", "Q&amp;A &lt;b&gt;"},
	} {
		t.Run(c.after, func(t *testing.T) {
			got, refusal := applyOnApp(t, "a.jsx", "<p>«"+c.old+"»</p>", queue.Page{Text: c.before}, c.after)
			if refusal != nil || got != "<p>"+c.want+"</p>" {
				t.Errorf("got %q, %v; want %q", got, refusal, c.want)
			}
		})
	}
}

// applyOnApp applies a wording to the source between « and », and returns what the file then holds.
func applyOnApp(t *testing.T, file, source string, page queue.Page, after string) (result string, refusal error) {
	t.Helper()
	before, rest, _ := strings.Cut(source, "«")
	old, behind, _ := strings.Cut(rest, "»")
	name := filepath.Join(t.TempDir(), file)
	if err := os.WriteFile(name, []byte(before+old+behind), 0o644); err != nil {
		t.Fatal(err)
	}
	w, err := review.Open(filepath.Dir(name))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	page.Target = "http://localhost:1"
	ids, err := w.Add(t.Context(), store.Agent, review.Draft{
		Target: view.Target{File: file, Range: document.Range{Start: len(before), End: len(before + old)}},
		Type:   queue.Text, After: after, Page: &page,
	})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := w.Edits.Apply(t.Context(), store.Agent, store.Key{File: file, ID: ids[0]})
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(name)
	return string(got), outcome.Err()
}
