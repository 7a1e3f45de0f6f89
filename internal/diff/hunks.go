package diff

// A Hunk says that the items [A0, A1) of one sequence became [B0, B1) of the other. One of the two may be empty.
type Hunk struct{ A0, A1, B0, B1 int }

// Hunks returns what a result of [Match] leaves unmatched. n is the length of the second sequence.
func Hunks(to []int32, n int) (hunks []Hunk) {
	a, b := 0, 0
	for i := 0; i <= len(to); i++ {
		j := n
		if i < len(to) {
			j = int(to[i])
		}
		if j < 0 {
			continue
		}
		if i > a || j > b {
			hunks = append(hunks, Hunk{a, i, b, j})
		}
		a, b = i+1, j+1
	}
	return hunks
}

// Compare returns the stretches in which two sequences differ.
func Compare[T comparable](a, b []T) []Hunk { return Hunks(Match(a, b), len(b)) }

// ComparePieces is [Compare] for two texts that are cut into pieces, such as words. Its hunks count bytes.
func ComparePieces(a, b []string) []Hunk {
	hunks := Compare(a, b)
	inA, inB := offsetsIn(a), offsetsIn(b)
	for i, h := range hunks {
		hunks[i] = Hunk{inA[h.A0], inA[h.A1], inB[h.B0], inB[h.B1]}
	}
	return hunks
}

// offsetsIn returns where each piece of a text starts, and where the last ends.
func offsetsIn(pieces []string) []int {
	offsets := make([]int, len(pieces)+1)
	for i, piece := range pieces {
		offsets[i+1] = offsets[i] + len(piece)
	}
	return offsets
}
