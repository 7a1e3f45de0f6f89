package anchor

import (
	"math/bits"
	"slices"
)

// An index finds the units that share rare features with a text.
type index struct {
	units    int
	heads    []int32 // for each slot, its last posting, from 1
	postings []posting
}

type posting struct {
	feature        uint32
	unit, previous int32
}

func newIndex(l *layout, size int) *index {
	return &index{len(l.units), make([]int32, 1<<bits.Len(uint(size+64))), make([]posting, 0, size)}
}

func (x *index) add(feature uint32, unit int) {
	head := &x.heads[slot(feature, len(x.heads))]
	if *head == 0 || x.postings[*head-1].feature != feature || x.postings[*head-1].unit != int32(unit) {
		x.postings = append(x.postings, posting{feature, int32(unit), *head})
		*head = int32(len(x.postings))
	}
}

func (l *layout) indexAll() *index {
	x := newIndex(l, len(l.source)/3)
	for i := range l.units {
		eachFeature(l.text(i), func(feature uint32) { x.add(feature, i) })
	}
	return x
}

// indexSome indexes the units that pass a test, but only the first few of identical ones.
func (l *layout) indexSome(include func(int) bool) *index {
	var units []int
	size := 0
	for i := range l.units {
		if l.units[i].ordinal < maxTwins && include(i) {
			units, size = append(units, i), size+len(l.features(i))
		}
	}
	x := newIndex(l, size)
	for _, i := range units {
		for _, feature := range l.features(i) {
			x.add(feature, i)
		}
	}
	return x
}

// some returns up to limit units that have a feature.
func (x *index) some(feature uint32, limit int) (units []int) {
	at := x.heads[slot(feature, len(x.heads))]
	for steps := 0; at != 0 && len(units) < limit && steps < 2*maxPostings; at, steps = x.postings[at-1].previous, steps+1 {
		if p := x.postings[at-1]; p.feature == feature {
			units = append(units, int(p.unit))
		}
	}
	return units
}

// maxPostings is how many units may have a feature before a search ignores it.
// It is what keeps searches linear in a document of near-identical lines.
const maxPostings = 40

// A tally is room for searches to add up scores in. It is not safe for concurrent use.
type tally struct {
	scores []float32
	scored []int32
}

// search returns up to limit units that share the most with f, best first.
func (t *tally) search(x *index, f features, limit int) []int {
	if len(t.scores) < x.units {
		t.scores = make([]float32, x.units)
	}
	var found [maxPostings]int32
	for _, feature := range f {
		n, at := 0, x.heads[slot(feature, len(x.heads))]
		for steps := 0; at != 0 && n < maxPostings && steps < 2*maxPostings; at, steps = x.postings[at-1].previous, steps+1 {
			if p := x.postings[at-1]; p.feature == feature {
				found[n] = p.unit
				n++
			}
		}
		for i := 0; i < n && at == 0; i++ {
			if t.scores[found[i]] == 0 {
				t.scored = append(t.scored, found[i])
			}
			t.scores[found[i]] += 1 / float32(n)
		}
	}
	best := make([]int, 0, limit+1)
	for _, unit := range t.scored {
		at := len(best)
		for at > 0 && t.scores[best[at-1]] < t.scores[unit] {
			at--
		}
		if at < limit {
			best = slices.Insert(best, at, int(unit))[:min(len(best)+1, limit)]
		}
	}
	for _, unit := range t.scored {
		t.scores[unit] = 0
	}
	t.scored = t.scored[:0]
	return best
}
