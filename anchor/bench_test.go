package anchor_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A writer makes up documents, with words about as unevenly common as in real prose.
type writer struct {
	*rand.Rand
	rank *rand.Zipf
}

func newWriter(seed uint64) writer {
	random := rand.New(rand.NewPCG(seed, seed))
	return writer{random, rand.NewZipf(random, 1.1, 4, 8000)}
}

func (w writer) words(n int) string {
	syllables := strings.Fields("an be con di er fo gra hi in jo ke lu mo ne or pa qui re st tu")
	words := make([]string, n)
	for i := range words {
		for rank := int(w.rank.Uint64()) + 1; rank > 0; rank /= len(syllables) {
			words[i] += syllables[rank%len(syllables)]
		}
	}
	return strings.Join(words, " ")
}

func (w writer) block() string {
	switch w.IntN(12) {
	case 0:
		return "## " + w.words(4)
	case 1, 2:
		return fmt.Sprintf("- %s\n- **%s** %s\n  - %s", w.words(9), w.words(2), w.words(12), w.words(7))
	case 3:
		return fmt.Sprintf("| %s | %s |\n| --- | --- |\n| %s | %s |\n| `%s` | %s |", w.words(1), w.words(2), w.words(2), w.words(6), w.words(1), w.words(8))
	case 4:
		return fmt.Sprintf("```go\nif %s {\n\t%s(%s)\n}\n```", w.words(3), w.words(1), w.words(4))
	case 5:
		return fmt.Sprintf("> %s\n> %s.", w.words(14), w.words(9))
	}
	return fmt.Sprintf("%s, *%s* %s\n%s `%s`. %s\n%s [%s](https://example.com/%s) %s.",
		w.words(8), w.words(1), w.words(6), w.words(9), w.words(1), w.words(6), w.words(6), w.words(2), w.words(1), w.words(12))
}

func (w writer) document(size int) string {
	var out strings.Builder
	for out.Len() < size {
		out.WriteString(w.block() + "\n\n")
	}
	return out.String()
}

// space returns the offset of some space between two words.
func (w writer) space(source string) int {
	for {
		if at := 1 + w.IntN(len(source)-2); source[at] == ' ' && source[at-1] >= 'a' && source[at-1] <= 'z' && source[at+1] >= 'a' && source[at+1] <= 'z' {
			return at
		}
	}
}

// revise makes a few edits: mostly words, sometimes a whole block.
func (w writer) revise(source string) string {
	for i := range 10 {
		at := w.space(source)
		next := at + strings.Index(source[at:], "\n\n")
		switch start := strings.LastIndex(source[:at], "\n\n"); {
		case i == 0 && next > at:
			source = source[:next] + "\n\n" + w.block() + source[next:]
		case i == 1 && next > at && start > 0:
			source = source[:start] + source[next:]
		default:
			source = source[:at] + " " + w.words(2) + source[at:]
		}
	}
	return source
}

var documents = []struct {
	name string
	make func(size int) string
}{
	{"prose", newWriter(1).document},
	{"identical lines", func(size int) string { return strings.Repeat("The very same line, again and again.\n", size/37) }},
	{"identical blocks", func(size int) string { return strings.Repeat("The very same line, again and again.\n\n", size/38) }},
}

func eachDocument(b *testing.B, run func(b *testing.B, source string)) {
	for _, d := range documents {
		for _, size := range []int{400 << 10, 4000 << 10} {
			b.Run(fmt.Sprintf("%s/%dKB", d.name, size>>10), func(b *testing.B) { run(b, d.make(size)) })
		}
	}
}

// against runs work in turn with goldmark's parse and render of the same text,
// and reports the ratios of their best times: to goldmark with the same GitHub
// extensions, and with none. prepare is not timed.
func against(b *testing.B, source string, prepare func() (work func())) {
	text := []byte(source)
	goldmark := func(p parser.Parser, r html.Renderer) func() {
		return func() {
			if err := r.Render(new(bytes.Buffer), text, p.Parse(text)); err != nil {
				b.Fatal(err)
			}
		}
	}
	gfm := goldmark(parser.New(parser.WithExtensions(extension.NewGFMParser())), html.New(html.WithExtensions(extension.NewGFMHTMLRenderer())))
	bare := goldmark(parser.New(), html.New())
	best := [3]time.Duration{time.Hour, time.Hour, time.Hour}
	for b.Loop() {
		for i, run := range []func(){prepare(), gfm, bare} {
			runtime.GC()
			start := time.Now()
			run()
			best[i] = min(best[i], time.Since(start))
		}
	}
	b.ReportMetric(float64(best[0]), "ns/op")
	b.ReportMetric(float64(best[0])/float64(best[1]), "x-gfm")
	b.ReportMetric(float64(best[0])/float64(best[2]), "x-commonmark")
}

