package since

import (
	"cmp"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Cause says why a block differs.
type Cause string

// The causes.
const (
	Asked    Cause = "asked"    // a mark asked for it
	Accepted Cause = "accepted" // the reviewer accepted a suggestion
	Later    Cause = "later"    // it was edited after the agent had finished
	Unasked  Cause = "unasked"  // the agent made it, and no mark is there
)

// A Request is a thread that may have led to an edit in one file.
type Request struct {
	store.Key        // the thread's own, whose file is another for the further places of a suggestion
	Ref       string // empty for a suggestion that the reviewer accepted
	Comment   string

	in      string // the file that at is in
	at      anchor.Anchor
	isWhole bool
	isOld   bool
	isDone  bool // the agent reported it as applied, or the reviewer accepted it
}

func (q Request) cause() Cause {
	if q.Ref == "" {
		return Accepted
	}
	return Asked
}

// A Reason is the cause of one difference, with the threads behind it.
type Reason struct {
	Cause    Cause
	Requests []Request
}

// marks returns the requests of the round's batches.
func (r *Round) marks() (all []Request) {
	for _, run := range r.runs() {
		for _, mark := range run.Marks {
			stored, found := r.deps.Follow(mark.Key())
			if !found || stored.Deleted || stored.File() == "" || mark.State == runs.MarkRetracted || mark.State == runs.MarkDeferred && stored.IsWhole() {
				continue
			}
			if v, err := r.deps.View(stored.File()); err == nil {
				if t, ok := v.Thread(stored.ID); ok && (mark.State == runs.MarkApplied || !t.Accepted) {
					all = append(all, r.requestsOf(t, mark.Ref, mark.State == runs.MarkApplied)...)
				}
			}
		}
	}
	return all
}

func (r *Round) requestsOf(t view.Thread, ref string, isDone bool) (all []Request) {
	others, _ := view.Elsewhere(r.deps.View, t) // A place that cannot be found explains nothing.
	for _, at := range append([]view.Thread{t}, others...) {
		all = append(all, Request{t.Key(), ref, queue.PlainMentions(cmp.Or(t.Comment, t.After, t.Before)), at.File, *at.Anchor, t.IsWhole(), t.IsOld(), isDone})
	}
	return all
}

// requestsIn returns the marks in a file, and the suggestions there that the reviewer has accepted since the Send.
func (r *Round) requestsIn(v *view.View, marks []Request) []Request {
	requests := slices.DeleteFunc(slices.Clone(marks), func(q Request) bool { return q.in != v.File })
	for _, t := range v.Threads {
		isMark := slices.ContainsFunc(requests, func(q Request) bool { return q.ID == t.ID })
		byAgent := t.ResolvedBy != nil && t.ResolvedBy.Kind == queue.Agent
		if (t.Accepted || t.Applied) && !isMark && !byAgent && (t.Applied || t.Newest.After(r.first.SentAt)) {
			requests = append(requests, r.requestsOf(t, "", true)...)
		}
	}
	return slices.DeleteFunc(requests, func(q Request) bool { return q.in != v.File })
}

// Explain gives the reason for each difference between a file's text before the round and its view now.
func (r *Round) Explain(v *view.View, before *document.Document, blocks []*redline.Block) []Reason {
	reasons := match(v, before, blocks, r.requestsIn(v, r.marks()))
	end, isEdited := r.atEnd(v.File)
	if !isEdited {
		return reasons
	}
	// What the agent left alone reads, at the round's end, as it did before it.
	var touched []document.Range
	for _, b := range redline.Blocks(change.AsLines(before.Source()), change.AsLines(end), redline.LineOptions{IgnoreLineEnds: true}) {
		touched = append(touched, b.Old)
	}
	for i, b := range blocks {
		isAgents := slices.ContainsFunc(touched, func(r document.Range) bool { return touches(before, r, b.Old) })
		if reasons[i].Cause != Accepted && !isAgents {
			reasons[i] = Reason{Cause: Later}
		}
	}
	return reasons
}

// Idle returns the marks that the agent reported as applied, though nothing differs where they were made.
func (r *Round) Idle(c *change.Change) (idle []Request) {
	byFile := map[string][]Request{}
	marks := slices.DeleteFunc(r.marks(), func(q Request) bool { return !q.isDone || q.in != q.File })
	for _, q := range marks {
		byFile[q.in] = append(byFile[q.in], q)
	}
	answered := map[store.Key]bool{}
	for file, requests := range byFile {
		f, differs := c.File(file)
		v, err := r.deps.View(file)
		if !differs || err != nil {
			continue
		}
		if f.Opaque != "" || f.Status != change.Modified {
			for _, q := range requests {
				answered[q.Key] = true
			}
			continue
		}
		before, _ := r.deps.Changes.Documents(f)
		// By its lines, since an edit may be one that does not show, as when a paragraph was to be wrapped.
		blocks := redline.Blocks(change.AsLines(f.Before), change.AsLines(v.Doc.Source()), redline.LineOptions{IgnoreLineEnds: f.Converted})
		if before.Syntax() == v.Doc.Syntax() {
			blocks = append(blocks, redline.Blocks(before, v.Doc, redline.LineOptions{IgnoreLineEnds: f.Converted})...)
		}
		for _, reason := range match(v, before, blocks, requests) {
			for _, q := range reason.Requests {
				answered[q.Key] = true
			}
		}
	}
	return slices.DeleteFunc(marks, func(q Request) bool { return answered[q.Key] })
}
