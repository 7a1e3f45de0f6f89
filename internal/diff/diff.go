// Package diff splits text into tokens and lines up two sequences.
package diff

import (
	"slices"
	"sort"
)

// Match returns, for each item of a, the index of its equal in b or -1. Matches
// keep their order. Small inputs get a longest common subsequence; large ones
// are first cut at the items that are unique on both sides, to stay near linear.
func Match[T comparable](a, b []T) []int32 {
	m := newMatcher(a, b)
	m.match(0, len(a), 0, len(b), maxCuts)
	return m.to
}

const (
	// maxCells is the largest table that is filled for an exact answer. More
	// would find a few more matches in long, repetitive text, at quadratic cost.
	maxCells = 1 << 18
	// maxCuts is how many times a part is cut again before it is given up.
	maxCuts = 8
)

type matcher[T comparable] struct {
	a, b []T
	to   []int32
}

func newMatcher[T comparable](a, b []T) *matcher[T] {
	return &matcher[T]{a: a, b: b, to: slices.Repeat([]int32{-1}, len(a))}
}

func (m *matcher[T]) match(a0, a1, b0, b1, cuts int) {
	for ; a0 < a1 && b0 < b1 && m.a[a0] == m.b[b0]; a0, b0 = a0+1, b0+1 {
		m.to[a0] = int32(b0)
	}
	for ; a0 < a1 && b0 < b1 && m.a[a1-1] == m.b[b1-1]; a1, b1 = a1-1, b1-1 {
		m.to[a1-1] = int32(b1 - 1)
	}
	switch {
	case a0 == a1 || b0 == b1:
	case a1-a0 <= maxCells/(b1-b0):
		m.exactly(a0, a1, b0, b1)
	case cuts > 0:
		m.cut(a0, a1, b0, b1, cuts)
	}
}

// cut matches the items that are unique on both sides, and then what lies between them.
func (m *matcher[T]) cut(a0, a1, b0, b1, cuts int) {
	pins := Rising(Unique(m.a[a0:a1], m.b[b0:b1]))
	if len(pins) == 0 {
		cuts = 1
	}
	i, j := a0, b0
	for _, pin := range pins {
		m.match(i, a0+pin.A, j, b0+pin.B, cuts-1)
		m.to[a0+pin.A] = int32(b0 + pin.B)
		i, j = a0+pin.A+1, b0+pin.B+1
	}
	m.match(i, a1, j, b1, cuts-1)
}

// exactly finds a longest common subsequence and, of those, one in the fewest pieces.
func (m *matcher[T]) exactly(a0, a1, b0, b1 int) {
	const perMatch = 1 << 10 // outweighs all bonuses, since the shorter side has at most 512 items
	a, b := m.a[a0:a1], m.b[b0:b1]
	width := len(b) + 1
	best := make([]int32, (len(a)+1)*width)
	taking := func(i, j int) int32 {
		score := best[(i+1)*width+j+1] + perMatch
		if i+1 < len(a) && j+1 < len(b) && a[i+1] == b[j+1] {
			score++
		}
		return score
	}
	for i, x := range slices.Backward(a) {
		row, below := best[i*width:][:width], best[(i+1)*width:][:width]
		for j, y := range slices.Backward(b) {
			row[j] = max(below[j], row[j+1])
			if x == y {
				row[j] = max(row[j], taking(i, j))
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch here := best[i*width+j]; {
		case a[i] == b[j] && here == taking(i, j):
			m.to[a0+i] = int32(b0 + j)
			i, j = i+1, j+1
		case here == best[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
}

// Pair is an index into each of two sequences.
type Pair struct{ A, B int }

// Unique pairs the items that occur once in a and once in b, in the order of a.
func Unique[T comparable](a, b []T) []Pair {
	type seen struct{ inA, inB, at int32 }
	counts := make(map[T]seen, len(b))
	for j, item := range b {
		counts[item] = seen{inB: counts[item].inB + 1, at: int32(j)}
	}
	for _, item := range a {
		if c, ok := counts[item]; ok {
			c.inA++
			counts[item] = c
		}
	}
	var pairs []Pair
	for i, item := range a {
		if c := counts[item]; c.inA == 1 && c.inB == 1 {
			pairs = append(pairs, Pair{i, int(c.at)})
		}
	}
	return pairs
}

// Rising returns the most pairs that are in order in B as they are in A.
func Rising(pairs []Pair) []Pair {
	var tails []int32 // the last pair of the best chain of each length
	previous := make([]int32, len(pairs))
	for i, pair := range pairs {
		n := len(tails)
		if n > 0 && pairs[tails[n-1]].B > pair.B {
			n = sort.Search(n, func(k int) bool { return pairs[tails[k]].B > pair.B })
		}
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, 0)
		}
		tails[n] = int32(i)
	}
	if len(tails) == 0 {
		return nil
	}
	chain := make([]Pair, len(tails))
	at := tails[len(tails)-1]
	for i := range slices.Backward(chain) {
		chain[i], at = pairs[at], previous[at]
	}
	return chain
}
