package anchor

// Identical units can be told apart only by what stands around them.

// extend links repeated units to the identical ones that stand beside their
// linked neighbours. Where the neighbours on the two sides disagree, as when one
// of two equal lines was deleted, only a heading can decide.
func (p *pairing) extend() (linked bool) {
	// claims[side][i] is the new unit that the neighbour on that side says i is; holders is the inverse.
	claims, holders := p.cleared()
	claim := func(side, i, j int) bool {
		ok := p.sameKeys(i, j) && p.from[j] == none
		if ok {
			claims[side][i], holders[side][j] = int32(j), int32(i)
		}
		return ok
	}
	for start, end := range p.gaps {
		for i, j := start, p.target(start-1)+1; i < end && claim(ahead, i, j); {
			i, j = i+1, j+1
		}
		for i, j := end-1, p.target(end)-1; i >= start && claim(behind, i, j); {
			i, j = i-1, j-1
		}
	}
	for i := range p.to {
		p.doubts[i] = p.doubts[i][:0:0]
		for side := range claims {
			j := claims[side][i]
			if j == none || p.to[i] != none {
				continue
			}
			own, against, lost := p.strength(side, i, int(j)), -1, false
			if other := claims[1-side][i]; other != none && other != j {
				against = p.strength(1-side, i, int(other))
			}
			if rival := holders[1-side][j]; rival != none && int(rival) != i {
				strength := p.strength(1-side, int(rival), int(j))
				against, lost = max(against, strength), strength > own
			}
			if own > against && p.from[j] == none {
				p.link(i, int(j))
				linked = true
			} else if !lost {
				p.doubt(i, j)
			}
		}
	}
	return linked
}

// The two sides from which a unit is seen.
const (
	ahead  = iota // from the linked unit before it
	behind        // from the one after it
)

// cleared returns two tables for each revision, filled with none.
func (p *pairing) cleared() (old, now [2][]int32) {
	if p.scratch == nil {
		p.scratch = make([]int32, 2*(len(p.to)+len(p.from)))
	}
	for i := range p.scratch {
		p.scratch[i] = none
	}
	olds, news := p.scratch[:2*len(p.to)], p.scratch[2*len(p.to):]
	return [2][]int32{olds[:len(p.to)], olds[len(p.to):]}, [2][]int32{news[:len(p.from)], news[len(p.from):]}
}

func (p *pairing) doubt(i int, j int32) {
	if n := len(p.doubts[i]); n == 0 || p.doubts[i][n-1] != j {
		p.doubts[i] = append(p.doubts[i], j)
	}
}

// strength says how far the neighbour on one side can be believed that old unit i is new unit j: 1 or 0.
func (p *pairing) strength(side, i, j int) int {
	u, section := &p.old.units[i], p.now.units[j].section
	switch {
	case u.kind == heading:
		return side // a heading belongs to what follows it
	case u.section == none && section == none || u.section != none && section != none && p.to[u.section] == section:
		return 1
	}
	return 0
}

// A twinSet is the free units with one key and one nearest linked neighbour.
type twinSet struct{ olds, news []int32 }

func (p *pairing) twinSets(oldNeighbours, newNeighbours []int32) []*twinSet {
	type place struct {
		key       uint64
		neighbour int
	}
	var all []*twinSet
	var last *twinSet
	var lastPlace place
	byPlace := map[place]*twinSet{}
	for i, to := range p.to {
		if to != none {
			continue
		}
		if at := (place{p.old.units[i].key, p.target(int(oldNeighbours[i]))}); last == nil || at != lastPlace {
			if last, lastPlace = byPlace[at], at; last == nil {
				last = &twinSet{}
				all, byPlace[at] = append(all, last), last
			}
		}
		last.olds = append(last.olds, int32(i))
	}
	for j, from := range p.from {
		if from != none {
			continue
		}
		if at := (place{p.now.units[j].key, int(newNeighbours[j])}); at != lastPlace {
			last, lastPlace = byPlace[at], at
		}
		if last != nil {
			last.news = append(last.news, int32(j))
		}
	}
	return all
}

// linkTwins links identical units in order, where a gap has as many as it had.
// A gap is known by the linked unit on either side of it.
func (p *pairing) linkTwins() (linked bool) {
	p.findNeighbours()
	claims, holders := p.cleared()
	for side, twinSets := range [...][]*twinSet{p.twinSets(p.oldBefore, p.newBefore), p.twinSets(p.oldAfter, p.newAfter)} {
		for _, b := range twinSets {
			for k, i := range b.olds {
				if len(b.news) == len(b.olds) {
					claims[side][i], holders[side][b.news[k]] = b.news[k], i
				} else if len(p.doubts[i]) == 0 {
					nearest := max(min(k-maxCandidates/2, len(b.news)-maxCandidates), 0)
					p.doubts[i] = b.news[nearest:len(b.news):len(b.news)]
				}
			}
		}
	}
	for i := range p.to {
		x, y := claims[ahead][i], claims[behind][i]
		j := max(x, y)
		if j == none || len(p.doubts[i]) > 0 {
			continue
		}
		agreed := func(holder int32) bool { return holder == none || int(holder) == i }
		if (x == y || min(x, y) == none) && agreed(holders[ahead][j]) && agreed(holders[behind][j]) {
			p.link(i, int(j))
			linked = true
			continue
		}
		if min(x, y) != none {
			p.doubt(i, min(x, y))
		}
		p.doubt(i, j)
	}
	return linked
}
