package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A thread that is said to be applied is resolved, and nobody looks again. So
// "applied" needs as much certainty as an edit.

// isOwnResult reports whether text, which fits the anchor's context, is in the
// anchor's own place. For a removal, the old text must be nowhere else either.
func (s *session) isOwnResult(a *Anchor, result Result, o outcome, text string) bool {
	l := s.now()
	if len(a.Evidence) == 0 || len(l.units) == 0 {
		return true
	}
	at, unitFound := result.Range, result.State.Placed() || o.inUnit
	if !result.State.Placed() {
		at = document.Range{Start: result.Near, End: result.Near}
	}
	if text == "" {
		if !unitFound || len(a.Evidence) > 1 {
			return !s.survives(a, at, false, none)
		}
		return s.isCertain(a, at, nil) && !s.survives(a, at, true, none)
	}
	if unitFound {
		// Where a long range now ends is not known, so its start must do.
		return s.newClaim(a, 0, at).gained(text)
	}
	// Its unit was rewritten. What stands on either side of the nearest place may be the result.
	next, q := l.unitAfter(result.Near), s.searcher().newQuery(a.Evidence[0])
	for j := max(next-1, 0); j <= next && j < len(l.units) && result.State == Detached; j++ {
		has, wanted := termsOf(l.text(j)), termsOf(text)
		if s.isAnother(a, q, j) || !wanted.isIn(has) && !termsOf(s.d.Text(l.rangeOf(j))).isIn(wanted) {
			continue
		}
		at = l.rangeOf(j)
		if i := strings.Index(l.text(j), text); i >= 0 {
			at = document.Range{Start: at.Start + i, End: at.Start + i + len(text)}
		}
		c := s.newClaim(a, 0, at)
		if c.gained(text) && (len(termsOf(unnumbered(c.was.before+c.was.after))) > 1 || c.isNew() && !s.survives(a, at, false, j)) {
			return true
		}
	}
	return false
}

// isNew reports whether the unit, which has nothing of the old one left, was not there before.
// Without a snapshot, one with kin may be any of the lines of their kind that the anchor did not record.
func (c *claim) isNew() bool {
	if f, _, _ := c.session.oldUnits(c.anchor); f != nil {
		return !f.old.has(c.units[c.unit].key)
	}
	return c.beatsKin(wholeUnit, c.is.terms(), true)
}

// gained reports whether the claim holds, and text is new in its unit. It is not if a
// neighbour that had it has slid into the place, or may have been edited to have it.
func (c *claim) gained(text string) bool {
	wanted := termsOf(text)
	had := termsOf(c.was.before).count(wanted) + termsOf(c.was.after).count(wanted)
	if had > 0 && c.is.terms().count(wanted) <= had {
		return false
	}
	if c.mayBeLostNeighbour() {
		return false
	}
	// The range must hold nothing but the new text: not the old one, reworded, beside it.
	a := c.anchor
	inWords := termsOf(gluedBefore(a.ContextBefore, a.Quote) + text + gluedAfter(a.Quote, a.ContextAfter))
	return termsOf(c.session.d.Text(c.at)).isIn(append(inWords, wanted...)) && c.holds()
}

