package store

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestATallyFollowsGrowthAndPruning(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	j := journal.Of(&git.Checkout{Dir: dir, Common: dir})
	copies, queued, followed := j.In(journal.Private, "."), map[string][]*queue.Line{}, tally{}
	documents := []string{"a.md", "b.md"}
	for step := range 600 {
		document, raw := documents[random.IntN(2)], fmt.Appendf(nil, "line %04d", step)
		switch op := random.IntN(12); {
		case op == 0: // Git takes back some of the queue.
			queued[document] = slices.Clip(queued[document][:random.IntN(len(queued[document])+1)])
		case op == 1: // The journal is pruned, and may have grown again before anyone looks.
			kept := slices.DeleteFunc(copies.Lines(document), func([]byte) bool { return random.IntN(3) == 0 })
			for n := range random.IntN(4) {
				kept = append(kept, fmt.Appendf(nil, "l%d%d %05d", n, n, step))
			}
			j.Replace(nil, journal.Private, document, kept)
		case op == 2 && len(queued[document]) > 0: // A line is copied late.
			j.Append(nil, journal.Private, document, [][]byte{queued[document][0].Raw})
		default:
			if queued[document] = append(queued[document], &queue.Line{Raw: raw}); op > 4 {
				j.Append(nil, journal.Private, document, [][]byte{raw})
			}
		}
		followed.update(&queue.Logs{Lines: maps.Clone(queued)}, copies)

		got, want := map[string]string{}, map[string]string{}
		for _, l := range followed.unsaved {
			got[string(l.line.Raw)] = "queue"
		}
		for _, raw := range slices.Concat(slices.Collect(maps.Values(followed.onlyJournaled(copies)))...) {
			got[string(raw)] = "journal"
		}
		for _, document := range documents {
			for _, raw := range copies.Lines(document) {
				want[string(raw)] = "journal"
			}
			for _, l := range queued[document] {
				if want[string(l.Raw)] == "" {
					want[string(l.Raw)] = "queue"
				} else {
					delete(want, string(l.Raw))
				}
			}
		}
		if difference := cmp.Diff(want, got); difference != "" {
			t.Fatalf("after step %d, the lines that only one side has differ:\n%s", step, difference)
		}
	}
}
