package anchor

import (
	"sort"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A trace follows the tokens of one old unit into the new revision.
type trace struct {
	source string // holds the old tokens
	tokens []token
	now    *layout

	unit   int     // the new unit that the old one became, or none
	others []token // the tokens of that unit
	to     []int32 // for each old token, its index in others, or none
	strays []stray // for each old token, where else it went; nil if none did

	searched bool // for strays
	intact   bool // it is of one sentence, which is the only one with its words and has them all still
}

// A stray is a token that left its unit's order: by a split, a merge or a moved sentence.
type stray struct {
	token
	unit int
}

func newTrace(source string, tokens []token, now *layout, unit int) *trace {
	t := &trace{source: source, tokens: tokens, now: now, unit: unit}
	if unit != none {
		t.others = now.tokens(unit)
	}
	t.to = matchTokens(tokens, t.others)
	return t
}

// matchTokens lines tokens up, and then lets go of small matches in the midst of
// larger changes: a "the" that both a sentence and its replacement have.
func matchTokens(a, b []token) []int32 {
	hashes := func(tokens []token) []uint32 {
		all := make([]uint32, len(tokens))
		for i, t := range tokens {
			all[i] = t.hash
		}
		return all
	}
	to := diff.Match(hashes(a), hashes(b))
	type block struct{ old, now, length int }
	blocks := []block{{}}
	for i, j := range to {
		if last := &blocks[len(blocks)-1]; j != none && last.old+last.length == i && last.now+last.length == int(j) {
			last.length++
		} else if j != none {
			blocks = append(blocks, block{i, int(j), 1})
		}
	}
	blocks = append(blocks, block{len(a), len(b), 0})
	skipped := func(x, y block) int { return max(y.old-x.old, y.now-x.now) - x.length }
	for k := 1; k < len(blocks)-1; k++ {
		if x := blocks[k]; x.length <= maxChanceMatch && min(skipped(blocks[k-1], x), skipped(x, blocks[k+1])) >= chanceDistance*x.length {
			for i := range x.length {
				to[x.old+i] = none
			}
		}
	}
	return to
}

const (
	// A match of up to maxChanceMatch tokens is put down to chance if the changes on
	// both sides of it are chanceDistance times as long.
	maxChanceMatch = 2
	chanceDistance = 4
	// minStrayWords is how many words a stretch must keep to be found in a
	// neighbour of its unit, and minFarStrayWords anywhere else.
	minStrayWords    = 4
	minFarStrayWords = 10
	// maxHosts is how many units are searched for it.
	maxHosts = 3
)

// findStrays looks for each stretch of lost tokens in the units that hosts offers
// for it. explained says that a unit had that text already.
func (t *trace) findStrays(hosts func(features) []int, isNear func(unit int) bool, explained func(unit int, passage features) bool) {
	for start := 0; start < len(t.tokens); start++ {
		end := start
		for end < len(t.tokens) && t.to[end] == none {
			end++
		}
		if end-start >= minStrayWords {
			for _, unit := range hosts(featuresOf(t.text(start, end))) {
				t.lookIn(unit, start, end, isNear(unit), explained)
			}
		}
		start = end
	}
}

func (t *trace) text(start, end int) string {
	return t.source[t.tokens[start].start:t.tokens[end-1].end]
}

// lookIn records as strays those of the lost tokens [start, end) that stand in a unit as a rare passage.
func (t *trace) lookIn(unit, start, end int, near bool, explained func(int, features) bool) {
	others := t.now.tokens(unit)
	if unit == t.unit {
		for _, j := range t.to {
			if j != none {
				others[j].hash = 0
			}
		}
	}
	to := matchTokens(t.tokens[start:end], others)
	// A passage is a row of matches with no more than small changes between them.
	const maxSkip = 3
	for first := 0; first < len(to); first++ {
		if to[first] == none {
			continue
		}
		last, kept := first, 0
		for i := first; i < len(to) && i-last <= maxSkip; i++ {
			if to[i] != none && to[i]-to[last] <= maxSkip {
				last = i
				if token := t.tokens[start+i]; token.word {
					kept += wordWorth(t.source[token.start:token.end])
				}
			}
		}
		var passage features
		if kept >= 2*minFarStrayWords || near && kept >= 2*minStrayWords {
			passage = featuresOf(t.text(start+first, start+last+1))
		}
		if passage != nil && t.now.rarity().isRare(passage) && !explained(unit, passage) {
			if t.strays == nil {
				t.strays = make([]stray, len(t.tokens))
			}
			for i := first; i <= last; i++ {
				if to[i] != none && t.strays[start+i].end == 0 {
					t.strays[start+i] = stray{others[to[i]], unit}
				}
			}
		}
		first = last
	}
}

// A piece is a part of an old range, as it stands in one new unit.
type piece struct {
	document.Range
	unit int
	kept int // the weight of the old tokens that are in it
}

// weight makes a word count by its length, and a mark for little.
func weight(t token) int {
	if t.word {
		return 2 * min(t.size(), 8)
	}
	return 1
}

// span returns the tokens [first, end) that r touches.
func (t *trace) span(r document.Range) (first, end int) {
	first = sort.Search(len(t.tokens), func(i int) bool { return int(t.tokens[i].end) > r.Start })
	end = sort.Search(len(t.tokens), func(i int) bool { return int(t.tokens[i].start) >= r.End })
	return first, max(first, end)
}

// pieces returns what is left of r, and the weight of all its tokens.
func (t *trace) pieces(r document.Range) (pieces []piece, total int) {
	first, end := t.span(r)
	for i := first; i < end; i++ {
		old := t.tokens[i]
		total += weight(old)
		var now stray
		if t.to[i] != none {
			now = stray{t.others[t.to[i]], t.unit}
		} else if t.strays != nil {
			now = t.strays[i]
		}
		if now.end == 0 {
			continue
		}
		at := document.Range{Start: int(now.start), End: int(now.end)}
		if now.size() == old.size() { // r may start or end inside a word
			at.Start += max(r.Start-int(old.start), 0)
			at.End -= max(int(old.end)-r.End, 0)
		}
		if n := len(pieces); n > 0 && pieces[n-1].unit == now.unit && pieces[n-1].End <= at.Start && (t.to[i] != none) == t.inOrder(i, first) {
			pieces[n-1].End = at.End
			pieces[n-1].kept += weight(old)
		} else {
			pieces = append(pieces, piece{at, now.unit, weight(old)})
		}
	}
	return pieces, total
}

// inOrder reports whether the last token before i that survives did so in its unit's order.
func (t *trace) inOrder(i, first int) bool {
	for i--; i >= first; i-- {
		if t.to[i] != none || t.hasStray(i) {
			return t.to[i] != none
		}
	}
	return false
}

// A hunk is old tokens that were lost, and the new ones that stand in their place.
type hunk struct{ oldStart, oldEnd, newStart, newEnd int }

// hunkAt returns the hunk around the edge before old token i. It may be empty.
func (t *trace) hunkAt(i int) hunk {
	h := hunk{oldStart: i, oldEnd: i, newEnd: len(t.others)}
	for h.oldStart > 0 && t.to[h.oldStart-1] == none {
		h.oldStart--
	}
	for h.oldEnd < len(t.to) && t.to[h.oldEnd] == none {
		h.oldEnd++
	}
	if h.oldStart > 0 {
		h.newStart = int(t.to[h.oldStart-1]) + 1
	}
	if h.oldEnd < len(t.to) {
		h.newEnd = int(t.to[h.oldEnd])
	}
	return h
}

// share returns the new tokens that stand for old tokens [first, end) of the
// hunk: all if those are all of it, the same ones if it kept its length, else none.
func (h hunk) share(first, end int) (newStart, newEnd int) {
	first, end = max(first, h.oldStart), min(end, h.oldEnd)
	olds, news := h.oldEnd-h.oldStart, h.newEnd-h.newStart
	switch {
	case first >= end:
	case end-first == olds && news <= 2*olds+maxGrowth:
		return h.newStart, h.newEnd
	case olds == news && olds <= maxGrowth:
		return h.newStart + first - h.oldStart, h.newStart + end - h.oldStart
	}
	return 0, 0
}

// maxGrowth is by how many tokens, beyond doubling, a replacement may outgrow what it replaces.
const maxGrowth = 4

// withReplacements widens at, which is what is left of r in the unit, over the
// new words that replace lost ones at its ends. at may be nothing.
func (t *trace) withReplacements(r document.Range, at document.Range, found bool) (document.Range, bool) {
	first, end := t.span(r)
	if t.unit == none || first == end {
		return at, found
	}
	for _, i := range [...]int{first, end - 1} {
		if t.to[i] != none || t.hasStray(i) {
			continue
		}
		from, to := t.hunkAt(i).share(first, end)
		if from == to || !found && hasWord(t.tokens[first:end]) && !hasWord(t.others[from:to]) {
			continue
		}
		added := document.Range{Start: int(t.others[from].start), End: int(t.others[to-1].end)}
		if !found {
			at, found = added, true
		}
		at = hull(at, added)
	}
	return at, found
}

// lost says where in the unit a range stood.
func (t *trace) lost(r document.Range) outcome {
	first, _ := t.span(r)
	return outcome{inUnit: true, near: int(t.others[min(t.hunkAt(first).newStart, len(t.others)-1)].start)}
}

// point follows a range that holds no token, by the tokens on its two sides.
func (t *trace) point(r document.Range) outcome {
	next, _ := t.span(r)
	if r.Start == r.End && next < len(t.tokens) && int(t.tokens[next].start) < r.Start { // inside a word
		if old := t.tokens[next]; t.to[next] != none && t.others[t.to[next]].size() == old.size() {
			at := r.Start + int(t.others[t.to[next]].start-old.start)
			return placed(document.Range{Start: at, End: at})
		}
		return t.lost(r)
	}
	h := t.hunkAt(next)
	hasBefore, hasAfter := h.oldStart == next && next > 0, h.oldEnd == next && next < len(t.tokens)
	// The room is the white space beside the token that it holds on to.
	var room document.Range
	var at int
	switch {
	case hasAfter && (!hasBefore || int(t.tokens[next].start) == r.End && int(t.tokens[next-1].end) < r.Start):
		room.End = int(t.others[h.newEnd].start)
		room.Start = room.End - blanksBefore(t.now.source, room.End)
		at = max(room.Start, room.End-(int(t.tokens[next].start)-r.Start))
	case hasBefore:
		room.Start = int(t.others[h.newStart-1].end)
		room.End = skipBlanks(t.now.source, room.Start)
		at = min(room.End, room.Start+r.Start-int(t.tokens[next-1].end))
	default:
		return t.lost(r)
	}
	o := placed(document.Range{Start: at, End: min(room.End, at+r.End-r.Start)})
	o.edited = h.oldStart < h.oldEnd || h.newStart < h.newEnd
	return o
}
