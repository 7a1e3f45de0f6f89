package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/quickjson"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A slot is a thread on its way into a view.
type slot struct {
	stored *queue.Thread
	index  int     // among the stored threads
	old    *Thread // the same thread in the last view, if its anchor has not changed
	anchor *anchor.Anchor
	isPast bool
	scope  string
	offset int
	track  int
}

// place fills Threads. From an earlier view it takes the decoded anchors, and the places that an edit has not reached.
func (v *View) place(stored []*queue.Thread, earlier []*View) {
	last := &View{}
	if len(earlier) > 0 {
		last = earlier[max(0, slices.IndexFunc(earlier, func(old *View) bool { return old.Doc == v.Doc }))]
	}
	slots := last.slotsFor(stored)
	v.tracks = make([]anchor.Track, len(slots))
	decodeAnchors(slots)
	isPast := pastOf(stored)
	for i := range slots {
		s := &slots[i]
		s.track, s.isPast = i, isPast(s.stored)
		switch {
		case v.Problem != nil || s.scope == queue.ScopeFile:
		case s.old != nil && last.tracks[s.old.track].Anchor != nil && s.old.isPast == s.isPast && (!s.isPast || last.Doc == v.Doc):
			v.tracks[i] = last.tracks[s.old.track]
		default:
			v.tracks[i].Anchor = sought(s.anchor, s.isPast, v.Doc)
		}
	}
	if v.Problem == nil {
		v.Resolver.Advance(v.Doc, last.Doc, v.tracks)
	}
	for i := range slots {
		slots[i].offset = offsetIn(v.tracks[i].Result)
	}
	slices.SortFunc(slots, func(a, b slot) int {
		if order := cmp.Or(-cmp.Compare(a.scope, b.scope), a.offset-b.offset); order != 0 {
			return order
		}
		return cmp.Or(a.stored.Created.Compare(b.stored.Created), a.index-b.index)
	})
	v.Threads = make([]Thread, len(slots))
	for i := range slots {
		v.fill(&v.Threads[i], &slots[i])
	}
	for i := range v.Threads {
		if t := &v.Threads[i]; t.Accepted {
			t.Spent = v.isSpent(*t)
		}
	}
}

// decodeAnchors gives each slot its anchor: that of its earlier thread, if it has one.
func decodeAnchors(slots []slot) {
	var fresh []*slot
	for i := range slots {
		if old := slots[i].old; old != nil {
			slots[i].anchor = old.Anchor
		} else {
			fresh = append(fresh, &slots[i])
		}
	}
	parallel.Each(len(fresh), func(i int) { fresh[i].anchor = new(AnchorOf(fresh[i].stored)) })
}

// slotsFor pairs stored threads with the view's own. They come in the view's order, which an edit seldom changes.
func (v *View) slotsFor(stored []*queue.Thread) []slot {
	slots, taken := make([]slot, 0, len(stored)), make([]bool, len(stored))
	var indexes map[*queue.Thread]int
	changed := map[string]*Thread{}
	for i := range v.Threads {
		old := &v.Threads[i]
		index, same := old.index, old.index < len(stored) && stored[old.index] == old.Thread
		if !same {
			if indexes == nil {
				indexes = make(map[*queue.Thread]int, len(stored))
				for index, t := range stored {
					indexes[t] = index
				}
			}
			index, same = indexes[old.Thread]
		}
		if same {
			slots, taken[index] = append(slots, slot{stored: old.Thread, index: index, old: old, scope: old.Scope}), true
		} else {
			changed[old.ID] = old
		}
	}
	for index, t := range stored {
		if taken[index] {
			continue
		}
		old := changed[t.ID]
		if old != nil && (!bytes.Equal(old.RawAnchor, t.RawAnchor) || old.Entry != t.Entry) {
			old = nil
		}
		slots = append(slots, slot{stored: t, index: index, old: old, scope: t.Scope})
	}
	return slots
}

func (v *View) fill(t *Thread, s *slot) {
	t.Thread, t.Anchor, t.File, t.Place = s.stored, s.anchor, v.File, v.tracks[s.track].Result
	t.index, t.track, t.isPast = s.index, s.track, s.isPast
	switch {
	case v.Problem != nil && (s.scope != queue.ScopeFile || errors.Is(v.Problem, fs.ErrNotExist)): // A picture takes a comment as a whole.
		t.Place.State = anchor.Detached
	case s.scope == queue.ScopeFile:
		t.Anchor, t.Place = &anchor.Anchor{Revision: t.Anchor.Revision}, anchor.Result{State: anchor.Exact, Range: FirstLine(v.Doc)}
	case t.IsOld(): // Its text is in the base. It counts as detached, so that no edit is made to the new text.
		t.Place = anchor.Result{State: anchor.Detached, Near: s.offset}
	}
	if application, ok := v.Applied[t.ID]; ok {
		t.Applied = application.StandsIn(v, *t)
	}
}

// FirstLine returns a text's first line, without a byte order mark or its end. A comment on the whole file is shown there.
func FirstLine(doc *document.Document) document.Range {
	source := doc.Source()
	end := strings.IndexAny(source, "\r\n")
	if end < 0 {
		end = len(source)
	}
	return document.Range{Start: plaintext.BOMLength(source), End: end}
}

// AnchorOf decodes a thread's anchor, or falls back on the evidence that comment-review records.
func AnchorOf(t *queue.Thread) anchor.Anchor {
	a := anchor.Anchor{Evidence: make([]anchor.Evidence, 0, 1), Headings: make([]string, 0, 3)} // The decoder would give each slice room for ten.
	if quickjson.Decode(t.RawAnchor, &a) {
		return a
	}
	if a = (anchor.Anchor{}); json.Unmarshal(t.RawAnchor, &a) == nil {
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
