package anchor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A searcher finds anchors by their evidence alone.
type searcher struct {
	*layout
	tally
	outside map[string]features
}

func newSearcher(l *layout) *searcher { return &searcher{layout: l, outside: map[string]features{}} }

// findUnit returns the unit that the evidence is about, or none and those it might be.
func (q *query) findUnit() (unit int, doubts []int) {
	twins := q.withKey(q.key)
	if q.Twins == 0 && len(twins) == 1 && (q.units[twins[0]].kind != line || wordCount(q.text) >= minDistinctive) {
		return int(twins[0]), nil
	}
	units := q.twins()
	if len(twins) != q.Twins+1 {
		units = append(units, slices.DeleteFunc(q.lookAlikes(), q.isKnownOther)...)
	}
	all := slices.DeleteFunc(q.score(units), func(c candidate) bool { return c.likeness < minLikeness })
	if len(all) == 0 {
		return none, nil
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	// With as many twins as before, its number among them breaks a tie.
	if q.Twins > 0 && len(twins) == q.Twins+1 && q.Twin >= 0 && q.Twin < len(twins) {
		same := int(twins[q.Twin])
		if slices.ContainsFunc(all, func(c candidate) bool { return c.unit == same && c.score+tie >= all[0].score }) {
			return same, nil
		}
	}
	best := all[0]
	short := wordCount(q.text) < minMovedWords
	if best.score < minSearchScore || short && best.support < minShortSupport {
		return none, nil
	}
	if best.likeness < 1 && q.sharesOnlyBoilerplate(q.own, best.unit) && !q.recognises(q.text, best.unit) &&
		(!q.isPinned(best.unit) || q.shapeLikeness(q.text, best.unit) == 0) {
		return none, nil
	}
	standing := q.standing(best)
	if standing == clearOfRivals && (len(all) == 1 || best.score >= all[1].score+minSearchLead) {
		return best.unit, nil
	}
	if standing == likelyRival {
		return none, nil
	}
	for _, c := range all[:min(len(all), maxCandidates)] {
		if c.score+minSearchLead > best.score && c.likeness == 1 {
			doubts = append(doubts, c.unit)
		}
	}
	return none, doubts
}

func (q *query) trace(unit int) *trace {
	return newTrace(q.text, tokenise(q.text, 0, len(q.text)), q.layout, unit)
}

// ownRange is where Source is in text.
func (q *query) ownRange() document.Range {
	return document.Range{Start: len(q.Before), End: len(q.Before) + len(q.Source)}
}

func (q *query) find(whole bool) outcome {
	r := q.ownRange()
	unit, doubts := q.findUnit()
	if unit != none && q.layout.text(unit) == q.text {
		start := int(q.units[unit].start)
		return placed(document.Range{Start: start + r.Start, End: start + r.End})
	}
	q.prepare()
	t := q.trace(unit)
	home := unit
	if unit == none {
		home = q.unitAfter(q.near())
	}
	if q.Twins == 0 && doubts == nil {
		t.findStrays(
			func(lost features) []int {
				return slices.DeleteFunc(q.search(q.index(), lost, maxHosts), q.isKnownOther)
			},
			func(j int) bool { return j >= home-1 && j <= home+1 && (unit != none || len(q.landmarks) > 0) },
			func(j int, _ features) bool {
				return j != unit && q.standing(q.score([]int{j})[0]) != clearOfRivals
			},
		)
	}
	o := t.follow(r, whole && unit != none && q.units[unit].kind != row, q.isKnownOther)
	if o.found && whole && unit != none {
		o.partial = o.partial || q.absorbed(unit)
	}
	if o.found || o.inUnit {
		return o
	}
	for _, j := range doubts {
		if c := q.trace(j).follow(r, false, q.isKnownOther); c.found {
			o.candidates = append(o.candidates, c.at)
		}
	}
	o.near = q.near()
	return o
}

// absorbed reports whether a unit has taken in what stood above or below it.
func (q *query) absorbed(unit int) bool {
	const sample = 16
	had, has := plaintext.WithoutSpace(q.text), plaintext.WithoutSpace(q.layout.text(unit))
	return slices.ContainsFunc([]string{lastRunes(plaintext.WithoutSpace(q.Above), sample), firstRunes(plaintext.WithoutSpace(q.Below), sample)}, func(outside string) bool {
		return strings.Contains(has, outside) && !strings.Contains(had, outside)
	})
}

// near returns the place next to the closest landmark, or none.
func (q *query) near() int {
	if len(q.landmarks) == 0 {
		return none
	}
	l := slices.MinFunc(q.landmarks, func(a, b landmark) int { return cmp.Compare(a.offset*a.offset, b.offset*b.offset) })
	if l.offset < 0 {
		return q.placeAfter(l.unit)
	}
	return int(q.units[l.unit].start)
}

func (s *searcher) find(a *Anchor) outcome {
	if len(s.units) == 0 {
		return outcome{near: s.placeAfter(none)}
	}
	o := s.newQuery(a.Evidence[0]).find(a.Whole && len(a.Evidence) == 1)
	if len(a.Evidence) > 1 {
		o = joinEnds(a, o, s.newQuery(a.Evidence[1]).find(false))
	}
	if !o.found && o.near == none {
		o.near = int(s.units[min(s.unitAfter(a.Start), len(s.units)-1)].start)
	}
	return o
}

// joinEnds makes one range of the two ends of a long one, if they still span about as much.
func joinEnds(a *Anchor, head, tail outcome) outcome {
	switch length := tail.at.End - head.at.Start; {
	case head.found && tail.found && head.at.Start <= tail.at.Start && head.at.End <= tail.at.End && length/3 <= a.End-a.Start:
		o := placed(hull(head.at, tail.at))
		o.edited = head.edited || tail.edited
		return o
	case a.Whole && head.found: // the block around either end is the range
		head.partial = false
		return head
	case a.Whole && tail.found:
		tail.partial = false
		return tail
	case head.found:
		return outcome{near: head.at.Start}
	case tail.found:
		return outcome{near: tail.at.Start}
	}
	return outcome{near: head.near}
}