func BenchmarkParse(b *testing.B) {
	eachDocument(b, func(b *testing.B, source string) {
		against(b, source, func() func() { return func() { parse(b, document.Markdown, source) } })
	})
}

// BenchmarkKeystroke resolves 1,000 anchors, made in 20 revisions, in a text that is new each time.
func BenchmarkKeystroke(b *testing.B) {
	for _, mode := range []string{"snapshots", "fresh clone"} {
		b.Run(mode, func(b *testing.B) {
			eachDocument(b, func(b *testing.B, source string) {
				w := newWriter(2)
				var snapshots []*document.Document
				var anchors []anchor.Anchor
				for range 20 {
					d := parse(b, document.Markdown, source)
					for i := range 50 {
						at := w.space(source) + 1
						r := document.Range{Start: at, End: min(at+20, len(source))}
						if block, _ := d.BlockAt(document.Range{Start: at, End: at}); i%2 == 0 && block.Range.End-block.Range.Start < 1000 {
							r = block.Content
						}
						anchors = append(anchors, describe(b, d, r))
					}
					if mode == "snapshots" {
						snapshots = append(snapshots, d)
					}
					source = w.revise(source)
				}
				resolver := withSnapshots(snapshots...)
				resolver.Resolve(parse(b, document.Markdown, source), anchors)
				against(b, source, func() func() {
					at := w.space(source)
					d := parse(b, document.Markdown, source[:at]+"x"+source[at:])
					return func() { resolver.Resolve(d, anchors) }
				})
			})
		})
	}
}

// BenchmarkCanEdit asks about a suggestion whose sentence was reworded, in a text that is new each time.
func BenchmarkCanEdit(b *testing.B) {
	eachDocument(b, func(b *testing.B, source string) {
		old, at := parse(b, document.Markdown, source), newWriter(3).space(source)
		a, resolver := describe(b, old, document.Range{Start: at + 1, End: at + 9}), withSnapshots(old)
		against(b, source, func() func() {
			d := parse(b, document.Markdown, source[:at]+"x"+source[at:])
			resolver.Resolve(d, []anchor.Anchor{a})
			return func() { resolver.CanEdit(d, a, "new", false, nil) }
		})
	})
}

// BenchmarkRetained reports the memory that a document holds, and a resolver for each of its snapshots.
func BenchmarkRetained(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	w := newWriter(4)
	sources := map[string]string{}
	source := w.document(400 << 10)
	var anchors []anchor.Anchor
	for range 20 {
		sources[document.Revision(source)] = source
		anchors = append(anchors, describe(b, parse(b, document.Markdown, source), document.Range{Start: 5, End: 25}))
		source = w.revise(source)
	}
	for b.Loop() {
		start := heap()
		d := parse(b, document.Markdown, strings.Clone(source))
		parsed := heap()
		resolver := anchor.NewResolver(func(revision string) *document.Document {
			return parse(b, document.Markdown, strings.Clone(sources[revision]))
		})
		resolver.Resolve(d, anchors)
		b.ReportMetric(parsed-start, "MB/document")
		b.ReportMetric((heap()-parsed)/20, "MB/snapshot")
		runtime.KeepAlive(resolver)
		runtime.KeepAlive(d)
	}
}

// BenchmarkDescribe makes the first anchor of a revision, which pays for indexing it.
func BenchmarkDescribe(b *testing.B) {
	eachDocument(b, func(b *testing.B, source string) {
		against(b, source, func() func() {
			d, at := parse(b, document.Markdown, source), newWriter(3).space(source)
			return func() {
				r := document.Range{Start: at + 1, End: at + 9}
				describe(b, d, r)
				describer.DescribeElement(d, r)
			}
		})
	})
}
