package anchor

import (
	"strconv"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
)

// A Track is an anchor that is followed from each text of its file to the next. With a zero Result it has not been
// placed yet, and with no Anchor it is left alone.
type Track struct {
	Anchor *Anchor
	Result Result
	basis  basis
}

// A basis is all that a plain result rests on: the anchor's unit is just as in its snapshot, under the same heading and
// the same parent. While that holds, and the unit reads the same, the result only shifts.
type basis struct {
	snapshot  *layout // nil for any other result
	was, unit int32   // in the snapshot, and in the last text
	state     State
	at        document.Range
	section   uint64
	stored    [3]uint32 // the keys of the unit, its section and its parent, as the anchor has them
}

// Advance places tracks in d, with the results of [Resolver.Resolve]. last is the text that they were last placed in, or
// nil. If d was made from that by [document.Document.Reparse], most of those outside the edit are only shifted.
func (r *Resolver) Advance(d, last *document.Document, tracks []Track) {
	defer r.forget()
	var followers map[string]*follower
	var shifted []bool
	if head, tail := d.SharedWith(last); head+tail > 0 {
		followers, shifted = r.shift(d, last, head, tail, tracks)
	}
	var rest []*Track
	for i := range tracks {
		if t := &tracks[i]; t.Anchor != nil && (last != d || t.Result.State == "") && (shifted == nil || !shifted[i]) {
			rest = append(rest, t)
		}
	}
	r.place(d, rest, followers)
}

// basisOf returns what a result rests on, or nothing. It must stay in step with all that [session.resolve] looks at.
func (s *session) basisOf(a *Anchor, result Result) basis {
	f := s.followers[a.Revision]
	if f == nil || a.Element != nil || a.Cell != nil || len(a.Evidence) != 1 || !result.State.Placed() || len(f.old.units) == 0 || f.isUnchanged {
		return basis{}
	}
	was, ok := a.rangeIn(f.old.source)
	i, last := f.old.unitsOf(was)
	j := int(f.to[i])
	if !ok || i != last || j == none {
		return basis{}
	}
	o := f.quickly(i, j, was)
	e := &a.Evidence[0]
	if found, _ := f.now.unitsOf(o.at); !o.found || found != j || !f.now.names(e.Key, j) || !s.isHome(a, e, j) {
		return basis{}
	}
	b := basis{snapshot: f.old, was: int32(i), unit: int32(j), state: result.State, at: result.Range, section: f.now.sectionKey(j)}
	for n, stored := range [...]string{e.Key, e.Section, e.Parent} {
		key, _ := strconv.ParseUint(stored, 36, 32)
		b.stored[n] = uint32(key)
	}
	return b
}

// A step is what an edit did to a layout.
type step struct {
	before, now *layout
	head, tail  int             // how many units at each end are the same, and read the same
	renumbered  map[uint32]bool // the stored keys whose meaning the units between them may have changed
}

// stepBetween compares two layouts whose texts read the same for head bytes at the start and tail bytes at the end.
func stepBetween(before, now *layout, head, tail int) step {
	s := step{before: before, now: now, renumbered: map[uint32]bool{}}
	shorter, growth := min(len(before.units), len(now.units)), int32(len(now.source)-len(before.source))
	same := func(a, b *unit, shift int32) bool {
		return a.key == b.key && a.kind == b.kind && a.start+shift == b.start && a.end+shift == b.end
	}
	for s.head < shorter && int(now.units[s.head].end) < head && same(&before.units[s.head], &now.units[s.head], 0) {
		s.head++
	}
	for ; s.head+s.tail < shorter; s.tail++ {
		a, b := &before.units[len(before.units)-1-s.tail], &now.units[len(now.units)-1-s.tail]
		if int(b.start) < len(now.source)-tail || !same(a, b, growth) {
			break
		}
	}
	for _, l := range [...]*layout{before, now} {
		for i := s.head; i < len(l.units)-s.tail; i++ {
			if u := &l.units[i]; u.numbered {
				s.renumbered[shortKey(keyOf(l.source[u.content.start:u.content.end]))] = true
			}
		}
	}
	return s
}

// carry moves a basis to the new layout. It reports false if the edit was too near to be sure that it holds.
func (s *step) carry(b *basis) bool {
	if int(b.unit) >= s.head {
		if int(b.unit) < len(s.before.units)-s.tail+parentReach {
			return false
		}
		growth := len(s.now.source) - len(s.before.source)
		b.unit += int32(len(s.now.units) - len(s.before.units))
		b.at = document.Range{Start: b.at.Start + growth, End: b.at.End + growth}
	}
	return s.now.sectionKey(int(b.unit)) == b.section &&
		(len(s.renumbered) == 0 || !s.renumbered[b.stored[0]] && !s.renumbered[b.stored[1]] && !s.renumbered[b.stored[2]])
}

// shift moves the tracks whose basis still holds, and says which those are. It returns the followers that it made.
func (r *Resolver) shift(d, last *document.Document, head, tail int, tracks []Track) (map[string]*follower, []bool) {
	var revisions []string
	index := map[*layout]int{}
	for i := range tracks {
		if snapshot := tracks[i].basis.snapshot; snapshot != nil {
			if _, known := index[snapshot]; !known {
				index[snapshot], revisions = len(revisions), append(revisions, tracks[i].Anchor.Revision)
			}
		}
	}
	if len(revisions) == 0 {
		return nil, nil
	}
	before := r.cacheOf(last).layout
	step := stepBetween(before, r.cacheOf(d).layout, head, tail)
	made := make([]*follower, len(revisions))
	parallel.Each(len(revisions), func(n int) {
		if old := r.layoutOf(revisions[n], d.Syntax()); old != nil {
			made[n] = newFollower(old, step.now, nil)
		}
	})
	shifted := make([]bool, len(tracks))
	for i := range tracks {
		t, b := &tracks[i], &tracks[i].basis
		if b.snapshot == nil {
			continue
		}
		n := index[b.snapshot]
		if f := made[n]; f == nil || f.old != b.snapshot || !step.carry(b) || f.to[b.was] != b.unit || !step.now.isUnder(d, t.Anchor, int(b.unit)) {
			continue
		}
		if shifted[i], t.Result = true, (Result{State: b.state, Range: b.at}); made[n].isUnchanged {
			t.Result = Result{State: Exact, Range: document.Range{Start: t.Anchor.Start, End: t.Anchor.End}}
		}
	}
	followers := map[string]*follower{}
	for n, f := range made {
		followers[revisions[n]] = f
	}
	return followers, shifted
}
