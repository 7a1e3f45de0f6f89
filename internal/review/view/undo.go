package view

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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

// TraceOf returns what the set does for one thread.
func (set *PatchSet) TraceOf(t Thread) Trace {
	trace := Trace{Texts: map[string]string{}}
	for _, p := range set.Patches {
		change := queue.Change{File: Relative(t.File, p.View.File), Revision: p.Result.Revision()}
		for i, s := range p.steps {
			if s.of != t.Key() {
				continue
			}
			// A link that was mended inside the new text goes back with that.
			r := p.final(i, s.made)
			if !slices.ContainsFunc(change.Edits, func(e queue.Replacement) bool { return e.Start <= r.Start && r.End <= e.End && r.Start < r.End }) {
				change.Edits = append(change.Edits, queue.Replacement{Start: r.Start, End: r.End, Was: s.was, From: s.made.Start})
			}
		}
		if len(change.Edits) > 0 {
			trace.Changes, trace.Texts[change.Revision] = append(trace.Changes, change), p.Result.Source()
		}
	}
	return trace
}

// A reversal is one replacement that is to be taken back, at its place in the text as it is now.
type reversal struct {
	document.Edit
	file string
	from int
}

// PrepareUndo works out the patch set that takes back the edits of some threads. snapshot returns the text of a revision.
//
// Edits that touch each other can be taken back only together, since neither stands as it was made once the other is gone.
func PrepareUndo(files Files, threads []Thread, snapshot func(revision string) (string, bool)) *PatchSet {
	set := &PatchSet{}
	byFile := map[string][]reversal{}
	for _, t := range threads {
		reversals, err := reversalsOf(files, t, snapshot)
		for _, r := range reversals {
			if slices.ContainsFunc(byFile[r.file], r.overlaps) {
				err = errors.New("its edit overlaps that of another thread; undo them one at a time")
			}
		}
		if err != nil {
			set.Refused = append(set.Refused, Refusal{t.ID, err.Error()})
			continue
		}
		set.Made = append(set.Made, t)
		for _, r := range reversals {
			byFile[r.file] = append(byFile[r.file], r)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		// Two removals can have left the same gap.
		slices.SortFunc(byFile[file], func(a, b reversal) int {
			return cmp.Or(a.Range.Start-b.Range.Start, a.Range.End-b.Range.End, a.from-b.from)
		})
		var edits []document.Edit
		for _, r := range byFile[file] {
			edits = append(edits, r.Edit)
		}
		v, _ := files.View(file) // The reversals came from it.
		p := newPatch(v)
		if err := p.take(step{edits: edits}, edits[0].Range); err != nil {
			set.Fail(err)
			return set
		}
		set.Patches = append(set.Patches, p)
	}
	return set
}

func (r reversal) overlaps(other reversal) bool {
	return r.file == other.file && r.Range.Start < other.Range.End && other.Range.Start < r.Range.End
}

func reversalsOf(files Files, t Thread, snapshot func(revision string) (string, bool)) (all []reversal, err error) {
	trace := Trace{Changes: t.Changes}
	if t.Applied {
		home, _ := files.View(t.File) // The thread came from it.
		trace = home.Applied[t.ID].Trace
	}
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
		if err := cmp.Or(v.Problem, files.Writable(file)); err != nil {
			return nil, err
		} else if !known {
			return nil, fmt.Errorf("%s has changed, and its text as the edit left it is not kept here", file)
		}
		var delta anchor.Delta
		if then != v.Doc.Source() {
			delta = anchor.NewDelta(then, v.Doc.Source())
		}
		for _, e := range change.Edits {
			now, stands := delta.Carry(document.Range{Start: e.Start, End: e.End})
			r := reversal{document.Edit{Range: now, Text: e.Was}, file, e.From}
			if !stands || v.Doc.Check(now) != nil || slices.ContainsFunc(all, r.overlaps) {
				return nil, fmt.Errorf("the edit no longer stands in %s as it was made", file)
			}
			all = append(all, r)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("no edit was applied for this thread, so there is none to undo")
	}
	return all, nil
}
