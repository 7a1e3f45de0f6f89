package review

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/queue"
)

// place fills Threads. It reuses an earlier view's decoded anchors, and for the same text its places.
func (v *View) place(earlier []*View) {
	var last *View
	known := map[string]*Thread{}
	if len(earlier) > 0 {
		last = earlier[max(0, slices.IndexFunc(earlier, func(old *View) bool { return old.Doc == v.Doc }))]
		for i := range last.Threads {
			known[last.Threads[i].ID] = &last.Threads[i]
		}
	}
	stored := v.beside.Threads[path.Base(v.File)]
	threads := make([]*Thread, 0, len(stored))
	var anchors []anchor.Anchor
	var unplaced []*Thread
	add := func(from *queue.Thread) {
		t, old := &Thread{Thread: *from, File: v.File}, known[from.ID]
		threads = append(threads, t)
		same := old != nil && bytes.Equal(old.RawAnchor, t.RawAnchor) && old.Entry == t.Entry
		if same {
			t.Anchor = old.Anchor
		} else {
			t.Anchor = anchorOf(from)
		}
		switch {
		case v.Problem != nil:
			t.Place.State = anchor.Detached
		case same && last.Doc == v.Doc:
			t.Place = old.Place
		default:
			anchors, unplaced = append(anchors, t.Anchor), append(unplaced, t)
		}
	}
	for i := range stored {
		if !stored[i].Deleted {
			add(&stored[i])
		}
	}
	for i, apps := 0, v.app.Threads[appDocument]; i < len(apps); i++ {
		if !apps[i].Deleted && apps[i].Source == v.File {
			add(&apps[i])
		}
	}
	for i, place := range v.resolver.Resolve(v.Doc, anchors) {
		unplaced[i].Place = place
	}
	slices.SortStableFunc(threads, func(a, b *Thread) int {
		return cmp.Or(offsetOf(a)-offsetOf(b), a.Created.Compare(b.Created))
	})
	v.Threads = make([]Thread, len(threads))
	for i, t := range threads {
		t.Applied = v.applied[t.ID].standsIn(v, *t)
		v.Threads[i] = *t
	}
}

// anchorOf decodes a thread's anchor, or falls back on the evidence that comment-review records.
func anchorOf(t *queue.Thread) anchor.Anchor {
	var a anchor.Anchor
	if len(t.RawAnchor) > 0 && json.Unmarshal(t.RawAnchor, &a) == nil {
		return a
	}
	return anchor.FromElement(anchor.Element{Selector: t.Entry.Selector, Text: t.Entry.AnchorText, Signature: t.Entry.AnchorSig})
}
