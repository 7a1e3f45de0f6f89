package view

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Trace is what it takes to undo a thread's edit.
type Trace struct {
	Changes []queue.Change
	Texts   map[string]string // that the changes are in, by revision
}

// TraceOf returns what a change does for one thread.
func (c *Change) TraceOf(t Thread) Trace {
	trace := Trace{Texts: map[string]string{}}
	for _, p := range c.Plans {
		change := queue.Change{File: Relative(t.File, p.View.File), Revision: p.Result.Revision()}
		for i, s := range p.steps {
			if s.of != t.Key() {
				continue
			}
			// A link that was mended inside the new text goes back with that.
			r := p.final(i, s.made)
			if !slices.ContainsFunc(change.Edits, func(e queue.Replacement) bool { return e.Start <= r.Start && r.End <= e.End && r.Start < r.End }) {
				change.Edits = append(change.Edits, queue.Replacement{Start: r.Start, End: r.End, Was: s.was})
			}
		}
		if len(change.Edits) > 0 {
			trace.Changes, trace.Texts[change.Revision] = append(trace.Changes, change), p.Result.Source()
		}
	}
	return trace
}

// PrepareUndo works out the change that takes back a thread's edit. snapshot returns the text of a revision.
func PrepareUndo(files Files, t Thread, snapshot func(revision string) (string, bool)) (*Change, error) {
	home, err := files.View(t.File)
	if err != nil {
		return nil, err
	}
	trace := Trace{Changes: t.Changes}
	if t.Applied {
		trace = home.Applied[t.ID].Trace
	}
	if len(trace.Changes) == 0 {
		return nil, errors.New("no edit was applied for this thread, so there is none to undo")
	}
	c := &Change{Made: []Thread{t}}
	for _, change := range trace.Changes {
		file, err := absolute(t.File, change.File)
		if err != nil {
			return nil, err
		}
		v, err := files.View(file)
		if err != nil {
			return nil, err
		}
		then, known := trace.Texts[change.Revision]
		if !known {
			if then, known = v.Doc.Source(), v.Doc.Revision() == change.Revision; !known {
				then, known = snapshot(change.Revision)
			}
		}
		if err := errors.Join(v.Problem, files.Writable(file)); err != nil {
			return nil, err
		} else if !known {
			return nil, fmt.Errorf("%s has changed, and its text as the edit left it is not kept here", file)
		}
		p := newPlan(v)
		if err := p.undo(t, change.Edits, then); err != nil {
			return nil, err
		}
		c.Plans = append(c.Plans, p)
	}
	return c, nil
}

// undo takes back replacements that were made in an earlier text.
func (p *Plan) undo(t Thread, made []queue.Replacement, then string) error {
	doc := p.View.Doc
	delta := anchor.NewDelta(then, doc.Source())
	var edits []document.Edit
	// They were made from the end of the file backwards. Two removals can have left the same gap.
	for _, e := range slices.Backward(made) {
		r, stands := delta.Carry(document.Range{Start: e.Start, End: e.End})
		if !stands || doc.Check(r) != nil {
			return fmt.Errorf("the edit no longer stands in %s as it was made", p.View.File)
		}
		edits = append(edits, document.Edit{Range: r, Text: e.Was})
	}
	slices.SortStableFunc(edits, func(a, b document.Edit) int { return a.Range.Start - b.Range.Start })
	for i := 1; i < len(edits); i++ {
		if edits[i].Range.Start < edits[i-1].Range.End {
			return fmt.Errorf("the record of the edit to %s is damaged", p.View.File)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return p.take(step{of: t.Key(), edits: edits}, edits[0].Range)
}
