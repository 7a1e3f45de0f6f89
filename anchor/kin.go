package anchor

import (
	"iter"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// Kin are texts that run parallel: clauses, changelog lines, rows. They share
// their boilerplate, so among them each word that differs, and each heading, counts.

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
	return slices.DeleteFunc(slices.Compact(units), func(j int) bool { return areStrangers(f, s.features(j)) })
}

func (c *claim) hasKin(text terms) bool {
	for range c.kin(wholeUnit, text) {
		return true
	}
	return false
}

// beatsKin reports whether no other part could as well be the old text. If that
// was reworded, any kin could; if it only gained words, one in its section that has all of its words.
func (c *claim) beatsKin(s scope, was terms, reworded bool) bool {
	for j, other := range c.kin(s, was) {
		if reworded || c.units[j].section == c.units[c.unit].section && was.isIn(other) && !c.isKnownOther(j) {
			return false
		}
	}
	return true
}

// lostRival reports whether a look-alike of the old unit is gone. The claimed unit may be what became of it.
func (q *query) lostRival() bool {
	return slices.ContainsFunc(q.rivals, func(r sighting) bool { return len(q.withKey(r.key)) == 0 })
}

// leftItsGroup reports whether the unit has passed another kind of block in its section, such as the line that introduces a list.
func (c *claim) leftItsGroup() bool {
	kindOf := func(j int) string {
		e, _ := c.session.d.Element(int(c.units[j].element))
		return e.Kind
	}
	return slices.ContainsFunc(c.landmarks, func(l landmark) bool {
		other := &c.units[l.unit]
		return (l.unit-c.unit)*l.offset < 0 && other.section == c.units[c.unit].section && other.kind != heading &&
			(kindOf(l.unit) != kindOf(c.unit) || strings.HasSuffix(c.layout.text(l.unit), ":"))
	})
}

// keepsItsHome reports whether the unit has its old parent, and its old headings or ones that were plainly renamed.
func (c *claim) keepsItsHome() bool {
	if !c.hasParent(c.unit) {
		return false
	}
	if len(c.anchor.Evidence) > 1 && c.Evidence != c.anchor.Evidence[0] {
		return c.hasSection(c.unit) // An anchor's headings are those of its start.
	}
	was, is := c.anchor.Headings, c.headingsOver()
	if len(was) != len(is) {
		return false
	}
	for depth, h := range is {
		if title(was[depth]) == title(h.Text) || c.unitOf(h) == c.unit {
			continue
		}
		old := termsOf(title(was[depth]))
		changes := slices.DeleteFunc(old.rewordings(termsOf(title(h.Text))), func(r rewording) bool { return c.wasSuggested(r, c.unitOf(h)) })
		if len(changes) > 0 && !c.isRenamed(h, old) {
			return false
		}
	}
	return true
}

func (c *claim) unitOf(h document.Heading) int {
	e, _ := c.session.d.Element(h.Element)
	return c.unitAfter(e.Range.Start)
}

// headingsOver returns the headings whose sections hold the unit, outermost first.
func (c *claim) headingsOver() (path []document.Heading) {
	for _, h := range c.session.d.Outline() {
		if c.unitOf(h) > c.unit {
			break
		}
		path = append(slices.DeleteFunc(path, func(outer document.Heading) bool { return outer.Level >= h.Level }), h)
	}
	return path
}

// isRenamed reports whether h is the heading that read as old. No other may read so now, and h
// must be alone on its level, as a title is, or stand over neighbours that are as they were.
func (c *claim) isRenamed(h document.Heading, old terms) bool {
	alone := true
	for _, other := range c.session.d.Outline() {
		if other != h && slices.Equal(old, termsOf(title(other.Text))) {
			return false
		}
		alone = alone && (other == h || other.Level > h.Level)
	}
	return !c.isKnownOther(c.unitOf(h)) && (alone || c.escort() >= minEscort)
}

// minEscort is how many terms of unchanged neighbours show that a section is the old one under a new
// heading. Fewer would take the same two status lines in another section for it.
const minEscort = 10

// escort counts the terms of the landmarks that stand with the unit in an unbroken row, as they did.
func (c *claim) escort() (n int) {
	for _, step := range [...]int{-1, 1} {
		for offset := step; c.keeps(c.unit, offset) && c.units[c.unit+offset].kind != heading; offset += step {
			n += len(termsOf(unnumbered(c.layout.text(c.unit + offset))))
		}
	}
	return n
}

// isInPlace reports whether all landmarks but one, its renamed heading perhaps, are as far away as they were.
func (c *claim) isInPlace() bool {
	return len(c.landmarks) >= max(len(c.parseSightings(c.Landmarks))-1, 1) &&
		!slices.ContainsFunc(c.landmarks, func(l landmark) bool { return l.unit-c.unit != l.offset })
}

// standsOutFromTwins reports whether the unit can be told from those that read the same, now or before.
func (c *claim) standsOutFromTwins() bool {
	twins := c.withKey(c.key)
	if c.Twins == 0 && (len(twins) == 0 || len(twins) == 1 && c.isTwin(c.unit)) {
		return true
	}
	shared := false // its home has another
	for _, j := range c.twins() {
		if j == c.unit {
			continue
		}
		sameSection := c.units[j].section == c.units[c.unit].section
		shared = shared || sameSection && c.parent(j) == c.parent(c.unit)
		for _, l := range c.landmarks {
			if l.unit-j == l.offset && c.units[l.unit].kind != heading && c.units[l.unit].section == c.units[j].section && (!sameSection || l.offset < 0) {
				return false // A neighbour speaks for the other.
			}
		}
	}
	if !shared && !c.hadTwinInSection() {
		return true
	}
	// Among twins under one heading, only an unchanged neighbourhood tells.
	number, _ := slices.BinarySearch(twins, int32(c.unit))
	sameCount := len(twins) == c.Twins+1 && number == c.Twin
	return c.isTwin(c.unit) && !c.isRenumbered() && c.keepsNearest(-1) && (c.keepsNearest(1) && len(c.landmarks) > 0 || sameCount)
}

// keepsNearest reports whether the nearest landmark on a side, -1 or 1, is as far away as it was.
func (c *claim) keepsNearest(side int) bool {
	for _, l := range c.parseSightings(c.Landmarks) {
		if l.offset*side > 0 { // The nearest is listed first.
			return c.keeps(c.unit, l.offset)
		}
	}
	return true
}

// hadTwinInSection reports whether a twin stood so near that no heading is known to have been between.
func (c *claim) hadTwinInSection() bool {
	return slices.ContainsFunc(c.rivals, func(r sighting) bool {
		between := func(l landmark) bool { return l.offset*r.offset > 0 && l.offset*l.offset < r.offset*r.offset }
		return r.key == c.key && r.offset*r.offset <= (landmarksEach+1)*(landmarksEach+1) &&
			!slices.ContainsFunc(c.landmarks, func(l landmark) bool { return between(l) && c.units[l.unit].kind == heading })
	})
}
