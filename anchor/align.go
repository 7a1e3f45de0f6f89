package anchor

const none = -1

// An alignment says which new unit each old unit became.
//
// It is made in two stages. The first is cheap and settles what is plain; its
// answers are final. The second, in pairing.go, runs only if a question is asked
// about a unit that is left, so no answer depends on which were asked before.
type alignment struct {
	old, now *layout
	to, from []int32
	paired   bool
	doubts   [][]int32 // for an old unit, identical new ones that it could be
	tally    *tally
}

func align(old, now *layout, room *tally) *alignment {
	a := &alignment{old: old, now: now, tally: room, to: make([]int32, len(old.units)), from: make([]int32, len(now.units))}
	for j := range a.from {
		a.from[j] = none
	}
	next := 0
	for i := range old.units {
		a.to[i] = none
		u := &old.units[i]
		if u.repeated {
			next++
			continue
		}
		j, found := next, next < len(now.units) && now.units[next].key == u.key
		if !found {
			j = now.keys.lastWith(u.key)
			found = j != none
		}
		if found && !now.units[j].repeated && (a.sameKeys(i-1, j-1) || a.sameKeys(i+1, j+1) || a.isDistinctive(i)) {
			a.link(i, j)
			next = j + 1
		}
	}
	a.closeGaps()
	return a
}

func (a *alignment) link(i, j int) { a.to[i], a.from[j] = int32(j), int32(i) }

// minDistinctive is how many words a line needs to be followed by itself. Fewer,
// like "return nil", may go from one place and come at another by chance.
const minDistinctive = 3

func (a *alignment) isDistinctive(i int) bool {
	u := &a.old.units[i]
	return u.kind != line || u.end-u.start > maxSpelt || wordCount(a.old.text(i)) >= minDistinctive
}

func (a *alignment) sameKeys(i, j int) bool {
	return i >= 0 && j >= 0 && i < len(a.to) && j < len(a.from) && a.old.units[i].key == a.now.units[j].key
}

// target is to, with the two ends of the revisions linked to each other.
func (a *alignment) target(i int) int {
	switch i {
	case -1:
		return -1
	case len(a.to):
		return len(a.from)
	}
	return int(a.to[i])
}

// gaps yields each longest run [start, end) of old units that have no partner.
func (a *alignment) gaps(yield func(start, end int) bool) {
	for start := 0; start < len(a.to); start++ {
		if a.to[start] != none {
			continue
		}
		end := start
		for end < len(a.to) && a.to[end] == none {
			end++
		}
		if !yield(start, end) {
			return
		}
		start = end
	}
}

// closeGaps links, one to one, the units of gaps that kept their length and in
// which every unit is as it was or barely touched.
func (a *alignment) closeGaps() {
	for start, end := range a.gaps {
		shift := a.target(start-1) + 1 - start
		closed := a.target(end) == end+shift
		for i := start; i < end && closed; i++ {
			closed = a.from[i+shift] == none && (a.sameKeys(i, i+shift) || a.retouched(i, i+shift))
		}
		for i := start; i < end && closed; i++ {
			a.link(i, i+shift)
		}
	}
}

// retouched reports whether a unit became another by one small edit, and what
// they have in common is not something that its neighbours have too.
func (a *alignment) retouched(i, j int) bool {
	x, y := a.old.text(i), a.now.text(j)
	kept := commonEnds(x, y)
	if a.old.has(a.now.units[j].key) || 5*kept < 4*len(x) || 3*kept < 2*len(y) {
		return false
	}
	for _, other := range [...]int{i - 1, i + 1} {
		if other >= 0 && other < len(a.to) && a.old.units[other].key != a.old.units[i].key && 3*commonEnds(a.old.text(other), y) > 2*kept {
			return false
		}
	}
	return true
}

// partner returns the new unit that an old one became, or none.
func (a *alignment) partner(i int) int {
	if a.to[i] == none {
		a.pairTheRest()
	}
	return int(a.to[i])
}

// origin is the inverse of partner.
func (a *alignment) origin(j int) int {
	if a.from[j] == none {
		a.pairTheRest()
	}
	return int(a.from[j])
}

// near returns the place in the new revision that is closest to a lost unit.
func (a *alignment) near(i int) int {
	a.pairTheRest()
	for distance := 1; ; distance++ {
		if before := i - distance; before >= 0 && a.to[before] != none {
			return a.now.placeAfter(int(a.to[before]))
		}
		if after := i + distance; after < len(a.to) && a.to[after] != none {
			// What replaced it, if anything did, stands just before that neighbour.
			j := int(a.to[after])
			for ; distance > 0 && j > 0 && a.from[j-1] == none; distance-- {
				j--
			}
			return int(a.now.units[j].start)
		}
		if distance > i && i+distance >= len(a.to) {
			return a.now.placeAfter(none)
		}
	}
}
