package anchor

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor/internal/diff"
)

// A token is a word or a mark. White space, and the ">" that continues a quote, are none.
type token struct {
	start, end int32
	hash       uint32 // blind to ASCII case and to the style of quotation marks
	word       bool
}

func (t token) size() int { return int(t.end - t.start) }

// scan calls visit with each token of source[start:end].
func scan(source string, start, end int, visit func(token)) {
	lineStart := false
	for start < end {
		class, length := diff.Next(source[start:end])
		text := source[start : start+length]
		switch {
		case class == diff.Space:
			lineStart = lineStart || text != " " && strings.Contains(text, "\n")
		case !lineStart || text != ">":
			lineStart = false
			visit(token{int32(start), int32(start + length), hashOf(text), class == diff.Word})
		}
		start += length
	}
}

func tokenise(source string, start, end int) []token {
	tokens := make([]token, 0, (end-start)/4+1)
	scan(source, start, end, func(t token) { tokens = append(tokens, t) })
	return tokens
}

func (l *layout) tokens(i int) []token {
	return tokenise(l.source, int(l.units[i].start), int(l.units[i].end))
}

func hashOf(text string) uint32 {
	switch text {
	case "‘", "’":
		text = "'"
	case "“", "”":
		text = `"`
	case "_":
		text = "*"
	}
	hash := uint32(2166136261)
	for i := range len(text) {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		hash = (hash ^ uint32(c)) * 16777619
	}
	return hash
}

// features are the words of a text and its pairs of neighbouring words, hashed
// and sorted. The lowest bit is set for a pair.
type features []uint32

// eachFeature calls visit with the features of text, repeats included.
func eachFeature(text string, visit func(uint32)) {
	var previous uint32
	scan(text, 0, len(text), func(t token) {
		if !t.word {
			return
		}
		visit(t.hash &^ 1)
		if previous != 0 {
			visit((bits.RotateLeft32(previous, 13)^t.hash)*2654435761 | 1)
		}
		previous = t.hash
	})
}

func featuresOf(text string) features {
	f := make(features, 0, len(text)/3+1)
	eachFeature(text, func(feature uint32) { f = append(f, feature) })
	slices.Sort(f)
	return slices.Compact(f)
}

// slot spreads a feature over a table whose size is a power of two.
func slot(feature uint32, size int) int { return int((feature^feature>>15)*2246822519>>7) & (size - 1) }

// rarity counts how many units of a revision have each feature. What many
// share, like the address in every line of a changelog, says little about which
// one a text is. Each feature has two counters, shared by chance with others,
// and the lower one is its count.
type rarity struct{ counts []uint8 }

func (r *rarity) slots(feature uint32) [2]int {
	return [2]int{slot(feature, len(r.counts)), slot(bits.Reverse32(feature)*40503+1, len(r.counts))}
}

func (l *layout) countFeatures() *rarity {
	r := &rarity{make([]uint8, 1<<bits.Len(uint(min(len(l.source), 4<<20)+16<<10)))}
	var recent [1024]struct{ feature, unit uint32 } // so that a unit counts once
	for i := range l.units {
		eachFeature(l.text(i), func(feature uint32) {
			seen := &recent[slot(feature, len(recent))]
			if seen.feature == feature && seen.unit == uint32(i) {
				return
			}
			seen.feature, seen.unit = feature, uint32(i)
			count := r.count(feature)
			for _, at := range r.slots(feature) {
				if r.counts[at] == count && count < math.MaxUint8 {
					r.counts[at]++
				}
			}
		})
	}
	return r
}

func (r *rarity) count(feature uint32) uint8 {
	at := r.slots(feature)
	return min(r.counts[at[0]], r.counts[at[1]])
}

// siblingMargin is how much more like a unit than like its neighbours a text must be.
const siblingMargin = 0.15

