package view

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// stands reports whether a thread's suggestion or proposal is already in the view's text.
func (v *View) stands(t Thread) bool {
	if v.Problem != nil || t.File == "" || !t.HasEdit() {
		return false
	}
	return v.Resolver.Applied(v.Doc, t.Anchor, wordingOf(t), t.Proposal != nil)
}

var errLookAlike = errors.New("the text around it has changed, so this may be a look-alike of the commented text; " +
	"if it is the right place, attach the comment to it again")

// checkPlace refuses a place that is certain enough to mark but not to edit.
func (v *View) checkPlace(t Thread) error {
	if t.Proposal != nil && t.Proposal.Revision == v.Doc.Revision() {
		return nil // It was written for this very place.
	}
	suggestions := func(yield func(anchor.Anchor, string) bool) {
		for _, other := range v.Threads {
			if other.HasEdit() && !yield(other.Anchor, wordingOf(other)) {
				return
			}
		}
	}
	if !v.Resolver.CanEdit(v.Doc, t.Anchor, wordingOf(t), t.Proposal != nil, suggestions) {
		return errLookAlike
	}
	return nil
}

// Edits returns the source edits that carry out a thread's proposal or suggestion, or says why it
// cannot be done. There are none, and no error, when the result is already there. It costs a parse.
func (v *View) Edits(t Thread) ([]document.Edit, error) {
	if done, err := v.applicable(t); done || err != nil {
		return nil, err
	}
	return editsIn(v.Doc, t)
}

// Applicable is the cheap part of [View.Edits]: the reasons that need no trial edit.
func (v *View) Applicable(t Thread) error {
	_, err := v.applicable(t)
	return err
}

func (v *View) applicable(t Thread) (done bool, err error) {
	switch {
	case !t.HasEdit():
		return false, store.ErrNoEdit
	case t.Resolved:
		return false, errors.New("the thread is resolved; reopen it first")
	case t.File == "":
		return false, errors.New("the comment has no source address")
	case v.Problem != nil:
		return false, v.Problem
	case t.Applied || v.stands(t):
		return true, nil
	case t.Place.State == anchor.Ambiguous:
		return false, errors.New("the comment is ambiguous: its text could be in several places")
	case t.Place.State == anchor.Detached:
		return false, errors.New("the comment is detached: its text is gone")
	case t.Proposal != nil:
		unix := func(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
		if unix(slice(v.Doc, t.Place.Range)) != unix(t.Proposal.Replaces) {
			return false, errors.New("the text has changed since the proposal was written")
		}
	case t.Place.State == anchor.Changed:
		return false, errors.New("the text has changed since the suggestion was made")
	case t.OnApp():
		if err := checkLiteral(v.Doc, t); err != nil {
			return false, err
		}
	case t.Page != nil:
		return false, errors.New("the text is made by a script, so it cannot be edited here")
	}
	return false, v.checkPlace(t)
}

func slice(doc *document.Document, r document.Range) string { return doc.Source()[r.Start:r.End] }

func editsIn(doc *document.Document, t Thread) ([]document.Edit, error) {
	switch {
	case t.Proposal != nil:
		return doc.Replace(t.Place.Range, t.Proposal.Source)
	case t.OnApp():
		return doc.Replace(t.Place.Range, t.After)
	case t.Type == queue.Remove || t.After == "":
		return doc.Remove(t.Place.Range)
	}
	return doc.Reword(t.Place.Range, t.After)
}
