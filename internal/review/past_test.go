package review_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestResolvedThreadsKeepTheirPlacesAndCanBeLeftOut(t *testing.T) {
	f, clock := fixture.NewFolder(t), &fixture.Clock{}
	w := fixture.Must(review.OpenWithClock(f.Dir, clock.Now))
	defer w.Close()
	source := "# Plan\n"
	var keys []store.Key
	for round := range 12 {
		clock.Set(time.Duration(round) * time.Minute)
		source = strings.Replace(source, "\n", fmt.Sprintf("\n\nThe words of round %d stay here.\n", round), 1)
		f.Put("plan.md", source)
		target := fixture.Must(w.As(queue.Human).Find("plan.md", view.Where{Quote: new(fmt.Sprintf("round %d ", round))}))
		ids := fixture.Must(w.Add(t.Context(), fixture.Ada, review.Draft{Target: target, Comment: "Why?"}))
		keys = append(keys, store.Key{File: "plan.md", ID: ids[0]})
		f.OK(w.Threads.Resolve(t.Context(), fixture.Ada, keys[round], false))
	}
	f.OK(w.Threads.Reopen(t.Context(), fixture.Ada, keys[1]))
	all := fixture.Must(w.View("plan.md"))
	for _, thread := range all.Threads {
		if thread.Place.State != anchor.Exact || all.Doc.Text(thread.Place.Range) != thread.Anchor.Quote {
			t.Errorf("%q is %s", thread.Anchor.Quote, thread.Place.State)
		}
	}
	if open := fixture.Must(w.As(queue.Human).OnlyOpen().View("plan.md")).Threads; len(all.Threads) != 12 || len(open) != 1 || open[0].Key() != keys[1] {
		t.Errorf("%d threads, of which %d are open", len(all.Threads), len(open))
	}
}
