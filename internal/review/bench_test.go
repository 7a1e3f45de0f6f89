package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// crowded makes a document of n paragraphs, and a draft on each.
func crowded(b *testing.B, n int) (process, []review.Draft) {
	var text strings.Builder
	drafts := make([]review.Draft, n)
	for i := range drafts {
		r := document.Range{Start: text.Len(), End: text.Len() + 20}
		fmt.Fprintf(&text, "Step %d moves crate %d from bay %d to the ship, unless the tide is out.\n\n", i, i*7919%n, i%97)
		drafts[i] = review.Draft{Target: view.Target{File: "plan.md", Range: r}, Comment: "Say this more plainly, please."}
	}
	f := newProcess(b)
	f.Put("plan.md", text.String())
	return f, drafts
}

func BenchmarkAdd(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				f, drafts := crowded(b, n)
				b.StartTimer()
				must(f.Add(f.ctx, ada, drafts...))
			}
		})
	}
}

// BenchmarkLoad reads, folds and places every thread in a new process's workspace.
func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f, drafts := crowded(b, n)
			must(f.Add(f.ctx, ada, drafts...))
			b.ReportAllocs()
			for b.Loop() {
				w := must(review.Open(f.Dir))
				must(w.View("plan.md"))
				f.OK(w.Close())
			}
		})
	}
}
