package anchor

import (
	"math"
	"math/bits"
	"slices"
)

// rarity counts how many units of a revision have each feature. What many
// share, like the address in every line of a changelog, says little about which
// one a text is. Each feature has two counters, shared by chance with others,
// and the lower one is its count.
type rarity struct{ counts []uint16 }

// slots returns two counters in one cache line.
func (r *rarity) slots(feature uint32) (int, int) {
	first := slot(feature, len(r.counts))
	return first, first ^ int(1+feature*2654435761>>8%31)
}

// maxCounted is the size of source beyond which the table stops growing.
const maxCounted = 4 << 20

// countFeatures makes the rarity of l. If an earlier revision's is at hand it
// recounts only the units that differ, with the same result.
func (l *layout) countFeatures() *rarity {
	defer l.counted.Store(true)
	r := &rarity{make([]uint16, 1<<bits.Len(uint(min(len(l.source), maxCounted)+16<<10)))}
	base := l.earlier.Swap(nil)
	if base != nil && len(base.rarity().counts) == len(r.counts) {
		copy(r.counts, base.rarity().counts)
	} else {
		base = &layout{}
	}
	var recent recentFeatures
	kept, next := make([]bool, len(base.units)), 0
	for i, u := range l.units {
		same := func(j int) bool { return j < len(kept) && !kept[j] && base.text(j) == l.text(i) }
		found := same(next)
		if !found && len(kept) > 0 {
			if last := base.keys.lastWith(u.key); last != none && same(last) {
				next, found = last, true
			}
		}
		if found {
			kept[next] = true
		} else {
			r.add(l.text(i), 1, &recent)
		}
		next++
	}
	for j, isKept := range kept {
		if !isKept {
			r.add(base.text(j), math.MaxUint16, &recent) // counters wrap, so this subtracts one
		}
	}
	return r
}

// recentFeatures remembers those of the current unit, so that it counts once for each.
type recentFeatures struct {
	unit uint32
	seen [1024]struct{ feature, unit uint32 }
}

func (r *rarity) add(text string, amount uint16, recent *recentFeatures) {
	recent.unit++
	eachFeature(text, func(feature uint32) {
		if seen := &recent.seen[slot(feature, len(recent.seen))]; seen.feature != feature || seen.unit != recent.unit {
			seen.feature, seen.unit = feature, recent.unit
			a, b := r.slots(feature)
			r.counts[a] += amount
			r.counts[b] += amount
		}
	})
}

func (r *rarity) count(feature uint32) uint8 {
	a, b := r.slots(feature)
	return uint8(min(r.counts[a], r.counts[b], math.MaxUint8))
}

// siblingMargin is how much more like a unit than like its neighbours a text must be.
const siblingMargin = 0.15

// sharesOnlyBoilerplate reports whether an old text is no more unit j than one
// row of a table is another. They share nothing that other units lack, and the
// text has either lost a word of its own or is as like one of j's neighbours.
func (l *layout) sharesOnlyBoilerplate(old features, j int) bool {
	r, now := l.rarity(), l.features(j)
	lostOwnWord := false
	for _, feature := range old {
		_, shared := slices.BinarySearch(now, feature)
		count := r.count(feature)
		if shared && count == 1 {
			return false
		}
		lostOwnWord = lostOwnWord || count == 0 && feature&1 == 0
	}
	for _, other := range [...]int{j - 1, j + 1} {
		if other < 0 || other >= len(l.units) || slices.Equal(old, l.features(other)) {
			continue
		}
		if r.similarity(old, l.features(other))+siblingMargin > r.similarity(old, now) {
			return true
		}
	}
	return lostOwnWord
}

// isRare reports whether a passage stands in no more than one unit.
func (r *rarity) isRare(passage features) bool {
	rare := 0
	for _, feature := range passage {
		if r.count(feature) == 1 {
			rare++
		}
	}
	return rare >= 2
}

var weights = func() (w [256]float64) {
	for count := range w {
		w[count] = 1 / (1 + commonDiscount*math.Log2(float64(max(count, 1))))
	}
	return w
}()

const (
	// commonDiscount is how fast a feature loses weight each time its count doubles.
	// More would set boilerplate aside sooner, and make any new word count for too much.
	commonDiscount = 0.3
	// pairWeight is what a pair counts beside a word. More would punish small edits
	// harder; less would take texts on one subject for one text.
	pairWeight = 0.5
)

func (r *rarity) weight(feature uint32) float64 {
	if feature&1 == 1 {
		return pairWeight * weights[r.count(feature)]
	}
	return weights[r.count(feature)]
}

// overlap returns the weight of the features that a and b share, and that of each.
func (r *rarity) overlap(a, b features) (shared, inA, inB float64) {
	for _, feature := range b {
		inB += r.weight(feature)
	}
	for _, feature := range a {
		weight := r.weight(feature)
		inA += weight
		for len(b) > 0 && b[0] < feature {
			b = b[1:]
		}
		if len(b) > 0 && b[0] == feature {
			shared += weight
		}
	}
	return shared, inA, inB
}

// areStrangers is a quick test for texts that share too little for any weighting to matter.
func areStrangers(a, b features) bool { return 5*countShared(a, b) <= min(len(a), len(b)) }

// countShared counts the items that two sorted lists have in common.
func countShared(a, b []uint32) (shared int) {
	for len(a) > 0 && len(b) > 0 {
		x, y := a[0], b[0]
		if x == y {
			shared++
		}
		if x <= y {
			a = a[1:]
		}
		if y <= x {
			b = b[1:]
		}
	}
	return shared
}

// similarity is 1 for texts with the same words in the same order, and 0 for texts that share next to none.
func (r *rarity) similarity(a, b features) float64 {
	if areStrangers(a, b) {
		return 0
	}
	shared, inA, inB := r.overlap(a, b)
	return 2 * shared / (inA + inB)
}