// sharesOnlyBoilerplate reports whether an old text is no more unit j than one
// row of a table is another. They share nothing that other units lack, and the
// text has either lost a word of its own or is as like one of j's neighbours.
func (l *layout) sharesOnlyBoilerplate(old features, j int) bool {
	r, now := l.rarity(), featuresOf(l.text(j))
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
		if other >= 0 && other < len(l.units) && r.similarity(old, featuresOf(l.text(other)))+siblingMargin > r.similarity(old, now) {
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

// similarity is 1 for texts with the same words in the same order, and 0 for texts that share none.
func (r *rarity) similarity(a, b features) float64 {
	shared, inA, inB := r.overlap(a, b)
	if shared == 0 {
		return 0
	}
	return 2 * shared / (inA + inB)
}

// recognises reports whether unit j is an old text respelt, or the row of the same name.
func (l *layout) recognises(old string, j int) bool {
	return respelt(old, l.text(j)) || l.namesRow(old, j)
}

// maxSpelt is the length in bytes up to which texts are also compared letter by
// letter. In a short one a single mended typo changes most of the features.
const maxSpelt = 48

// respelt reports whether two short texts differ only in a few letters of the words that differ.
func respelt(a, b string) bool {
	if len(a) > maxSpelt || len(b) > maxSpelt {
		return false
	}
	wordsOf := func(text string) (words []string) {
		scan(text, 0, len(text), func(t token) {
			if t.word {
				words = append(words, strings.ToLower(text[t.start:t.end]))
			}
		})
		return words
	}
	lettersOnlyIn := func(words, others []string) (letters []rune) {
		for _, word := range words {
			if !slices.Contains(others, word) {
				letters = append(letters, []rune(word)...)
			}
		}
		return letters
	}
	aWords, bWords := wordsOf(a), wordsOf(b)
	x, y := lettersOnlyIn(aWords, bWords), lettersOnlyIn(bWords, aWords)
	kept := 0
	for _, to := range diff.Match(x, y) {
		if to >= 0 {
			kept++
		}
	}
	return kept > 0 && 8*kept >= 3*(len(x)+len(y))
}

func wordCount(text string) (count int) {
	scan(text, 0, len(text), func(t token) {
		if t.word {
			count += wordWorth(text[t.start:t.end])
		}
	})
	return count / 2
}

// wordWorth is in halves of a word: one letter of an unspaced script is about that.
func wordWorth(word string) int {
	if _, size := utf8.DecodeRuneInString(word); size == len(word) && size > 1 {
		return 1
	}
	return 2
}

// An index finds the units that share rare features with a text.
type index struct {
	heads    []int32 // for each slot, its last posting, from 1
	postings []posting
}

type posting struct {
	feature        uint32
	unit, previous int32
}

// newIndex indexes some units of a layout, or all if include is nil.
func newIndex(l *layout, include func(int) bool) *index {
	size := 0
	for i, u := range l.units {
		if include == nil || include(i) {
			size += int(u.end - u.start)
		}
	}
	x := &index{heads: make([]int32, 1<<bits.Len(uint(size/3+64))), postings: make([]posting, 0, size/3)}
	for i := range l.units {
		if include != nil && !include(i) {
			continue
		}
		eachFeature(l.text(i), func(feature uint32) {
			head := &x.heads[slot(feature, len(x.heads))]
			if *head == 0 || x.postings[*head-1].feature != feature || x.postings[*head-1].unit != int32(i) {
				x.postings = append(x.postings, posting{feature, int32(i), *head})
				*head = int32(len(x.postings))
			}
		})
	}
	return x
}

// maxPostings is how many units may have a feature before a search ignores it.
// It is what keeps searches linear in a document of near-identical lines.
const maxPostings = 40

// search returns up to limit units that share the most with f, best first.
func (x *index) search(f features, limit int) []int {
	scores := map[int32]float32{}
	var found [maxPostings]int32
	for _, feature := range f {
		n, steps := 0, 0
		at := x.heads[slot(feature, len(x.heads))]
		for ; at != 0 && n < maxPostings && steps < 4*maxPostings; at, steps = x.postings[at-1].previous, steps+1 {
			if p := x.postings[at-1]; p.feature == feature {
				found[n] = p.unit
				n++
			}
		}
		if at == 0 {
			for _, unit := range found[:n] {
				scores[unit] += 1 / float32(n)
			}
		}
	}
	type hit struct {
		unit  int
		score float32
	}
	var best []hit
	for unit, score := range scores {
		h := hit{int(unit), score}
		at, _ := slices.BinarySearchFunc(best, h, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.unit, b.unit)) })
		if at < limit {
			best = slices.Insert(best[:min(len(best), limit-1)], at, h)
		}
	}
	units := make([]int, len(best))
	for i, h := range best {
		units[i] = h.unit
	}
	return units
}
