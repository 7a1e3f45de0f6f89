package anchor

import "slices"

// A query is one Evidence, made ready to score units.
type query struct {
	*searcher
	Evidence
	key          uint32
	text         string // Before, Source and After
	own          features
	above, below features
	landmarks    []landmark // those that are still there
	rivals       []sighting
}

// A landmark is a unit that stood offset units from the one that is sought.
type landmark struct{ unit, offset int }

// A candidate's score is its likeness, from 0 to 1, plus its support from what is around it.
type candidate struct {
	unit                     int
	likeness, support, score float64
}

const (
	// What each side adds to a candidate's score: for a landmark at the same
	// distance as before, and for the same text next to it.
	landmarkBonus = 0.25
	outsideBonus  = 0.25
	// almostSame is the most that a unit with another key is like the one sought.
	almostSame = 0.99
	// tie is the difference in score that is no difference.
	tie = 0.02
	// sectionBonus is for standing under the same heading.
	sectionBonus = 0.15
	// minSearchScore is what an edited unit must score, with at least minLikeness
	// of that its own. Lower values place more comments whose text is gone.
	minSearchScore = 0.7
	minLikeness    = 0.4
	// minSearchLead is how far a unit must score above other units, and above
	// what a rival scored that may have been edited into it.
	minSearchLead = 0.12
	// minShortSupport is the support without which a few words prove nothing.
	minShortSupport = 0.2
)

// maxTwins is how many identical units are scored.
const maxTwins = 48

func (s *searcher) newQuery(e Evidence) *query {
	// A queue may come from anywhere, so nothing in it sets how long a search takes.
	clip := func(text string) string { return text[:runeStart(text, 2*maxSource)] }
	e.Before, e.Source, e.After = clip(e.Before), clip(e.Source), clip(e.After)
	return &query{searcher: s, Evidence: e, key: s.parseKey(e.Key), text: e.Before + e.Source + e.After}
}

// prepare does the part of the work that an unchanged unit with no twin does not need.
func (q *query) prepare() {
	if q.own != nil {
		return
	}
	q.own = featuresOf(q.text)
	q.above, q.below = featuresOf(firstRunes(q.Above, 2*maxOutside)), featuresOf(firstRunes(q.Below, 2*maxOutside))
	q.rivals = q.parseSightings(q.Rivals)
	for _, l := range q.parseSightings(q.Landmarks) {
		if units := q.withKey(l.key); len(units) == 1 {
			q.landmarks = append(q.landmarks, landmark{int(units[0]), l.offset})
		}
	}
}

func (q *query) isTwin(j int) bool { return shortKey(q.units[j].key) == q.key }

// twins returns the units with the sought key: all, or those nearest to where it should be.
func (q *query) twins() []int {
	q.prepare()
	all := q.withKey(q.key)
	if len(all) > maxTwins {
		centre := min(max(q.Twin, 0), len(all))
		if len(q.landmarks) > 0 {
			centre, _ = slices.BinarySearch(all, int32(q.landmarks[0].unit))
		}
		from := min(max(centre-maxTwins/2, 0), len(all)-maxTwins)
		all = all[from : from+maxTwins]
	}
	units := make([]int, len(all))
	for i, unit := range all {
		units[i] = int(unit)
	}
	return units
}

// lookAlikes returns the other units that share its words or stand where it stood.
func (q *query) lookAlikes() []int {
	q.prepare()
	units := slices.DeleteFunc(q.search(q.index(), q.own, 2*searchLimit), func(j int) bool { return areStrangers(q.own, q.features(j)) })
	for _, l := range q.landmarks {
		units = append(units, l.unit-l.offset)
	}
	slices.Sort(units)
	return slices.DeleteFunc(slices.Compact(units), func(j int) bool {
		return j < 0 || j >= len(q.units) || q.isTwin(j)
	})
}

func (q *query) score(units []int) []candidate {
	all := make([]candidate, len(units))
	for i, j := range units {
		c := candidate{unit: j, support: q.support(j)}
		c.likeness = q.likeness(j, c.support)
		c.score = c.likeness + c.support
		all[i] = c
	}
	return all
}

