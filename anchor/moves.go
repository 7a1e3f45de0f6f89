package anchor

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A few words may go from one place and come at another by chance: one TODO is
// written out, and a new section gets its own. So a unit that has left its
// surroundings must say enough, or bring enough with it, to be the same one.

// doubtMove gives up a place that is away from the anchor's own, and could be new text.
func (s *session) doubtMove(a *Anchor, o outcome) outcome {
	if !o.found || len(a.Evidence) != 1 || len(s.now().units) == 0 {
		return o
	}
	j, _ := s.now().unitsOf(o.at)
	q := s.searcher().newQuery(a.Evidence[0])
	edited, away := !q.isTwin(j), !s.isHome(a, &q.Evidence, j)
	if !away && (!edited || q.words() >= minFarStrayWords) {
		return o
	}
	q.prepare()
	if edited && q.isLookAlike(j, away) {
		return outcome{near: q.near()}
	}
	company := q.company(j)
	if !away || company >= minMovedWords || q.units[j].kind == heading { // A heading belongs to what follows it.
		return o
	}
	commonplace := q.Twins > 0 || q.words()+company < minMovedWords
	for at := range q.formerPlaces {
		if !s.isHome(a, &q.Evidence, at) || q.isWithin(j, at) || !commonplace && q.likeness(at, 0) < minSimilarity[0] {
			continue
		}
		if f := s.follower(a.Revision); f != nil && !q.isTwin(at) && f.old.has(q.units[at].key) {
			continue
		}
		return outcome{candidates: []document.Range{q.rangeIn(at), o.at}}
	}
	if at := q.tradedWith(j); at != none && s.isHome(a, &q.Evidence, at) {
		return outcome{candidates: []document.Range{q.rangeIn(at), o.at}}
	}
	if q.words()+company <= 1 && q.leftSection(j) {
		return outcome{candidates: []document.Range{o.at}}
	}
	return o
}

// rangeIn returns where the sought range would be in unit j.
func (q *query) rangeIn(j int) document.Range {
	if inside := q.trace(j).follow(q.ownRange(), false, q.isKnownOther); inside.found {
		return inside.at
	}
	return q.rangeOf(j)
}

// tradedWith returns the look-alike that stood where unit j is and now stands in the sought
// one's place, or none. The two lines may have moved, or each been edited to read as the other.
func (q *query) tradedWith(j int) int {
	for _, r := range q.rivals {
		at := j - r.offset
		if at >= 0 && at < len(q.units) && r.key != q.key && shortKey(q.units[at].key) == r.key && q.likeness(at, 0) >= minLikeness {
			return at
		}
	}
	return none
}

// words counts those of the sought unit, without its position number.
func (q *query) words() int { return wordCount(unnumbered(q.text)) }

// company counts the words of the neighbours that came along to unit j.
func (q *query) company(j int) (words int) {
	for _, l := range q.landmarks {
		if l.unit-j == l.offset && q.units[l.unit].kind != heading && q.isWithin(l.unit, j) {
			words += wordCount(q.layout.text(l.unit))
		}
	}
	return words
}

// formerPlaces yields the unknown units that stand where a landmark says the sought one did,
// and then those under its old heading that are much like it.
func (q *query) formerPlaces(yield func(int) bool) {
	for _, l := range q.landmarks {
		if at := l.unit - l.offset; at >= 0 && at < len(q.units) && q.units[at].kind != heading && !q.isKnownOther(at) && !yield(at) {
			return
		}
	}
	heading := q.withKey(q.parseKey(q.Section))
	if len(heading) != 1 {
		return
	}
	for at := int(heading[0]) + 1; at < len(q.units) && q.units[at].section == heading[0] && at <= int(heading[0])+landmarkReach; at++ {
		if !areStrangers(q.own, q.features(at)) && !q.isKnownOther(at) && q.likeness(at, 0) >= minSimilarity[0] && !yield(at) {
			return
		}
	}
}

// crossed reports whether unit j is on the other side of a landmark than the sought one was.
func (q *query) crossed(j int) bool {
	return slices.ContainsFunc(q.landmarks, func(l landmark) bool { return (l.unit-j)*l.offset < 0 })
}

// leftSection reports whether unit j is under another heading, which is not the old one renamed.
func (q *query) leftSection(j int) bool {
	return !q.hasSection(j) &&
		(q.crossed(j) || slices.ContainsFunc(q.landmarks, func(l landmark) bool { return q.names(q.Section, l.unit) }))
}

// isLookAlike reports whether unit j, which differs from the sought one, has also
// changed sides with a neighbour, and says too little to have been both edited and moved.
func (q *query) isLookAlike(j int, away bool) bool {
	accompanied := q.keeps(j, -1) || q.keeps(j, 1)
	if !q.crossed(j) || accompanied || q.recognises(q.text, j) {
		return false
	}
	words := q.words()
	if !q.hasSection(j) && q.Size == 0 && q.isRefilled(j) {
		return true
	}
	return words < minMovedWords || (away || q.units[j].kind == row) && words < minFarStrayWords
}

// isRefilled reports whether unit j may be the same form filled in for something else, as
// "Bump axios from 1 to 2" is for "Bump lodash from 1 to 2": a word is replaced, and the
// text is short or had look-alikes.
func (q *query) isRefilled(j int) bool {
	was := termsOf(unnumbered(q.text))
	replaces := func(r rewording) bool { return len(r.lost) > 0 && len(r.added) > 0 }
	isClose := func(r sighting) bool { return r.score >= minSearchScore }
	return slices.ContainsFunc(was.rewordings(termsOf(unnumbered(q.layout.text(j)))), replaces) &&
		(len(was) < minFarStrayWords || len(was) < 2*minFarStrayWords && slices.ContainsFunc(q.rivals, isClose))
}
