package anchor

import (
	"iter"
	"slices"
	"strings"
)

// Kin are texts that run parallel: clauses, changelog lines, rows. They share
// their boilerplate, so among them each word that differs counts.

// partsOutside returns the terms of the parts that lie before and after p's range.
func (s scope) partsOutside(p passage) (all []terms) {
	text, from, to := p.text(), len(p.before), len(p.before)+len(p.own)
	for _, r := range s.parts(text) {
		if r.End <= from || r.Start >= max(to, from+1) {
			all = append(all, termsOf(unnumbered(text[r.Start:r.End])))
		}
	}
	return all
}

// kin yields the parts of the document that run parallel to text, each with its unit. It leaves out the claimed one.
func (c *claim) kin(s scope, text terms) iter.Seq2[int, terms] {
	return func(yield func(int, terms) bool) {
		for _, j := range c.unitsLike(text, c.unit) {
			p := passage{before: c.layout.text(j)}
			if j == c.unit {
				p = c.is
			}
			for _, other := range s.partsOutside(p) {
				if text.isKin(other) && !yield(j, other) {
					return
				}
			}
		}
	}
}

// kinEach is how many units are read for each feature. It finds kin where a search, which ignores common features, sees none.
const kinEach = 3

// unitsLike returns the units that share the most with a text, and those around unit near.
func (s *searcher) unitsLike(text terms, near int) []int {
	f := featuresOf(strings.Join(text, " "))
	units := s.search(s.index(), f, maxPostings)
	for _, feature := range f {
		units = append(units, s.index().some(feature, kinEach)...)
	}
	for j := max(near-2, 0); j <= near+2 && j < len(s.units); j++ {
		units = append(units, j)
	}
	slices.Sort(units)
	return slices.DeleteFunc(slices.Compact(units), func(j int) bool {
		return len(text) >= minFarStrayWords && areStrangers(f, s.features(j)) // Short kin may share a single word.
	})
}

// minTellingTerms is how long a unit must be to be known by its words alone, under any heading,
// when nothing is much like it. Fewer would let two long changelog lines pass for each other.
const minTellingTerms = 25

// runsParallel reports whether the old unit has kin now, or had some that is gone: the claimed unit may be what became of it.
func (c *claim) runsParallel(was terms) bool {
	// Only a near copy is edited into a long unit word for word.
	isVerbatim := c.isTwin(c.unit) && len(was) >= minTellingTerms
	counts := func(other terms) bool {
		return was.isKin(other) && (!isVerbatim || 5*was.shared(other) >= 4*len(was))
	}
	for _, other := range c.kin(wholeUnit, was) {
		if counts(other) {
			return true
		}
	}
	f, _, _ := c.session.oldUnits(c.anchor)
	return c.Twins > 0 || slices.ContainsFunc(c.rivals, func(r sighting) bool {
		if len(c.withKey(r.key)) > 0 {
			return false
		}
		if f != nil {
			if olds := f.old.withKey(f.old.readKey(r.key)); len(olds) > 0 && len(was) >= minMovedWords {
				return counts(termsOf(unnumbered(f.old.text(int(olds[0])))))
			}
		}
		return !isVerbatim || r.score >= minSearchScore
	})
}

// beatsKin reports whether no other part could as well be the old text. If that was reworded,
// any kin could. If it only gained words, new kin in its section that lacks at most one of its words could.
func (c *claim) beatsKin(s scope, was terms, reworded bool) bool {
	olds := s.partsOutside(c.was)
	for j, other := range c.kin(s, was) {
		if reworded {
			return false
		}
		if c.units[j].section != c.units[c.unit].section || was.shared(other) < len(was)-1 {
			continue
		}
		if j == c.unit && !other.isOneOf(olds) || j != c.unit && !c.session.isAnother(c.anchor, c.query, j) {
			return false
		}
	}
	return true
}

// lostRival reports whether a look-alike of the old unit is gone. The claimed unit may be what became of it.
func (q *query) lostRival() bool {
	return slices.ContainsFunc(q.rivals, func(r sighting) bool { return len(q.withKey(r.key)) == 0 })
}
