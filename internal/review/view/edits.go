package view

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

var errNoAddress = errors.New("the comment has no source address")

// HasEdit reports whether the thread carries a suggestion or a proposal that is still to be made.
func (t Thread) HasEdit() bool { return t.asksForEdit() && !t.Spent }

func (t Thread) asksForEdit() bool {
	return t.Proposal != nil || t.Type == queue.Text || t.Type == queue.Remove
}

// IsInsertion reports whether the thread suggests text between two words.
func (t Thread) IsInsertion() bool {
	return t.Type == queue.Text && t.Page == nil && t.Before == "" && t.Anchor.Start == t.Anchor.End
}

// NewText returns the suggestion as its author wrote it: a wording, or source.
func (t Thread) NewText() string {
	if t.Markup != nil {
		return t.Markup.Source
	}
	return t.After
}

// Wording names all that the thread asks for. It is different as soon as any of that is.
func (t Thread) Wording() string {
	return digest(t.Type, t.After, t.Markup, t.Proposal, t.Places, t.RawAnchor)
}

func digest(values ...any) string {
	data, _ := json.Marshal(values) // They were read from JSON, or are plain.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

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

// Unanswered returns what a person wrote in the thread that its edit does not deal with, or "". A
// proposal answers what came before it, and so does a reply by the agent.
func (t Thread) Unanswered() string {
	note, at := "", t.Updated
	if t.Author.Kind == queue.Human {
		note = t.Comment
	}
	for _, reply := range t.Replies {
		if reply.Author.Kind == queue.Human {
			note, at = reply.Comment, reply.Timestamp
		} else if reply.Timestamp.After(at) {
			note = ""
		}
	}
	if t.Proposal != nil && t.Proposal.Created.After(at) {
		return ""
	}
	return note
}
