package view

import (
	"errors"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

var errNoAddress = errors.New("the comment has no source address")

// stands reports whether a thread's suggestion or proposal is already in the view's text.
func (v *View) stands(t Thread) bool {
	switch {
	case v.Problem != nil || t.File == "" || !t.asksForEdit():
		return false
	case t.Proposal != nil:
		return v.Resolver.Applied(v.Doc, *t.Anchor, t.Proposal.Source, true)
	case t.Markup != nil: // It is for more than the anchor's range, so the resolver cannot tell.
		return t.Placed() && v.Doc.Excerpt(v.rangeOf(t)) == t.Markup.Source
	}
	// A wording that differs only in its wrapping would always seem to stand.
	if t.Type == queue.Text && t.Place.State == anchor.Exact && t.Before != t.After && sameWords(t.Before, t.After) && t.Anchor.Revision == v.Doc.Revision() {
		return false
	}
	return v.Resolver.Applied(v.Doc, *t.Anchor, v.textAt(t), false)
}

// sameWords leaves out wrapping. A no-break space counts.
func sameWords(a, b string) bool {
	isBlank := func(r rune) bool { return strings.ContainsRune(" \t\r\n\f", r) }
	return slices.Equal(strings.FieldsFunc(a, isBlank), strings.FieldsFunc(b, isBlank))
}

// isSpent reports whether a thread's edit was made, and its old text has not come back.
func (v *View) isSpent(t Thread) bool {
	return t.Accepted && !t.Resolved && (v.Hindrance(t) != nil || v.stands(t))
}

// textAt returns what a thread puts at its anchor: a proposal's source, or else rendered text.
func (v *View) textAt(t Thread) string {
	switch {
	case t.Proposal != nil:
		return t.Proposal.Source
	case t.isOnSite():
		_, after := t.asWritten()
		return after
	case t.OnApp() && t.Type == queue.Text && v.Doc.Format() == document.Plain:
		return reworded(t.Anchor.Quote, t.After) // A program's source is its own rendering.
	}
	return t.After
}

// Edits returns the source edits that carry out a thread's proposal or suggestion at its own place,
// or says why it cannot be done. There are none, and no error, when the result is already there. It costs a parse.
func (v *View) Edits(t Thread) ([]document.Edit, error) {
	if done, err := v.applicable(t); done || err != nil {
		return nil, err
	}
	return editsIn(v.Doc, t, v.rangeOf(t))
}

func (v *View) applicable(t Thread) (done bool, err error) {
	if !t.Resolved && (t.Applied || v.stands(t)) {
		return true, nil
	}
	if err := v.Hindrance(t); err != nil {
		return false, err
	}
	return false, v.checkPlace(t)
}

// isOnSource reports whether a suggestion was made while its Markdown file counted as plain text, as an .mdx file did in
// format 1. Its wording is source.
func (t Thread) isOnSource(doc *document.Document) bool {
	return t.Anchor.BlockType == "line" && t.Markup == nil && doc.Format() == document.Markdown
}

// rangeOf returns the source that a placed thread's edit is for.
func (v *View) rangeOf(t Thread) document.Range {
	if t.Markup != nil && t.Proposal == nil {
		return v.Doc.WithMarkup(t.Place.Range)
	}
	return t.Place.Range
}

func slice(doc *document.Document, r document.Range) string { return doc.Source()[r.Start:r.End] }

func editsIn(doc *document.Document, t Thread, r document.Range) (edits []document.Edit, err error) {
	if t.isOnSite() {
		_, after := t.asWritten()
		t = t.With(func(t *queue.Thread) { t.After = after })
	}
	switch {
	case t.Proposal != nil:
		return doc.Replace(r, t.Proposal.Source)
	case t.Markup != nil:
		return doc.Replace(r, t.Markup.Source)
	case t.OnApp() && !t.isOnSite():
		return doc.Replace(r, reworded(doc.Excerpt(r), t.After))
	case t.Type == queue.Remove || t.After == "":
		return doc.Remove(r)
	case t.isOnSource(doc):
		return doc.Replace(r, t.After)
	}
	if edits, err = doc.Reword(r, t.After); err == nil && len(edits) == 0 {
		err = errors.New("the page would read the same; it takes a blank line to start a new paragraph")
	}
	return edits, err
}
