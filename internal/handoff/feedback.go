package handoff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Feedback returns what the reviewer said of one text, for an agent that has that text and will use no command of ours: the
// message, each comment with its line and quote, and the reviewer's own edits. It is "" if they said nothing.
func (b *Batch) Feedback() string {
	p := &prose{}
	p.message(b.Message)
	threads, edits := map[string]Thread{}, &prose{}
	for _, target := range slices.Concat(b.Targets, b.Detached) {
		for _, t := range target.Threads {
			if t.Anchor == nil {
				t.Anchor = threads[t.SameAnchorAs].Anchor
			}
			threads[t.ID] = t
		}
		for _, edit := range target.HumanEdits {
			if line := max(target.Line, target.NearLine); edit.MovedFromLine > 0 {
				edits.line("The reviewer moved %s from line %d to line %d.\n", quoted(edit.AfterExcerpt), edit.MovedFromLine, line)
			} else {
				edits.line("The reviewer edited line %d.\nBefore: %s\nAfter: %s\n", line, quoted(edit.BeforeExcerpt), quoted(edit.AfterExcerpt))
			}
		}
	}
	for i, mark := range b.Marks {
		t := threads[mark.ID]
		p.line("%d. %s", i+1, whereIs(mark, t.Anchor))
		if mark.After != nil && !t.Applied {
			p.line("Before: %s\nAfter: %s", quoted(*mark.Before), quoted(*mark.After))
		}
		if t.AfterSource != nil && !t.Applied {
			p.line("After, as source: %s", quoted(*t.AfterSource))
		}
		for _, place := range t.Places[min(1, len(t.Places)):] {
			if place.SpanJSON != nil {
				p.line("Also at %s:%d.", plaintext.OneLine(place.File), place.Line)
			}
		}
		p.quote(queue.PlainMentions(mark.Comment))
		for _, reply := range t.Replies {
			p.line("%s replied:", plaintext.OneLine(reply.Author))
			p.quote(queue.PlainMentions(reply.Comment))
		}
	}
	for _, image := range b.Images {
		edits.line("Picture: %s (%s)", plaintext.OneLine(image.Path), plaintext.OneLine(image.Caption))
	}
	return strings.TrimSpace(p.String() + edits.String())
}

func whereIs(mark Mark, a *Anchor) string {
	switch {
	case mark.Scope != "" || a == nil:
		return "On the whole plan:"
	case a.Line == 0:
		return fmt.Sprintf("On %s, in an earlier version:", quoted(a.Quote))
	case a.Quote == "":
		return fmt.Sprintf("Line %d, an insertion after %s:", a.Line, quoted(a.ContextBefore))
	case a.CurrentQuote != "":
		return fmt.Sprintf("Line %d, on %s, which now reads %s:", a.Line, quoted(a.Quote), quoted(a.CurrentQuote))
	}
	return fmt.Sprintf("Line %d, on %s:", a.Line, quoted(a.Quote))
}
