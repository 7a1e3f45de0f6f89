package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

var errNoEdit = errors.New("the comment has no suggestion or proposal")

// stands reports whether a thread's suggestion or proposal is already in the view's text.
func (v *View) stands(t Thread) bool {
	switch {
	case v.Problem != nil || t.File == "" || !t.HasEdit():
		return false
	case t.Proposal != nil:
		return v.resolver.Applied(v.Doc, t.Anchor, t.Proposal.Source, true)
	}
	return v.resolver.Applied(v.Doc, t.Anchor, t.After, false)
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
		return false, errNoEdit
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
		return false, checkLiteral(v.Doc, t)
	case t.Page != nil:
		return false, errors.New("the text is made by a script, so it cannot be edited here")
	}
	return false, nil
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

// A Refusal says why a thread was not applied.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// A plan is the edits that carry out several threads in one view.
type plan struct {
	threads []Thread
	refused []Refusal
	edits   []document.Edit
	steps   []step
	result  string
}

func (p *plan) refuse(t Thread, err error) {
	p.refused = append(p.refused, Refusal{t.ID, err.Error()})
}

// plan works from the end of the file backwards, so that each edit is made and checked in the text
// that the others left, while the ranges still to come stay where they were.
func (v *View) plan(by queue.Author, ids []string) *plan {
	p := &plan{result: v.Doc.Source()}
	var todo []Thread
	mayClose := closeGuard(v.state, by)
	for _, id := range ids {
		t, ok := v.Thread(id)
		if !ok {
			p.refused = append(p.refused, Refusal{id, unknownID(id).Error()})
			continue
		}
		done, err := v.applicable(t)
		switch err = cmp.Or(err, mayResolve(by, &t.Thread), mayClose(&t.Thread)); {
		case err != nil:
			p.refuse(t, err)
		case done:
			p.threads = append(p.threads, t)
		default:
			todo = append(todo, t)
		}
	}
	doc, untouched := v.Doc, len(p.result) // untouched counts the bytes after the last edit
	for _, t := range slices.Backward(p.withoutOverlaps(todo)) {
		var edits []document.Edit
		var err error
		if doc.Source() != p.result {
			if doc, err = document.Parse(v.Doc.Format(), p.result); err != nil {
				doc = v.Doc
			}
		}
		if r := t.Place.Range; err == nil && (r.End > len(p.result) || slice(doc, r) != slice(v.Doc, r)) {
			err = errors.New("it overlaps the edit that follows it")
		}
		if err == nil {
			edits, err = editsIn(doc, t)
		}
		if err != nil {
			p.refuse(t, err)
			continue
		}
		if p.threads = append(p.threads, t); len(edits) == 0 {
			continue
		}
		p.steps = append(p.steps, step{t.ID, edits})
		end := edits[len(edits)-1].Range.End
		untouched = min(untouched, len(p.result)-end)
		p.result = document.Apply(p.result, edits)
		if len(p.edits) > 0 && end >= p.edits[0].Range.Start {
			// Tidying reached into a later edit, so they become one.
			start := min(edits[0].Range.Start, p.edits[0].Range.Start)
			whole := document.Range{Start: start, End: len(v.Doc.Source()) - untouched}
			edits, p.edits = []document.Edit{{Range: whole, Text: p.result[start : len(p.result)-untouched]}}, nil
		}
		p.edits = append(edits, p.edits...)
	}
	slices.SortStableFunc(p.threads, func(a, b Thread) int { return a.Offset() - b.Offset() })
	return p
}

// withoutOverlaps sorts threads by position and refuses all that compete for some text: which of
// them should win is a person's choice.
func (p *plan) withoutOverlaps(threads []Thread) []Thread {
	slices.SortStableFunc(threads, func(a, b Thread) int { return a.Offset() - b.Offset() })
	rivals := map[string]string{}
	for i, t := range threads {
		for _, later := range threads[i+1:] {
			if later.Offset() >= t.Place.Range.End && later.Offset() > t.Offset() {
				break
			}
			rivals[t.ID], rivals[later.ID] = later.ID, t.ID
		}
	}
	return slices.DeleteFunc(threads, func(t Thread) bool {
		rival, overlaps := rivals[t.ID]
		if overlaps {
			p.refuse(t, fmt.Errorf("it overlaps %s; apply one of them by its id", rival))
		}
		return overlaps
	})
}
