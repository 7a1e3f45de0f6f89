package lsp

import (
	"context"
	"time"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// maxThreadsAtOnce bounds a hover and a menu of code actions. Checking each thread's edit costs a parse, and more
// would not fit on the screen.
const maxThreadsAtOnce = 5

func (s *server) Hover(ctx context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	snap, err := s.query(ctx, p.TextDocument.URI)
	if snap == nil {
		return nil, err
	}
	offset := snap.positionOffset(p.Position)
	threads := snap.at(document.Range{Start: offset, End: offset})
	if len(threads) == 0 {
		return nil, nil
	}
	m := markup{markdown: s.can.markdownHover}
	for i, t := range threads[:min(len(threads), maxThreadsAtOnce)] {
		if i > 0 {
			m.rule()
		}
		m.speech(name(t.Author), when(t.Created), t.Comment)
		snap.describe(&m, t)
		if t.HasEdit() {
			for _, line := range snap.consequences(t) {
				m.text(line)
			}
		}
		for _, reply := range t.Replies {
			m.speech(name(reply.Author), when(reply.Timestamp), reply.Comment)
		}
		m.text(audience(t))
		if t.Origin != nil {
			m.text("On the pull request: " + t.Origin.URL)
		}
	}
	if more := len(threads) - maxThreadsAtOnce; more > 0 {
		m.rule()
		m.text(count(more, "more comment", "more comments") + " here")
	}
	hover := &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: m.String()}}
	if m.markdown {
		hover.Contents.(*protocol.MarkupContent).Kind = protocol.MarkupKindMarkdown
	}
	if r := place(threads[0]); r.Start < r.End {
		hover.Range = new(snap.toProtocol(r))
	}
	return hover, nil
}

// consequences says why a thread's edit cannot be made, or what markup it drops.
func (s *snapshot) consequences(t *view.Thread) (lines []string) {
	edits, err := s.Edits(*t)
	if err != nil {
		return []string{"Cannot be applied: " + err.Error()}
	}
	if effect, err := s.Doc.EffectOf(t.Place.Range, edits); err == nil && len(edits) > 0 && (t.After != "" || t.Proposal != nil) {
		for _, loss := range effect.Dropped {
			lines = append(lines, "It drops "+loss.String()+".")
		}
	}
	return lines
}

// describe adds what became of a thread's text, and its edit as a diff.
func (s *snapshot) describe(m *markup, t *view.Thread) {
	const width = 400 // enough to recognise any passage
	was := quoted(t.Anchor.Quote, width)
	switch {
	case t.Resolved || t.Applied || t.Spent:
	case t.IsOld():
		if !t.IsWhole() {
			m.text("Before the change, this read " + was + ".")
		}
	case s.Problem != nil:
		m.text("Detached: " + s.Problem.Error() + ". The text was " + was + ".")
	case t.Place.State == anchor.Changed:
		m.text("The text has changed. It was " + was + ".")
	case t.Place.State == anchor.Detached:
		m.text("Detached: " + was + " is gone. Select text to attach the comment to it.")
	case t.Place.State == anchor.Ambiguous:
		m.text("Ambiguous: " + was + " fits " + count(len(t.Place.Candidates), "place", "places") + ". A code action attaches it to one.")
	}
	switch {
	case !t.HasEdit():
	case t.Proposal != nil:
		m.text(name(t.Proposal.Author) + " proposes:")
		m.diff(t.Proposal.Replaces, t.Proposal.Source)
	case t.Markup != nil:
		m.diff(t.Markup.Replaces, t.Markup.Source)
	default:
		m.diff(t.Before, t.After)
	}
}

// audience says who must resolve a thread.
func audience(t *view.Thread) string {
	switch {
	case t.For == queue.Human:
		return "For a human to resolve"
	case t.ConsumedAt.IsZero():
		return "For the agent to resolve"
	}
	return "For the agent to resolve; it read this on " + when(t.ConsumedAt)
}

func when(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") }