// mayBeLostNeighbour reports whether the unit runs parallel to one that stood near the old one and is not accounted for.
func (c *claim) mayBeLostNeighbour() bool {
	is := c.is.terms()
	if f, first, last := c.session.oldUnits(c.anchor); f != nil {
		for i := max(first-landmarksEach, 0); i <= last+landmarksEach && i < len(f.to); i++ {
			old, j := termsOf(unnumbered(f.old.text(i))), f.partner(i)
			if first <= i && i <= last || !is.isKin(old) {
				continue
			}
			// An edited neighbour is accounted for only by a unit that is more like it than this one is.
			if j == none || !f.sameKeys(i, j) && old.shared(is) >= old.shared(termsOf(unnumbered(c.layout.text(j)))) {
				return true
			}
		}
		return false
	}
	if c.lostRival() && (!c.keepsNearest(-1) || !c.keepsNearest(1)) {
		return true
	}
	lastLine := func(text string) terms { return termsOf(unnumbered(text[strings.LastIndexByte(text, '\n')+1:])) }
	firstLine := func(text string) terms { return termsOf(unnumbered(text[:lineLength(text)])) }
	isLostKin := func(had, has terms) bool { return !slices.Equal(had, has) && is.isKin(had) }
	return isLostKin(lastLine(c.Above), lastLine(c.layout.above(c.unit))) || isLostKin(firstLine(c.Below), firstLine(c.layout.below(c.unit)))
}

// oldUnits returns the follower of an anchor's snapshot, or nil, and the units that the anchor touches in that.
func (s *session) oldUnits(a *Anchor) (f *follower, first, last int) {
	if f = s.follower(a.Revision); f == nil || len(f.old.units) == 0 {
		return nil, none, none
	}
	r, ok := a.rangeIn(f.old.source)
	if !ok {
		return nil, none, none
	}
	first, last = f.old.unitsOf(r)
	return f, first, last
}

// isAnother reports whether unit j is what became of some other unit than the anchor's.
func (s *session) isAnother(a *Anchor, q *query, j int) bool {
	if f, first, last := s.oldUnits(a); f != nil {
		i := f.origin(j)
		return i != none && (i < first || i > last)
	}
	return s.wasThere(a, q, j) || q.isKnownOther(j)
}

// wasThere reports whether unit j is another than the anchor's, and stood in its revision as it does now.
func (s *session) wasThere(a *Anchor, q *query, j int) bool {
	if f, first, last := s.oldUnits(a); f != nil {
		i := f.origin(j)
		return i != none && (i < first || i > last) && f.sameKeys(i, j) && f.old.sectionKey(i) == f.now.sectionKey(j)
	}
	q.prepare()
	text := q.layout.text(j)
	adjoined := q.Below != "" && commonPrefix(text, q.Below) == min(len(text), len(q.Below)) ||
		q.Above != "" && commonSuffix(text, q.Above) == min(len(text), len(q.Above))
	return q.isKnownOther(j) && !q.units[j].repeated || adjoined && !q.isTwin(j) && len(text) <= maxOutside
}

// survives reports whether the anchor's text, which is gone from at, may stand elsewhere, moved or reworded.
// inUnit says that at is in what is left of its unit. The unit except is not searched.
func (s *session) survives(a *Anchor, at document.Range, inUnit bool, except int) bool {
	for end := range a.Evidence[:min(len(a.Evidence), 2)] {
		c := s.newClaim(a, end, at)
		own, sentence := termsOf(unnumbered(c.was.own)), c.was.within(bySentence).terms()
		if len(own) == 0 {
			continue
		}
		if inUnit && c.is.terms().count(own) >= c.was.terms().count(own) {
			return true
		}
		if inUnit && len(own) < len(sentence) {
			continue // The rest of its sentence is in place.
		}
		if c.Twins > 0 && len(c.withKey(c.key)) > c.Twins {
			return true
		}
		neighbours := bySentence.partsOutside(c.was)
		for _, j := range c.unitsLike(sentence, c.unit) {
			if j == except || s.wasThere(a, c.query, j) || c.Twins > 0 && c.isTwin(j) && s.follower(a.Revision) == nil && !s.isHome(a, &c.Evidence, j) {
				continue
			}
			text := passage{before: c.layout.text(j)}
			for _, other := range append(bySentence.partsOutside(text), byLine.partsOutside(text)...) {
				if (sentence.isKin(other) || len(own) >= minDistinctive && own.isIn(other)) && (!inUnit || j != c.unit || !other.isOneOf(neighbours)) {
					return true
				}
			}
		}
	}
	return false
}
