package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/queue"
)

// prose writes Markdown in which users' text is always quoted, so that it cannot pass for ours.
type prose struct {
	strings.Builder
	marks map[[2]string]Mark // by id and ref
}

func proseOn(marks ...Mark) *prose {
	p := &prose{marks: map[[2]string]Mark{}}
	for _, m := range marks {
		p.marks[[2]string{m.ID, m.Ref}] = m
	}
	return p
}

// Markdown returns the batch as prose, for pasting into any chat.
func (b *Batch) Markdown() string {
	p := proseOn(b.Marks...)
	s := b.Summary
	p.line("# Review batch %s (lease %s)\n", b.ID, b.Lease)
	p.line("Sent %s. To do: %d. For context: %d. Edits by others: %d. Detached: %d. Open in these files: %d. Resolved: %d.\n",
		b.SentAt, s.ActionableCount, s.FYICount, s.HumanEditCount, s.DetachedCount, s.OpenCount, s.ResolvedCount)
	if b.Verdict == runs.Approved {
		p.line("**Approved.** Go ahead. Any marks below are notes to act on as you do.\n")
	}
	p.message(b.Message)
	for _, rule := range b.Instructions {
		p.line("- %s", rule)
	}
	for _, target := range slices.Concat(b.Targets, b.Detached) {
		p.target(target)
	}
	if len(b.Settled)+len(b.Rejected)+len(b.Images)+len(b.OverflowVisual)+len(b.Warnings) > 0 {
		p.line("\n## Also\n")
	}
	for _, mark := range b.Settled {
		p.line("- Mark %s needs no work: %s %s", mark.Ref, mark.State, plaintext.OneLine(mark.Reason))
	}
	for _, r := range b.Rejected {
		p.line("- The reviewer rejected your suggestion %s in %s, of %s for %s.", plaintext.OneLine(r.ID), plaintext.OneLine(r.Path), quoted(r.After), quoted(r.Before))
	}
	for _, image := range b.Images {
		p.line("- Image: %s (%s)", plaintext.OneLine(image.Path), plaintext.OneLine(image.Caption))
	}
	for _, visual := range b.OverflowVisual {
		p.line("- No image for %s: %s at x %.2f, y %.2f, in %s. %s",
			plaintext.OneLine(visual.ID), quoted(visual.Label), visual.X, visual.Y, quoted(visual.Section), plaintext.OneLine(visual.Reason))
	}
	for _, warning := range b.Warnings {
		p.line("- Warning: %s", plaintext.OneLine(warning))
	}
	return p.String()
}

// Markdown returns the mark as prose.
func (s *Shown) Markdown() string {
	p := proseOn(s.Mark)
	p.target(s.Target)
	for _, warning := range s.Warnings {
		p.line("Warning: %s", plaintext.OneLine(warning))
	}
	return strings.TrimLeft(p.String(), "\n")
}

func (p *prose) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

func (p *prose) message(text string) {
	if text != "" {
		p.line("The reviewer says:")
		p.quote(text)
	}
}

func (p *prose) quote(text string) {
	for line := range strings.Lines(plaintext.WithLF(text)) {
		p.line("> %s", strings.TrimSuffix(line, "\n"))
	}
	p.line("")
}

func (p *prose) fence(text string) {
	p.line("%s\n", Fenced("", text+"\n"))
}

func (p *prose) target(t Target) {
	title := fmt.Sprintf("%s:%d:%d", t.Path, t.Line, t.Column)
	if t.Path == "" {
		title = "Route " + t.Route
	} else if t.Line == 0 {
		title = fmt.Sprintf("%s, near line %d", t.Path, t.NearLine)
	}
	if t.Section != "" {
		title += ", in " + quoted(t.Section)
	}
	if t.Orphaned {
		title = "Orphaned: " + title
	}
	if !strings.HasSuffix(p.String(), "\n\n") {
		p.line("")
	}
	p.line("## %s\n", plaintext.OneLine(title))
	if t.Note != "" {
		p.line("%s\n", plaintext.OneLine(t.Note))
	}
	if t.SourceCut {
		p.line("Part of a long block:")
	}
	if t.Source != "" {
		p.fence(t.Source)
	}
	if t.OldSource != "" {
		p.line("Its source was:")
		p.fence(t.OldSource)
	}
	for _, edit := range t.HumanEdits {
		who := "Someone"
		if edit.By == byReviewer {
			who = "The reviewer"
		}
		if edit.MovedFromLine > 0 {
			p.line("%s moved %s here from line %d.\n", who, quoted(edit.AfterExcerpt), edit.MovedFromLine)
		} else {
			p.line("%s changed %s to %s.\n", who, quoted(edit.BeforeExcerpt), quoted(edit.AfterExcerpt))
		}
	}
	for _, thread := range t.Threads {
		p.thread(thread)
	}
}

