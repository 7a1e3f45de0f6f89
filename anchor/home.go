package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A few words may go from one place and come at another by chance: one TODO is
// written out, and a new section gets its own. So a unit that has left its
// surroundings must say enough, or bring enough with it, to be the same one.

// A home is what a unit stands under: the keys of its heading and of its parent.
type home struct{ section, parent string }

func (l *layout) homeOf(i int) (h home) {
	if l.units[i].section != none {
		h.section = formatKey(l.sectionKey(i))
	}
	if parent := l.parent(i); parent != none {
		h.parent = formatKey(l.units[parent].key)
	}
	return h
}

// How far a parent is looked for, in units, and how deep an indent is counted, in bytes.
const parentReach, maxIndent = 64, 256

// parent returns the nearest unit of its section that is above i and indented less, or none.
func (l *layout) parent(i int) int {
	if depth := l.indent(i); depth > 0 {
		for j := i - 1; j > int(l.units[i].section) && j >= i-parentReach; j-- {
			if l.indent(j) < depth {
				return j
			}
		}
	}
	return none
}

func (l *layout) indent(i int) int {
	start := int(l.units[i].start)
	before := l.source[max(start-maxIndent, 0):start]
	return len(before) - len(strings.TrimRight(before, " \t"))
}

// isWithin reports whether unit j is in the home of unit i, at any depth.
func (l *layout) isWithin(j, i int) bool {
	if l.units[i].section != l.units[j].section {
		return false
	}
	parent := l.parent(i)
	for j != none && j != parent {
		j = l.parent(j)
	}
	return j == parent
}

// doubtMove gives up a place that is away from the anchor's own, and could be new text.
func (s *session) doubtMove(a *Anchor, o outcome) outcome {
	if !o.found || len(a.Evidence) != 1 || len(s.now().units) == 0 {
		return o
	}
	j, _ := s.now().unitsOf(o.at)
	e := &a.Evidence[0]
	edited, away := formatKey(s.now().units[j].key) != e.Key, s.now().homeOf(j) != home{e.Section, e.Parent}
	if !edited && !away {
		return o
	}
	q := s.searcher().newQuery(*e)
	q.prepare()
	if edited && q.isLookAlike(j, away) {
		return outcome{near: q.near()}
	}
	if !away {
		return o
	}
	successor := q.successor(j)
	if f := s.follower(a.Revision); successor == none || f != nil && !q.isTwin(successor) && f.old.has(q.units[successor].key) {
		return o
	}
	other := q.rangeOf(successor)
	if inside := q.trace(successor).follow(q.ownRange(), false, q.isKnownOther); inside.found {
		other = inside.at
	}
	return outcome{candidates: []document.Range{other, o.at}}
}

func (l *layout) has(key uint64) bool {
	_, ok := l.last[key]
	return ok
}

// words counts those of the sought unit, without a list item's number.
func (q *query) words() int { return wordCount(strings.TrimLeft(q.text, "0123456789")) }

// isLookAlike reports whether unit j, which differs from the sought one, has also
// changed sides with a neighbour, and says too little to have been both edited and moved.
func (q *query) isLookAlike(j int, away bool) bool {
	crossed, accompanied := false, false
	for _, l := range q.landmarks {
		crossed = crossed || (l.unit-j)*l.offset < 0
		accompanied = accompanied || l.unit-j == l.offset && l.offset*l.offset == 1
	}
	if !crossed || accompanied || q.recognises(q.text, j) {
		return false
	}
	words := q.words()
	return words < minMovedWords || (away || q.units[j].kind == row) && words < minFarStrayWords
}

// successor returns the unit that stands in the sought one's place and home, if
// that is as likely to be what became of it as unit j elsewhere. Otherwise none.
func (q *query) successor(j int) int {
	if q.units[j].kind == heading { // It belongs to what follows it.
		return none
	}
	company := 0 // the words that came along with it
	for _, l := range q.landmarks {
		if l.unit-j == l.offset && q.units[l.unit].kind != heading && q.isWithin(l.unit, j) {
			company += wordCount(q.layout.text(l.unit))
		}
	}
	if company >= minMovedWords {
		return none
	}
	commonplace := q.Twins > 0 || q.words()+company < minMovedWords
	i := slices.IndexFunc(q.landmarks, func(l landmark) bool {
		at := l.unit - l.offset
		if at < 0 || at >= len(q.units) || q.units[at].kind == heading || q.isKnownOther(at) ||
			q.homeOf(at) != (home{q.Section, q.Parent}) || q.isWithin(j, at) {
			return false
		}
		return commonplace || q.likeness(at, 0) >= minSimilarity[0]
	})
	if i < 0 {
		return none
	}
	return q.landmarks[i].unit - q.landmarks[i].offset
}
