package github

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// publishable returns a comment without what means something only here. A mention would give away an email address, and
// its label after an @ would call whoever has that name on GitHub.
func publishable(text string) string {
	text = queue.ReplaceMentions(plaintext.CRLFToLF(text), func(m queue.Mention) string { return m.Label })
	return strings.TrimSpace(capture.WithoutPasted(text, "(a picture, not published)"))
}

// A landing is where a thread is in the pull request: in its head, or for removed text in its base.
type landing struct {
	doc   *document.Document
	place anchor.Result
	lines api.Lines // zero if the text is not there
	edits []document.Edit
}

func (p *PullRequest) land(v *view.View, t view.Thread) (l landing) {
	side := api.Right
	if l.doc = p.text(p.HeadRefOID, t.File); t.IsOld() {
		side = api.Left
		l.doc, _ = p.oldText(p.HeadRefOID, t.File)
	}
	if l.doc == nil || t.IsWhole() {
		return l
	}
	if l.place = v.Resolver.Resolve(l.doc, []anchor.Anchor{*t.Anchor})[0]; !l.place.State.Placed() {
		return l
	}
	l.lines = linesOf(l.doc.Source(), l.place.Range, side)
	if side == api.Right {
		t = t.With(func(t *queue.Thread) { t.Resolved, t.Accepted = false, false }) // The head lacks an edit that was accepted only here.
		there := view.New(view.View{File: t.File, Doc: l.doc, Resolver: v.Resolver}, []*queue.Thread{t.Thread})
		l.edits, _ = there.Edits(there.Threads[0]) // Without any, a suggestion is published in words.
	}
	return l
}

// outgoing returns the item for a new thread. text is its comment, as it is published.
func (p *PullRequest) outgoing(v *view.View, t view.Thread, patch git.Patch, text string) Item {
	l := p.land(v, t)
	onFile := remark{marker: marker{Local: t.ID}, comment: paragraphs(text, inWords(t))}
	if !t.IsWhole() {
		onFile.quote = blockQuote(l.label(v, t) + " " + subjectOf(t))
	}
	if l.lines != (api.Lines{}) {
		onFile.Side, onFile.Lines, onFile.Trim = l.lines.Side, [2]int{l.lines.First, l.lines.Last}, l.trim(l.lines)
	}
	item := Item{Kind: kindComment, Where: t.File, Text: onFile.shown(), id: t.ID, thread: t.ID, file: t.File, body: onFile.body(), onFile: onFile.body()}

	r, at, hunks := remark{marker: marker{Local: t.ID}, comment: onFile.comment}, l.lines, parseHunks(patch.Text)
	if len(l.edits) > 0 {
		if lines, replacement, ok := asWholeLines(l.doc.Source(), l.place.Range, l.edits); ok && inOneHunk(hunks, lines) {
			at, r.comment, r.suggestion = lines, paragraphs(text, elsewhere(t)), &replacement
		}
	}
	if !inOneHunk(hunks, at) {
		return item
	}
	whole, _ := linesRange(l.doc.Source(), at.First, at.Last)
	if r.Trim = l.trim(at); l.place.State != anchor.Exact || strings.TrimSpace(l.doc.Text(whole)) != strings.TrimSpace(l.doc.Text(l.place.Range)) {
		r.quote = blockQuote(subjectOf(t))
	}
	item.Where, item.Text, item.lines, item.body = t.File+":"+span(at), r.shown(), at, r.body()
	if at.Side == api.Left {
		item.Where += " (removed)"
	}
	return item
}

// trim returns a marker's Trim for the text on some lines.
func (l landing) trim(at api.Lines) *[2]int {
	whole, _ := linesRange(l.doc.Source(), at.First, at.Last)
	return &[2]int{max(0, l.place.Range.Start-whole.Start), max(0, whole.End-l.place.Range.End)}
}

func span(at api.Lines) string {
	if at.First == at.Last {
		return fmt.Sprint(at.First)
	}
	return fmt.Sprintf("%d-%d", at.First, at.Last)
}

// label says where a comment is that goes on its file.
func (l landing) label(v *view.View, t view.Thread) string {
	noun := "Line "
	if l.lines.First != l.lines.Last {
		noun = "Lines "
	}
	switch l.lines.Side {
	case api.Right:
		return noun + span(l.lines) + ":"
	case api.Left:
		return noun + span(l.lines) + " of the base:"
	}
	return fmt.Sprintf("Near line %d, in a version that is not this one:", v.Doc.Position(t.Offset()).Line)
}

// subjectOf quotes what a thread is on.
func subjectOf(t view.Thread) string {
	quote := t.Anchor.Quote
	if t.Page != nil {
		quote = cmp.Or(t.Page.Text, quote)
	}
	if t.Visual != nil {
		quote = cmp.Or(t.Visual.Label, t.Visual.Alt, quote)
	}
	switch before, after := strings.TrimSpace(t.Anchor.ContextBefore), strings.TrimSpace(t.Anchor.ContextAfter); {
	case strings.TrimSpace(quote) != "":
		return quoted(quote)
	case before != "":
		return "After " + quoted(before)
	case after != "":
		return "Before " + quoted(after)
	}
	return "Here"
}

// inWords says what a thread suggests, for where GitHub could not apply that.
func inWords(t view.Thread) string {
	var words string
	switch {
	case t.Proposal != nil:
		words = "Suggested source:\n\n" + handoff.Fenced("", plaintext.CRLFToLF(t.Proposal.Source)+"\n")
	case !t.Type.IsSuggestion():
	case t.NewText() == "":
		words = "Suggestion: remove this."
	default:
		words = "Suggested wording:\n\n" + handoff.Fenced("", plaintext.CRLFToLF(t.NewText())+"\n")
	}
	return paragraphs(words, elsewhere(t))
}

func elsewhere(t view.Thread) string {
	if len(t.Places) == 0 {
		return ""
	}
	return fmt.Sprintf("The same change is meant at %d places in all.", len(t.Places)+1)
}