func (p *prose) thread(t Thread) {
	mark, isMark := p.marks[[2]string{t.ID, t.Ref}]
	if isMark {
		t.After = mark.After
	}
	if t.Ref != "" {
		p.line("**Mark %s** (%s, id %s) from %s", t.Ref, mark.Type, plaintext.OneLine(t.ID), plaintext.OneLine(t.Author))
	} else {
		p.line("**Context, for the %s to resolve** (id %s) from %s", t.ResolutionTarget, plaintext.OneLine(t.ID), plaintext.OneLine(t.Author))
	}
	if t.Origin != nil {
		p.line("From the pull request, at %s.", quoted(t.Origin.URL))
	}
	switch {
	case mark.Scope != "":
	case t.Anchor == nil:
		p.line("On the same text as %s.", plaintext.OneLine(t.SameAnchorAs))
	case t.page != nil:
		p.element(t)
	default:
		p.anchor("On", t.Anchor)
	}
	if t.page == nil && mark.Address == nil && mark.Selector != "" {
		p.line("When the comment was made, its selector was %s.", quoted(mark.Selector))
	}
	p.setting(mark)
	if v := t.Visual; v != nil {
		p.line("Ring %d on the %s %s, at x %.2f, y %.2f.", v.MarkerSeq, plaintext.OneLine(v.TargetKind), quoted(v.Label), v.X, v.Y)
		if v.Changed {
			p.line("Its source has been edited since, so the ring and the coordinates show it as it was.")
		}
		if v.FenceLine > 0 {
			p.line("That is line %d inside the fence.", v.FenceLine)
		}
	}
	switch {
	case mark.Type == queue.Point:
		p.line("Something goes here.")
	case t.Applied:
		p.line("Its edit has been made. Only what follows is left.")
	case t.AfterSource != nil:
		p.line("Its source, with its markup, should be %s.", quoted(*t.AfterSource))
	case t.After != nil && mark.Before != nil && *mark.Before == "" && t.page == nil:
		p.line("Insert %s here.", quoted(*t.After))
	case t.After != nil && *t.After == "":
		p.line("Remove it.")
	case t.After != nil:
		p.line("It should read %s.", quoted(*t.After))
	}
	for _, place := range t.Places[min(1, len(t.Places)):] {
		if place.SpanJSON != nil && !t.Applied {
			p.line("Also at %s:%d:%d.", plaintext.OneLine(place.File), place.Line, place.Column)
		}
	}
	p.quote(t.Comment)
	for _, reply := range t.Replies {
		p.line("%s replied:", plaintext.OneLine(reply.Author))
		p.quote(reply.Comment)
	}
	if t.Proposal != nil {
		p.line("Proposed source, not yet accepted:")
		p.fence(*t.Proposal)
	}
}

// setting says what made a mark's element, and how the page was shown.
func (p *prose) setting(mark Mark) {
	if len(mark.Components) > 1 {
		p.line("Made by, innermost first: %s.", quoted(strings.Join(mark.Components, ", ")))
	}
	if mark.Viewport > 0 {
		p.line("The page was %d px wide.", mark.Viewport)
	}
	if mark.Closed {
		p.line("It is in a dialog, menu or tab that was closed when the app was last seen.")
	}
}

// element describes an element that only a browser has, and then the source that stands for it.
func (p *prose) element(t Thread) {
	page := t.page
	text := "On the " + cmp.Or(plaintext.OneLine(page.Element), "element")
	if page.Text != "" {
		text += " " + quoted(page.Text)
	}
	if page.Context != "" {
		text += " in " + quoted(page.Context)
	}
	if page.Route != "" {
		text += ", on the route " + quoted(page.Route)
	}
	p.line("%s. When the comment was made, its selector was %s.", text, quoted(page.Selector))
	switch a := t.Anchor; {
	case t.AddressKind != "":
		p.anchor("Its source (address from: "+plaintext.OneLine(t.AddressKind)+") is", a)
	case a.Line > 0:
		p.line("A script made it. Its nearest ancestor in the file is at %d:%d.", a.Line, a.Column)
	default:
		p.candidates(a)
	}
}

func (p *prose) anchor(lead string, a *Anchor) {
	text := lead + " " + quoted(a.Quote)
	switch {
	case a.Quote == "" && a.Line > 0:
		text = fmt.Sprintf("At %d:%d", a.Line, a.Column)
	case a.Quote == "":
		text = "At a place with no text"
	case a.Line > 0:
		text += fmt.Sprintf(" at %d:%d", a.Line, a.Column)
	}
	if a.ContextBefore != "" {
		text += ", after " + quoted(a.ContextBefore)
	}
	if a.ContextAfter != "" {
		text += ", before " + quoted(a.ContextAfter)
	}
	p.line("%s.", text)
	if a.State == anchor.Changed && a.CurrentQuote != "" {
		p.line("That now reads %s.", quoted(a.CurrentQuote))
	} else if a.State == anchor.Changed {
		p.line("The source here was edited.")
	}
	p.candidates(a)
}

func (p *prose) candidates(a *Anchor) {
	for _, candidate := range a.Candidates {
		p.line("Candidate: %d:%d.", candidate.Line, candidate.Column)
	}
}
