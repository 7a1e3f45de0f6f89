package view

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// place fills Threads. It reuses an earlier view's decoded anchors, and for the same text its places.
func (v *View) place(stored []*queue.Thread, earlier []*View) {
	var last *View
	known := map[string]*Thread{}
	if len(earlier) > 0 {
		last = earlier[max(0, slices.IndexFunc(earlier, func(old *View) bool { return old.Doc == v.Doc }))]
		for i := range last.Threads {
			known[last.Threads[i].ID] = &last.Threads[i]
		}
	}
	threads := make([]*Thread, 0, len(stored))
	var anchors []anchor.Anchor
	var unplaced []*Thread
	isPast := pastOf(stored)
	for _, from := range stored {
		t, old := &Thread{Thread: *from, File: v.File, isPast: isPast(from)}, known[from.ID]
		threads = append(threads, t)
		same := old != nil && bytes.Equal(old.RawAnchor, t.RawAnchor) && old.Entry == t.Entry
		if same {
			t.Anchor = old.Anchor
		} else {
			t.Anchor = AnchorOf(from)
		}
		switch {
		case v.Problem != nil && (!t.IsWhole() || errors.Is(v.Problem, fs.ErrNotExist)): // A picture takes a comment as a whole.
			t.Place.State = anchor.Detached
		case t.IsWhole():
			t.Anchor, t.Place = anchor.Anchor{Revision: t.Anchor.Revision}, anchor.Result{State: anchor.Exact, Range: FirstLine(v.Doc)}
		case same && last.Doc == v.Doc && old.isPast == t.isPast:
			t.Place = old.Place
		default:
			anchors, unplaced = append(anchors, t.sought(v.Doc)), append(unplaced, t)
		}
	}
	for i, place := range v.Resolver.Resolve(v.Doc, anchors) {
		if unplaced[i].Place = place; unplaced[i].IsOld() { // No edit may reach what stands there now.
			unplaced[i].Place = anchor.Result{State: anchor.Detached, Near: offsetOf(unplaced[i])}
		}
	}
	slices.SortStableFunc(threads, func(a, b *Thread) int {
		return cmp.Or(-cmp.Compare(a.Scope, b.Scope), offsetOf(a)-offsetOf(b), a.Created.Compare(b.Created))
	})
	v.Threads = make([]Thread, len(threads))
	for i, t := range threads {
		t.Applied = v.Applied[t.ID].StandsIn(v, *t)
		v.Threads[i] = *t
	}
	for i, t := range v.Threads {
		v.Threads[i].Spent = v.isSpent(t)
	}
}

// FirstLine returns a text's first line, without a byte order mark or its end. A comment on the whole file is shown there.
func FirstLine(doc *document.Document) document.Range {
	source := doc.Source()
	end := strings.IndexAny(source, "\r\n")
	if end < 0 {
		end = len(source)
	}
	return document.Range{Start: len(source) - len(strings.TrimPrefix(source, "\ufeff")), End: end}
}

// AnchorOf decodes a thread's anchor, or falls back on the evidence that comment-review records.
func AnchorOf(t *queue.Thread) anchor.Anchor {
	var a anchor.Anchor
	if len(t.RawAnchor) > 0 && json.Unmarshal(t.RawAnchor, &a) == nil {
		return a
	}
	return anchor.FromElement(anchor.Element{Selector: t.Entry.Selector, Text: t.Entry.AnchorText, Signature: t.Entry.AnchorSig})
}

// States says how some threads stand in a text of their file, going by their quotes alone.
func States(syntax document.Syntax, text string, threads []*queue.Thread) []anchor.State {
	states := slices.Repeat([]anchor.State{anchor.Detached}, len(threads))
	doc, err := syntax.Parse(text)
	if err != nil {
		return states
	}
	anchors := make([]anchor.Anchor, len(threads))
	for i, t := range threads {
		anchors[i] = AnchorOf(t)
	}
	for i, place := range anchor.NewResolver(nil).Resolve(doc, anchors) {
		if states[i] = place.State; threads[i].IsWhole() && text != "" {
			states[i] = anchor.Exact
		}
	}
	return states
}
