package view

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

var errLookAlike = errors.New("the text around it has changed, so this may be a look-alike of the commented text; " +
	"if it is the right place, attach the comment to it again")

// checkPlace refuses a place that is certain enough to mark but not to edit.
func (v *View) checkPlace(t Thread) error {
	if t.Proposal != nil && t.Proposal.Revision == v.Doc.Revision() {
		return nil // It was written for this very place.
	}
	suggestions := func(yield func(anchor.Anchor, string) bool) {
		for _, other := range v.Threads {
			if other.asksForEdit() && !yield(*other.Anchor, v.textAt(other)) {
				return
			}
		}
	}
	if !v.Resolver.CanEdit(v.Doc, *t.Anchor, v.textAt(t), t.Proposal != nil, suggestions) {
		return errLookAlike
	}
	return nil
}

// Hindrance is the cheap part of [View.Edits]: the reasons that need no trial edit.
func (v *View) Hindrance(t Thread) error {
	switch {
	case !t.asksForEdit():
		return store.ErrNoEdit
	case t.Resolved:
		return errors.New("the thread is resolved; reopen it first")
	case t.Spent:
		return errors.New("its edit has been made already")
	case t.File == "":
		return errNoAddress
	case v.Problem != nil:
		return v.Problem
	case t.Place.State == anchor.Ambiguous:
		return errors.New("the comment is ambiguous: its text could be in several places")
	case t.Place.State == anchor.Detached:
		return errors.New("the comment is detached: its text is gone")
	case t.Proposal != nil:
		if v.Doc.Excerpt(t.Place.Range) != plaintext.WithLF(t.Proposal.Replaces) {
			return errors.New("the text has changed since the proposal was written")
		}
	case t.Place.State == anchor.Changed, t.Markup != nil && v.Doc.Excerpt(v.rangeOf(t)) != t.Markup.Replaces:
		return errors.New("the text has changed since the suggestion was made")
	case t.isOnSite():
		return checkOnSite(v.Doc, t)
	case t.OnApp():
		return checkLiteral(v.Doc, t)
	case t.Page != nil:
		return errors.New("the text is made by a script, so it cannot be edited here")
	case t.isOnSource(v.Doc):
		if v.Doc.Excerpt(t.Place.Range) != t.Before {
			return errors.New("the text has changed since the suggestion was made")
		}
	case t.Markup == nil && strings.Join(strings.Fields(t.Before), "") != strings.Join(strings.Fields(v.Doc.Text(t.Place.Range)), ""):
		return errors.New("the text does not read as it did when the suggestion was made")
	case t.Markup == nil && t.After != "" && v.isRespaced(t):
		return errors.New("the code's white space has changed since the suggestion was made")
	}
	return nil
}

// isRespaced reports whether a suggestion on code would bring back spacing that has changed since, as when its lines
// were indented further.
func (v *View) isRespaced(t Thread) bool {
	r := t.Place.Range
	if block, _ := v.Doc.BlockAt(r); block.Kind != "line" {
		return false
	}
	indentation := func(before string) string {
		line := before[strings.LastIndex(before, "\n")+1:]
		return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	then := t.Anchor.ContextBefore
	now := v.Doc.Text(document.Range{Start: max(r.Start-8*len(then), 0), End: r.Start})
	return v.Doc.Text(r) != t.Before ||
		strings.Contains(t.After, "\n") && strings.Contains(then, "\n") && indentation(then) != indentation(now)
}
