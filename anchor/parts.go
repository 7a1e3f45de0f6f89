package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A diff keeps the order of words, so when two like sentences trade places it
// sees one word replaced in each. Comparing them as wholes shows the swap.

// A scope is a way to cut a unit into parts.
type scope int

const (
	wholeUnit scope = iota
	bySentence
	byLine
	byClause
)

// cut returns the offsets in text at which a part ends and another may begin.
func (s scope) cut(text string) (ends []int) {
	marks := [...]string{bySentence: ".!?;。！？；", byLine: "\n", byClause: ".!?;。！？；,，、"}[s]
	for at := len(text) - len(unnumbered(text)); s != wholeUnit; {
		i := strings.IndexAny(text[at:], marks)
		if i < 0 {
			break
		}
		mark := firstRunes(text[at+i:], 1)
		rest := strings.TrimLeft(text[at+i+len(mark):], `*_"')”’`)
		if at = len(text) - len(rest); s == byLine || len(mark) > 1 || rest == "" || skipBlanks(rest, 0) > 0 {
			ends = append(ends, at)
		}
	}
	return ends
}

// parts returns the ranges of text's parts.
func (s scope) parts(text string) (parts []document.Range) {
	start := 0
	for _, end := range append(s.cut(text), len(text)) {
		if strings.ContainsFunc(text[start:end], diff.IsWordRune) {
			parts = append(parts, document.Range{Start: start, End: end})
		}
		start = end
	}
	return parts
}

// A part is some of a unit's tokens: [first, end).
type part struct {
	first, end int
	words      []uint32 // sorted
}

func (s scope) tokenParts(source string, tokens []token) (parts []part) {
	start, first, room := int(tokens[0].start), 0, make([]uint32, 0, len(tokens))
	for _, end := range append(s.cut(source[start:tokens[len(tokens)-1].end]), len(source)) {
		p := part{first: first, end: first, words: room[len(room):]}
		for ; p.end < len(tokens) && int(tokens[p.end].start) < start+end; p.end++ {
			if tokens[p.end].word {
				p.words = append(p.words, tokens[p.end].hash)
			}
		}
		if first = p.end; len(p.words) > 0 {
			slices.Sort(p.words)
			parts, room = append(parts, p), p.words
		}
	}
	return parts
}

// likeness is the share of their words that two parts have in common.
func (p part) likeness(other part) float64 {
	return 2 * float64(countShared(p.words, other.words)) / float64(len(p.words)+len(other.words))
}

// closest returns the one of parts that is most like p, or none if there is a tie.
func (p part) closest(parts []part) (best int, likeness float64) {
	best = none
	for i, other := range parts {
		if l := p.likeness(other); l > likeness {
			best, likeness = i, l
		} else if l == likeness {
			best = none
		}
	}
	return best, likeness
}

// minPartLikeness is how alike a sentence must stay to be followed against the order of its unit.
const minPartLikeness = 0.7

// narrowed returns a trace of only the sentence, line or clause that holds r, if that has its
// old words or went somewhere else in the unit than the diff says. Otherwise it returns t.
// taken says that the sentence is gone, and the diff gave r to another that was always there.
func (t *trace) narrowed(r document.Range) (narrow *trace, taken bool) {
	unchanged := len(t.tokens) == len(t.others) && !slices.Contains(t.to, none)
	if unchanged || max(len(t.tokens), len(t.others)) > maxProse { // Comparing all parts of a huge line would take quadratic time.
		return t, false
	}
	for _, s := range [...]scope{bySentence, byLine, byClause} {
		first, end := t.span(r)
		if first == end || len(t.others) == 0 || t.intact {
			break
		}
		olds, news := s.tokenParts(t.source, t.tokens), s.tokenParts(t.now.source, t.others)
		i := slices.IndexFunc(olds, func(p part) bool { return p.first <= first && end <= p.end })
		if i < 0 || len(olds)+len(news) <= 2 {
			continue
		}
		holdsRange := func(p part) bool { return t.kept(first, end, p) > 0 }
		isOther := func(p part) bool {
			return !p.equals(olds[i]) && slices.ContainsFunc(olds, p.equals)
		}
		landed := slices.IndexFunc(news, holdsRange)
		misplaced := landed != none && isOther(news[landed])
		news = slices.DeleteFunc(news, isOther)
		j, likeness := olds[i].closest(news)
		// Small edits cut lines and clauses afresh, so only one with the same words is followed.
		if j != none && (likeness == 1 || s == bySentence && likeness >= minPartLikeness && !t.hasStray(first) && !holdsRange(news[j])) {
			narrow := t.between(olds[i], news[j])
			keepsAsMuch := narrow.kept(first-olds[i].first, end-olds[i].first, part{end: len(narrow.others)}) >= t.kept(first, end, part{end: len(t.others)})
			if back, _ := news[j].closest(olds); back == i && (misplaced || keepsAsMuch) {
				t, taken = narrow, false
				continue
			}
		}
		taken = taken || s == bySentence && misplaced && likeness < 1
	}
	return t, taken
}

func (p part) equals(other part) bool { return slices.Equal(p.words, other.words) }

// between returns the trace of one old part into one new part.
func (t *trace) between(old, now part) *trace {
	narrow := &trace{source: t.source, tokens: t.tokens[old.first:old.end], now: t.now, unit: t.unit, others: t.others[now.first:now.end]}
	narrow.to = matchTokens(narrow.tokens, narrow.others)
	narrow.intact = old.equals(now) && len(old.words) > 1
	for i, token := range narrow.tokens {
		narrow.intact = narrow.intact && (narrow.to[i] != none || !token.word)
	}
	return narrow
}

// kept counts the old tokens [first, end) that the diff put in a new part.
func (t *trace) kept(first, end int, p part) (n int) {
	for _, to := range t.to[first:end] {
		if p.first <= int(to) && int(to) < p.end {
			n++
		}
	}
	return n
}

func (t *trace) hasStray(i int) bool { return t.strays != nil && t.strays[i].end != 0 }
