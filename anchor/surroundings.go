package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// "Status: open" means what its heading and its neighbours make it mean. These
// checks ask whether a claimed unit still has the surroundings that the old one had.

// leftItsGroup reports whether the unit has passed another kind of block in its section, such as the line that introduces a list.
func (c *claim) leftItsGroup() bool {
	kindOf := func(j int) string {
		e, _ := c.session.d.Element(int(c.units[j].element))
		return e.Kind
	}
	return slices.ContainsFunc(c.landmarks, func(l landmark) bool {
		other := &c.units[l.unit]
		return (l.unit-c.unit)*l.offset < 0 && other.section == c.units[c.unit].section && other.kind != heading &&
			(kindOf(l.unit) != kindOf(c.unit) || strings.HasSuffix(c.layout.text(l.unit), ":") || c.indent(l.unit) < c.indent(c.unit))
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
	return slices.EqualFunc(was, is, c.became) || slices.ContainsFunc(was, c.wasRemovedAsSuggested) && !c.crossed(c.unit)
}

// became reports whether h is the heading that had a text.
func (c *claim) became(text string, h document.Heading) bool {
	if title(text) == title(h.Text) || c.unitOf(h) == c.unit {
		return true
	}
	old := termsOf(title(text))
	unasked := func(r rewording) bool { return !c.wasSuggested(r, c.unitOf(h)) }
	return !slices.ContainsFunc(old.rewordings(termsOf(title(h.Text))), unasked) || c.isRenamed(h, old)
}

// wasRemovedAsSuggested reports whether a heading is gone, and a suggestion asked for that.
func (c *claim) wasRemovedAsSuggested(heading string) bool {
	if c.suggestions == nil || c.hasHeading(termsOf(title(heading))) {
		return false
	}
	for other, text := range c.suggestions {
		if text == "" && other.BlockType == "heading" && sameWords(other.Quote, heading) {
			return true
		}
	}
	return false
}

func (c *claim) hasHeading(text terms) bool {
	return slices.ContainsFunc(c.session.d.Outline(), func(h document.Heading) bool { return slices.Equal(text, termsOf(title(h.Text))) })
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
	alone := !slices.ContainsFunc(c.session.d.Outline(), func(other document.Heading) bool { return other != h && other.Level <= h.Level })
	return !c.hasHeading(old) && !c.isKnownOther(c.unitOf(h)) && (alone || c.escort() >= minEscort)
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
