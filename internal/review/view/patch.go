package view

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// A Patch is the edits to one file.
type Patch struct {
	View   *View
	Edits  []document.Edit // in the view's text
	Result *document.Document

	steps []step
	// headings gives what becomes of each heading whose id changes, by its id in the view.
	headings map[string]renaming
}

type renaming struct {
	id string // "" if the heading goes
	by store.Key
}

// A site is one place that a thread edits. Its Thread is placed there, whichever file the thread is on.
type site struct {
	Thread
	of    store.Key
	r     document.Range
	isOwn bool
}

// A step is the edits at one site, in the text that the steps before it left.
type step struct {
	of    store.Key
	edits []document.Edit
	Site
	dropped []document.Loss
	// made is what the edits put in the place of was. shown holds it and the site.
	made, shown document.Range
	was         string
	isOwn       bool // it is at the thread's own place
}

// A Site is the source lines that an edit touches, before it and after.
type Site struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func newPatch(v *View) *Patch { return &Patch{View: v, Result: v.Doc, headings: map[string]renaming{}} }

// add edits some sites, and tells refuse of each one that it cannot.
//
// It works from the end of the file backwards, so that each edit is made and checked in the text
// that the others left, while the ranges still to come stay where they were.
func (p *Patch) add(sites []site, refuse func(site, error)) {
	for _, s := range slices.Backward(withoutOverlaps(sites, refuse)) {
		if s.r.End > len(p.Result.Source()) || slice(p.Result, s.r) != slice(p.View.Doc, s.r) {
			refuse(s, errors.New("it overlaps the edit that follows it"))
			continue
		}
		edits, err := editsIn(p.Result, s.Thread, s.r)
		if err == nil && len(edits) > 0 {
			err = p.take(step{of: s.of, edits: edits, isOwn: s.isOwn}, s.r)
		}
		if err != nil {
			refuse(s, err)
		}
	}
}

// take makes a step's edits, which are for a range of Result.
func (p *Patch) take(s step, r document.Range) error {
	doc := p.Result
	effect, err := doc.EffectOf(r, s.edits)
	if err != nil {
		return err
	}
	old := document.Range{Start: s.edits[0].Range.Start, End: s.edits[len(s.edits)-1].Range.End}
	s.made = document.Range{Start: old.Start, End: old.End + effect.After.End - effect.Before.End}
	s.was, s.shown, s.dropped = slice(doc, old), effect.After, effect.Dropped
	s.Site = Site{p.View.File, doc.Position(old.Start).Line, doc.Lines(old), effect.Result.Lines(s.made)}
	renamed := map[string]bool{}
	for original, now := range p.headings {
		if id, again := effect.Headings[now.id]; again {
			p.headings[original], renamed[now.id] = renaming{id, s.of}, true
		}
	}
	for original, id := range effect.Headings {
		if !renamed[original] {
			p.headings[original] = renaming{id, s.of}
		}
	}
	p.steps, p.Edits, p.Result = append(p.steps, s), compose(p.Edits, s.edits, doc.Source()), effect.Result
	return nil
}

// Inverse returns the edits that turn Result back into the view's text.
func (p *Patch) Inverse() (edits []document.Edit) {
	shift := 0
	for _, e := range p.Edits {
		start := e.Range.Start + shift
		edits = append(edits, document.Edit{Range: document.Range{Start: start, End: start + len(e.Text)}, Text: slice(p.View.Doc, e.Range)})
		shift += len(e.Text) - (e.Range.End - e.Range.Start)
	}
	return edits
}

// withoutOverlaps sorts sites by position and refuses all that compete for some text: which of
// them should win is a person's choice.
func withoutOverlaps(sites []site, refuse func(site, error)) []site {
	slices.SortStableFunc(sites, func(a, b site) int { return a.r.Start - b.r.Start })
	rivals := map[int]string{}
	for i, s := range sites {
		for j := i + 1; j < len(sites) && (sites[j].r.Start < s.r.End || sites[j].r.Start == s.r.Start); j++ {
			rivals[i], rivals[j] = sites[j].ID, s.ID
		}
	}
	var apart []site
	for i, s := range sites {
		if rival, overlaps := rivals[i]; overlaps {
			refuse(s, fmt.Errorf("it overlaps %s; apply one of them by its id", rival))
		} else {
			apart = append(apart, s)
		}
	}
	return apart
}

// carry returns what a range becomes. The thread's own range takes in all of its edits.
func (s step) carry(r document.Range, own bool) document.Range {
	if own {
		r.Start, r.End = min(r.Start, s.edits[0].Range.Start), max(r.End, s.edits[len(s.edits)-1].Range.End)
	}
	for _, e := range slices.Backward(s.edits) {
		growth := len(e.Text) - (e.Range.End - e.Range.Start)
		switch {
		case own || e.Range.Start < r.End && r.Start < e.Range.End:
			r.Start, r.End = min(r.Start, e.Range.Start), max(r.End, e.Range.End)+growth
		case e.Range.End <= r.Start:
			r.Start, r.End = r.Start+growth, r.End+growth
		}
	}
	return r
}

// final returns what a range that step i left is in Result.
func (p *Patch) final(i int, r document.Range) document.Range {
	for _, later := range p.steps[i+1:] {
		r = later.carry(r, false)
	}
	return r
}