// likeness scores the text of unit j. With enough support, a respelling or a line of the same shape counts too.
func (q *query) likeness(j int, support float64) float64 {
	if q.isTwin(j) {
		return 1
	}
	shared, inOwn, inOther := q.rarity().overlap(q.own, q.features(j))
	if q.Size > len(q.text) { // only a like share of the other can be expected to match
		inOther = max(shared, inOther*float64(len(q.text))/float64(q.Size))
	}
	likeness := 0.0
	if shared > 0 {
		likeness = 2 * shared / (inOwn + inOther)
	}
	if support < landmarkBonus {
		return likeness
	}
	if q.recognises(q.text, j) {
		likeness = max(likeness, recognisedSimilarity)
	}
	if q.isPinned(j) {
		likeness = max(likeness, min(q.shapeLikeness(q.text, j), almostSame))
	}
	return likeness
}

// support scores what is around unit j: the landmarks, the text above and below, and the heading.
func (q *query) support(j int) float64 {
	var sides [2]float64
	for _, l := range q.landmarks {
		side, had, has := 1, l.offset, l.unit-j
		if had < 0 {
			side, had, has = 0, -had, -has
		}
		if has > 0 {
			sides[side] = max(sides[side], 2/float64(2+max(has-had, had-has)))
		}
	}
	outside := func(had features, text, wanted string) float64 {
		if len(had) == 0 || text == wanted {
			if text == wanted {
				return 1
			}
			return 0
		}
		if q.outside[text] == nil {
			q.outside[text] = featuresOf(text)
		}
		return q.rarity().similarity(had, q.outside[text])
	}
	section := 0.0
	if q.Section != "" && q.hasSection(j) {
		section = sectionBonus
	}
	return section + landmarkBonus*(sides[0]+sides[1]) +
		outsideBonus*(outside(q.above, q.layout.above(j), q.Above)+outside(q.below, q.layout.below(j), q.Below))
}

// isKnownOther reports whether a unit is one that stood elsewhere when the anchor was made.
func (q *query) isKnownOther(j int) bool {
	key := shortKey(q.units[j].key)
	return key != q.key && (slices.ContainsFunc(q.rivals, func(r sighting) bool { return r.key == key }) ||
		slices.ContainsFunc(q.landmarks, func(l landmark) bool { return l.unit == j }))
}

// A standing says how a candidate compares with the look-alikes that it might really be.
type standing int

const (
	likelyRival standing = iota
	maybeRival
	clearOfRivals
)

// standing compares a candidate with each rival that is not accounted for. It
// must score higher than the rival did, and more landmarks must put it in the
// anchor's place than in the rival's: a deletion slides a rival next to the
// anchor's old neighbours, but only those on one side.
func (q *query) standing(c candidate) standing {
	identical, twinsLeft := q.isTwin(c.unit), len(q.withKey(q.key))
	worst := clearOfRivals
	for _, r := range q.rivals {
		switch {
		case r.key == q.key && identical && twinsLeft != q.Twins+1:
		case r.key == q.key && !identical:
			r.score += c.likeness - 1
		case r.key != q.key && !identical && len(q.withKey(r.key)) == 0:
		default:
			continue
		}
		votesFor, votesAgainst := 0, 0
		for _, l := range q.landmarks {
			switch l.unit - c.unit {
			case l.offset:
				votesFor++
			case l.offset - r.offset:
				votesAgainst++
			}
		}
		switch weak := c.score < r.score+minSearchLead; {
		case votesAgainst > votesFor || weak && c.support < 2*outsideBonus:
			return likelyRival
		case weak || votesAgainst > 0 && (votesAgainst == votesFor || twinsLeft <= q.Twins && !q.isFlanked(c.unit)):
			worst = maybeRival
		}
	}
	return worst
}

// isFlanked reports whether the nearest landmarks on both sides survive, as near as they were.
func (q *query) isFlanked(j int) bool { return q.keeps(j, -1) && q.keeps(j, 1) }

// isPinned reports whether some landmark on each side of unit j is exactly as far away as it was.
func (q *query) isPinned(j int) bool {
	holds := func(side int) bool {
		return slices.ContainsFunc(q.landmarks, func(l landmark) bool { return l.offset*side > 0 && l.unit-j == l.offset })
	}
	return holds(-1) && holds(1)
}

// keeps reports whether the landmark that stood at an offset stands there from unit j.
func (q *query) keeps(j, offset int) bool {
	return slices.Contains(q.landmarks, landmark{j + offset, offset})
}
