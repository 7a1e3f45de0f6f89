package anchor

import "slices"

// The similarity that two units need to count as one unit, edited. It depends on
// how many of their two sides have the same nearest linked neighbour. Lower
// values follow heavier rewrites, and sooner take new text for the old.
var minSimilarity = [3]float64{0.65, 0.45, 0.4}

const (
	// What a pair's score gains for each side on which the nearest linked
	// neighbours agree, and again if those are right beside them.
	sideBonus     = 0.12
	adjacentBonus = 0.06
	// minLead is how far a pair must score above all rivals for either unit.
	minLead = 0.05
)

const (
	// minMovedWords is how many words a unit needs to be found both moved and edited.
	minMovedWords = 5
	// pairingRounds bounds how often new links may give their neighbours more support.
	pairingRounds = 6
	// searchLimit is how many look-alikes of a unit are scored.
	searchLimit = 6
	// recognisedSimilarity is the least that a unit counts as if it is recognised.
	recognisedSimilarity = 0.5
)

// A pairing is the second stage of an alignment: it links the units that are
// left to their best match, if that match has no better one itself.
type pairing struct {
	*alignment
	free         *index // the new units that the first stage left
	scratch      []int32
	alike        map[int][]int
	similarities map[[2]int]float64
	// The nearest linked unit on each side of each unit, as of this round.
	oldBefore, oldAfter, newBefore, newAfter []int32
}

func (a *alignment) pairTheRest() {
	if a.paired {
		return
	}
	a.paired = true
	a.doubts = make([][]int32, len(a.to))
	p := pairing{
		alignment: a, free: a.now.indexSome(func(j int) bool { return a.from[j] == none }),
		alike: map[int][]int{}, similarities: map[[2]int]float64{},
	}
	for range pairingRounds {
		edited, extended, twins := p.linkBest(), p.extend(), p.linkTwins()
		if !edited && !extended && !twins {
			break
		}
	}
}

func (p *pairing) findNeighbours() {
	nearest := func(links []int32, before, after []int32) ([]int32, []int32) {
		if before == nil {
			before, after = make([]int32, len(links)), make([]int32, len(links))
		}
		last := int32(-1)
		for i, link := range links {
			if before[i] = last; link != none {
				last = int32(i)
			}
		}
		last = int32(len(links))
		for i, link := range slices.Backward(links) {
			if after[i] = last; link != none {
				last = int32(i)
			}
		}
		return before, after
	}
	p.oldBefore, p.oldAfter = nearest(p.to, p.oldBefore, p.oldAfter)
	p.newBefore, p.newAfter = nearest(p.from, p.newBefore, p.newAfter)
}

func (p *pairing) similarity(i, j int) float64 {
	if p.sameKeys(i, j) {
		return 1
	}
	s, ok := p.similarities[[2]int{i, j}]
	if !ok {
		s = p.now.rarity().similarity(p.old.features(i), p.now.features(j))
		p.similarities[[2]int{i, j}] = s
	}
	return s
}

// support counts the sides on which two units have the same nearest linked
// neighbour, and those on which it is right beside both.
func (p *pairing) support(i, j int) (sides, adjacent int) {
	for _, side := range [...][3]int{{int(p.oldBefore[i]), int(p.newBefore[j]), -1}, {int(p.oldAfter[i]), int(p.newAfter[j]), 1}} {
		if p.target(side[0]) == side[1] {
			sides++
			if side[0] == i+side[2] && side[1] == j+side[2] {
				adjacent++
			}
		}
	}
	return sides, adjacent
}

// candidates returns the free new units that an old one may have become.
func (p *pairing) candidates(i int) []int {
	alike, ok := p.alike[i]
	if !ok {
		alike = p.tally.search(p.free, p.old.features(i), searchLimit)
		p.alike[i] = alike
	}
	before, after := int(p.oldBefore[i]), int(p.oldAfter[i])
	all := append(slices.Clone(alike), p.target(before)+1, p.target(before)+i-before, p.target(after)-1, p.target(after)+i-after)
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(j int) bool { return j < 0 || j >= len(p.from) || p.from[j] != none })
}

// A contest keeps the two best scores that a unit has had.
type contest struct {
	with       int
	best, next float64
	goodEnough bool
}

func (c contest) enter(with int, score float64, goodEnough bool) contest {
	if score > c.best {
		return contest{with, score, c.best, goodEnough}
	}
	c.next = max(c.next, score)
	return c
}

func (c contest) isClear() bool { return c.goodEnough && c.best-c.next >= minLead }

func (p *pairing) linkBest() (linked bool) {
	p.findNeighbours()
	forOld, forNew := map[int]contest{}, map[int]contest{}
	for i, to := range p.to {
		// One of very many identical units can be known only next to a linked one.
		if to != none || p.old.units[i].crowded && int(p.oldBefore[i]) != i-1 && int(p.oldAfter[i]) != i+1 {
			continue
		}
		for _, j := range p.candidates(i) {
			if score, goodEnough := p.score(i, j); score > 0 {
				forOld[i], forNew[j] = forOld[i].enter(j, score, goodEnough), forNew[j].enter(i, score, goodEnough)
			}
		}
	}
	for i, c := range forOld {
		// Identical units are for extend and linkTwins: here they only keep others away.
		if other := forNew[c.with]; c.isClear() && other.isClear() && other.with == i && !p.sameKeys(i, c.with) {
			p.link(i, c.with)
			linked = true
		}
	}
	return linked
}

func (p *pairing) score(i, j int) (score float64, goodEnough bool) {
	s := p.similarity(i, j)
	sides, adjacent := p.support(i, j)
	x, y := &p.old.units[i], &p.now.units[j]
	if sides == 0 && x.key == y.key {
		return 0, false
	}
	// What stands in the same place may show that it is the same in ways that features miss.
	recognised := adjacent > 0 && x.key != y.key && x.kind == y.kind && p.now.recognises(p.old.text(i), j)
	if recognised {
		s = max(s, recognisedSimilarity)
	}
	if (adjacent > 0 || sides == 2) && x.key != y.key {
		if shape := p.now.shapeLikeness(p.old.text(i), j); shape > 0 {
			s, recognised = max(s, shape), true
		}
	}
	if s < minSimilarity[2] {
		return 0, false
	}
	hollow := !recognised && x.key != y.key && p.now.sharesOnlyBoilerplate(p.old.features(i), j)
	goodEnough = !hollow && s >= minSimilarity[sides] && (sides > 0 || !x.repeated && wordCount(p.old.text(i)) >= minMovedWords)
	return s + sideBonus*float64(sides) + adjacentBonus*float64(adjacent), goodEnough
}
