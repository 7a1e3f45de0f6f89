package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// A Refusal says why a thread was not applied.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// A Plan is the edits that carry out several threads in one view.
type Plan struct {
	Threads []Thread // those that stand in Result
	Refused []Refusal
	Edits   []document.Edit // in the view's text
	Result  string

	steps []step
}

func (p *Plan) refuse(t Thread, err error) {
	p.Refused = append(p.Refused, Refusal{t.ID, err.Error()})
}

// Plan works out the edits for some threads, but for those that may refuses.
//
// It works from the end of the file backwards, so that each edit is made and checked in the text
// that the others left, while the ranges still to come stay where they were.
func (v *View) Plan(ids []string, may func(Thread) error) *Plan {
	p := &Plan{Result: v.Doc.Source()}
	var todo []Thread
	for _, id := range ids {
		t, ok := v.Thread(id)
		if !ok {
			p.Refused = append(p.Refused, Refusal{id, store.Unknown(id).Error()})
			continue
		}
		done, err := v.applicable(t)
		switch err = cmp.Or(err, may(t)); {
		case err != nil:
			p.refuse(t, err)
		case done:
			p.Threads = append(p.Threads, t)
		default:
			todo = append(todo, t)
		}
	}
	doc, untouched := v.Doc, len(p.Result) // untouched counts the bytes after the last edit
	for _, t := range slices.Backward(p.withoutOverlaps(todo)) {
		var edits []document.Edit
		var err error
		if doc.Source() != p.Result {
			if doc, err = document.Parse(v.Doc.Format(), p.Result); err != nil {
				doc = v.Doc
			}
		}
		if r := t.Place.Range; err == nil && (r.End > len(p.Result) || slice(doc, r) != slice(v.Doc, r)) {
			err = errors.New("it overlaps the edit that follows it")
		}
		if err == nil {
			edits, err = editsIn(doc, t)
		}
		if err != nil {
			p.refuse(t, err)
			continue
		}
		if p.Threads = append(p.Threads, t); len(edits) == 0 {
			continue
		}
		p.steps = append(p.steps, step{t.ID, edits})
		end := edits[len(edits)-1].Range.End
		untouched = min(untouched, len(p.Result)-end)
		p.Result = document.Apply(p.Result, edits)
		if len(p.Edits) > 0 && end >= p.Edits[0].Range.Start {
			// Tidying reached into a later edit, so they become one.
			start := min(edits[0].Range.Start, p.Edits[0].Range.Start)
			whole := document.Range{Start: start, End: len(v.Doc.Source()) - untouched}
			edits, p.Edits = []document.Edit{{Range: whole, Text: p.Result[start : len(p.Result)-untouched]}}, nil
		}
		p.Edits = append(edits, p.Edits...)
	}
	slices.SortStableFunc(p.Threads, func(a, b Thread) int { return a.Offset() - b.Offset() })
	return p
}

// withoutOverlaps sorts threads by position and refuses all that compete for some text: which of
// them should win is a person's choice.
func (p *Plan) withoutOverlaps(threads []Thread) []Thread {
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
