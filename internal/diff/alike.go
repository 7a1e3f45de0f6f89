package diff

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// A Bag counts the parts of a text, such as its words or its lines, by their size. The zero Bag is empty.
type Bag struct {
	parts map[uint64]int
	size  int
}

var seed = maphash.MakeSeed()

// Add puts a part in the bag.
func (b *Bag) Add(part string) {
	if b.parts == nil {
		b.parts = map[uint64]int{}
	}
	b.parts[maphash.String(seed, part)] += len(part)
	b.size += len(part)
}

// Likeness returns the share of two texts that is in both, from 0 to 1. Empty texts are like nothing.
func (b *Bag) Likeness(other *Bag) float64 {
	if len(other.parts) < len(b.parts) {
		b, other = other, b
	}
	shared := 0
	for part, size := range b.parts {
		shared += min(size, other.parts[part])
	}
	return float64(2*shared) / float64(max(b.size+other.size, 1))
}

const (
	// maxHolders is how many bags may hold a part that is still a clue. Higher finds more pairs among texts that are all
	// alike, at a cost that grows with its square.
	maxHolders = 8
	// maxRivals is how many of a bag's likeliest partners are compared with it in full.
	maxRivals = 4
)

// Alike pairs bags that are at least so alike, the likest first, in any order and in time that is near linear.
func Alike(a, b []*Bag, least float64) []Pair {
	holders := map[uint64][]int{}
	for j, bag := range b {
		for part := range bag.parts {
			if len(holders[part]) <= maxHolders {
				holders[part] = append(holders[part], j)
			}
		}
	}
	type candidate struct {
		Pair
		likeness float64
	}
	var candidates []candidate
	for i, bag := range a {
		clues := map[int]int{}
		var rivals []int
		for part, size := range bag.parts {
			if held := holders[part]; len(held) <= maxHolders {
				for _, j := range held {
					if clues[j] == 0 {
						rivals = append(rivals, j)
					}
					clues[j] += size
				}
			}
		}
		slices.SortFunc(rivals, func(x, y int) int { return cmp.Or(clues[y]-clues[x], x-y) })
		for _, j := range rivals[:min(len(rivals), maxRivals)] {
			if likeness := bag.Likeness(b[j]); likeness >= least {
				candidates = append(candidates, candidate{Pair{i, j}, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.likeness, x.likeness) })
	var pairs []Pair
	takenA, takenB := make([]bool, len(a)), make([]bool, len(b))
	for _, c := range candidates {
		if !takenA[c.A] && !takenB[c.B] {
			takenA[c.A], takenB[c.B], pairs = true, true, append(pairs, c.Pair)
		}
	}
	slices.SortFunc(pairs, func(x, y Pair) int { return x.A - y.A })
	return pairs
}
