package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// CodeLens sums up the threads that start on each line.
func (s *server) CodeLens(ctx context.Context, p *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	u := p.TextDocument.URI
	lenses := []protocol.CodeLens{}
	snap, err := s.query(ctx, u)
	if snap == nil {
		return lenses, err
	}
	var lines []int
	threads := map[int][]*view.Thread{}
	for _, t := range snap.shown() {
		line := snap.line(place(t).Start)
		if threads[line] == nil {
			lines = append(lines, line)
		}
		threads[line] = append(threads[line], t)
	}
	for _, line := range lines {
		first := threads[line][0]
		start := snap.offsetPosition(place(first).Start)
		lenses = append(lenses, protocol.CodeLens{
			Range:   protocol.Range{Start: start, End: start},
			Command: command(summary(threads[line]), commandOpenPreview, u, arguments{ID: first.ID}),
		})
	}
	return lenses, nil
}

func summary(threads []*view.Thread) string {
	var comments, edits, replies, adrift, human int
	for _, t := range threads {
		if t.HasEdit() {
			edits++
		} else {
			comments++
		}
		if t.IsAdrift() {
			adrift++
		}
		if t.For == queue.Human {
			human++
		}
		replies += len(t.Replies)
	}
	var parts []string
	add := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, count(n, one, many))
		}
	}
	add(comments, "comment", "comments")
	add(edits, "suggestion", "suggestions")
	add(replies, "reply", "replies")
	add(human, "for a human", "for a human")
	add(adrift, "without a place", "without a place")
	return strings.Join(parts, " · ")
}

// InlayHint puts a few words after each thread's text: the suggested wording, or who commented.
func (s *server) InlayHint(ctx context.Context, p *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	hints := []protocol.InlayHint{}
	snap, err := s.query(ctx, p.TextDocument.URI)
	if snap == nil {
		return hints, err
	}
	visible := snap.fromProtocol(p.Range)
	for _, t := range snap.shown() {
		if end := place(t).End; visible.Start <= end && end <= visible.End {
			hints = append(hints, protocol.InlayHint{
				Position:    snap.offsetPosition(end),
				Label:       protocol.String(hint(t)),
				Tooltip:     protocol.String(message(t)),
				PaddingLeft: new(true),
			})
		}
	}
	return hints, nil
}

func hint(t *view.Thread) string {
	label := "✎ " + name(t.Author)
	switch {
	case t.IsOld():
		label += ", on the old text"
	case !t.Placed():
		label += ", " + string(t.Place.State)
	case t.Proposal == nil && t.Type == queue.Remove:
		label = "→ remove"
	case t.HasEdit():
		label = "→ " + gist(t)
	}
	if n := len(t.Replies); n > 0 {
		label += ", " + count(n, "reply", "replies")
	}
	return label
}

// refreshSummaries asks the editor to fetch lenses and hints again whenever threads change. After typing it does so
// unasked.
func (s *server) refreshSummaries() {
	for {
		select {
		case <-s.lifetime.Done():
			return
		case <-s.stale:
		}
		// A refusal leaves old summaries until the next edit, and nothing more can be done about it.
		if s.settings.CodeLens && s.can.refreshLenses {
			_ = s.client.CodeLensRefresh(s.lifetime)
		}
		if s.settings.InlayHints && s.can.refreshInlayHints {
			_ = s.client.InlayHintRefresh(s.lifetime)
		}
	}
}
