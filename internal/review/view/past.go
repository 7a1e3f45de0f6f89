package view

import (
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// recentlyResolved is how many of a file's resolved threads are followed from their snapshots. Each may cost a parse of
// its own, so with no limit a document would grow ever slower to open.
const recentlyResolved = 8

// pastOf returns a test for the threads that were resolved before the last recentlyResolved.
func pastOf(threads []*queue.Thread) func(*queue.Thread) bool {
	var times []time.Time
	for _, t := range threads {
		if t.Resolved {
			times = append(times, t.ResolvedAt)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return func(t *queue.Thread) bool {
		return t.Resolved && len(times) > recentlyResolved && t.ResolvedAt.Before(times[len(times)-recentlyResolved])
	}
}

// sought returns the anchor to look for in a text. A thread of the past is found by its quote, as in a fresh clone, until
// it is reopened.
func sought(a *anchor.Anchor, isPast bool, in *document.Document) *anchor.Anchor {
	if isPast && a.Revision != in.Revision() {
		a = new(*a)
		a.Revision = ""
	}
	return a
}
