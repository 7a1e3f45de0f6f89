package since

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// match ties each request to the differences in its own block. Failing that it takes a new block right beside it, or a
// move that took other blocks past it. One on the whole file takes all that is left.
func match(v *view.View, before *document.Document, blocks []*redline.Block, requests []Request) []Reason {
	anchors := make([]anchor.Anchor, len(requests))
	for i, q := range requests {
		anchors[i] = q.at
	}
	was, is := anchor.NewResolver(v.Snapshot).Resolve(before, anchors), v.Resolver.Resolve(v.Doc, anchors)
	reasons := slices.Repeat([]Reason{{Cause: Unasked}}, len(blocks))
	claim := func(q Request, fits func(*redline.Block, Reason) bool) (claimed bool) {
		for i, b := range blocks {
			// What the agent reported for one mark is not the answer to another that it left.
			if reason := &reasons[i]; fits(b, *reason) && (q.isDone || len(reason.Requests) == 0) {
				if reason.Cause != Asked {
					reason.Cause = q.cause()
				}
				claimed, reason.Requests = true, append(slices.Clip(reason.Requests), q)
			}
		}
		return claimed
	}
	for _, isDone := range []bool{true, false} {
		for i, q := range requests {
			if q.isDone != isDone || q.isWhole {
				continue
			}
			own := document.Range{Start: was[i].Near, End: was[i].Near}
			if was[i].State.Placed() {
				own = view.ExtentOf(before, was[i].Range).Whole
			} else if !q.isOld {
				continue
			}
			inOwn := claim(q, func(b *redline.Block, _ Reason) bool { return b.Old.Start < own.End && own.Start < b.Old.End })
			if inOwn && q.Ref == "" {
				continue
			}
			claim(q, func(b *redline.Block, _ Reason) bool {
				passed := b.Kind == redline.Moved && is[i].State.Placed() && (b.Old.Start < own.Start) != (b.New.Start < is[i].Range.Start)
				return (b.Kind == redline.Added || q.isOld) && touches(before, own, b.Old) || passed && !inOwn && isDone
			})
		}
	}
	// Blocks that moved together did so for one reason.
	for i := 1; i < len(blocks); i++ {
		last, b := blocks[i-1], blocks[i]
		if last.Kind == redline.Moved && b.Kind == redline.Moved && reasons[i].Cause == Unasked &&
			touches(before, document.Range{Start: last.Old.End, End: last.Old.End}, b.Old) {
			reasons[i] = reasons[i-1]
		}
	}
	for _, q := range requests {
		if q.isWhole {
			claim(q, func(_ *redline.Block, reason Reason) bool {
				return len(reason.Requests) == 0 || reason.Requests[0].isWhole
			})
		}
	}
	return reasons
}

// touches reports whether two ranges overlap, or have only white space and a table's or a quote's markers between them.
// Two that both hold text must overlap.
func touches(doc *document.Document, a, b document.Range) bool {
	start, end := min(a.End, b.End), max(a.Start, b.Start)
	if a.Start < a.End && b.Start < b.End {
		return start > end
	}
	return start >= end || strings.Trim(doc.Source()[start:end], " \t\r\n|>") == ""
}
