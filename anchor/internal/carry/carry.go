// Package carry works out which words of a new wording the markup of the old one belongs to.
//
// It sees tokens only. In "The x variable" with a code span on x, reworded as "The variable x",
// it says that the span is now on the last token.
package carry

import (
	"slices"
	"strings"
)

// An Extent is the tokens from From up to To. The zero Extent holds none.
type Extent struct{ From, To int }

// Empty reports whether the extent holds no token.
func (e Extent) Empty() bool { return e.From >= e.To }

func (e Extent) holds(i int) bool { return e.From <= i && i < e.To }

// Kind says how freely a span may take on other words.
type Kind uint8

// The kinds of span.
const (
	Prose  Kind = iota // emphasis or a link: any words will do
	Code               // a code span, a formula or an address: it never spreads over a sentence
	Symbol             // a footnote's mark: it moves, but never changes
)

// A Span is an inline element.
type Span struct {
	Kind
	Old    Extent // without white space at its ends
	Target string // a link's address, whose words are a clue when its text is all new
	// A span that starts before the wording, or ends after it, is tied to that end.
	TiedLeft, TiedRight bool
	Children            []*Span

	New Extent // set by Place; empty if the span is dropped
}

// A Rewording is two texts in tokens. Match gives, for each old token, the new one that it became, or -1.
type Rewording struct {
	Before, After []string
	Match         []int
}

// Place sets the New extent of spans and of their children. Siblings never overlap, and a child
// lies inside its parent.
func (r Rewording) Place(spans []*Span) {
	origin := slices.Repeat([]int{-1}, len(r.After))
	for i, j := range r.Match {
		if j >= 0 {
			origin[j] = i
		}
	}
	level{Rewording: r, origin: origin, room: Extent{0, len(r.After)}}.place(spans)
}

// A level is the siblings that share some room.
type level struct {
	Rewording
	origin []int // the inverse of Match
	room   Extent
	spans  []*Span
	taken  []bool
}

func (l level) place(spans []*Span) {
	if len(spans) == 0 {
		return
	}
	for _, s := range spans {
		if len(s.Children) == 1 && s.Children[0].Old == s.Old && s.Children[0].Kind == Code {
			s.Kind = Code // as in [`open`](api.md)
		}
	}
	l.spans, l.taken = spans, make([]bool, len(l.After))
	l.claim(spans)
	var placed []*Span
	for rest := spans; len(rest) > 0; {
		var orphans []*Span // the children of a dropped span take its place
		for _, s := range rest {
			if s.New.Empty() {
				orphans = append(orphans, s.Children...)
			} else {
				placed = append(placed, s)
			}
		}
		l.claim(orphans)
		rest = orphans
	}
	for _, s := range placed {
		inner := l
		inner.room = s.New
		inner.place(s.Children)
	}
}

// claim tries the surest evidence on every span before it tries the next.
func (l level) claim(spans []*Span) {
	for _, s := range spans {
		l.take(s, l.intact(s))
	}
	for _, s := range spans {
		l.glue(s)
	}
	for _, find := range []func(*Span) Extent{l.moved, l.reworded, l.replaced, l.succeeded} {
		for _, s := range spans {
			if s.New.Empty() {
				l.take(s, find(s))
				l.glue(s)
			}
		}
	}
}

func (l level) take(s *Span, e Extent) {
	if e.Empty() {
		return
	}
	for s.TiedLeft && l.free(e.From-1) {
		e.From--
	}
	for s.TiedRight && l.free(e.To) {
		e.To++
	}
	for j := e.From; j < e.To; j++ {
		l.taken[j] = true
	}
	s.New = e
}

func (l level) free(j int) bool { return l.room.holds(j) && !l.taken[j] }

func (l level) allFree(e Extent) bool {
	return l.room.From <= e.From && e.To <= l.room.To && !slices.Contains(l.taken[e.From:e.To], true)
}

// readsAt reports whether a span's tokens stand, free, from new token j on.
func (l level) readsAt(s *Span, j int, equal func(a, b string) bool) bool {
	e := Extent{j, j + s.Old.To - s.Old.From}
	return j >= 0 && e.To <= len(l.After) &&
		slices.EqualFunc(l.Before[s.Old.From:s.Old.To], l.After[e.From:e.To], func(a, b string) bool {
			return equal(a, b) || isSpace(a) && isSpace(b)
		}) && l.allFree(e)
}

func identical(a, b string) bool { return a == b }

// intact finds a span whose words stayed as and where they were.
func (l level) intact(s *Span) Extent {
	first, last := l.Match[s.Old.From], l.Match[s.Old.To-1]
	if last-first != s.Old.To-1-s.Old.From || !l.readsAt(s, first, identical) {
		return Extent{}
	}
	return Extent{first, last + 1}
}

// moved finds a span's words elsewhere, where they are not just its plain twin.
func (l level) moved(s *Span) Extent {
	if s.TiedLeft || s.TiedRight {
		return Extent{}
	}
	length := s.Old.To - s.Old.From
	for _, equal := range []func(a, b string) bool{identical, strings.EqualFold} {
		best, bestScore, count := Extent{}, -1, 0
		for j := l.room.From; j < l.room.To; j++ {
			if !l.readsAt(s, j, equal) {
				continue
			}
			count++
			if e := (Extent{j, j + length}); !l.wasPlain(e) {
				if score := l.agreement(s, e); score > bestScore {
					best, bestScore = e, score
				}
			}
		}
		// One stressed word, such as "not", may be a new sentence's own.
		if isLoneWord := s.Kind == Prose && s.Target == "" && length == 1; !best.Empty() && (!isLoneWord || count == 1 || bestScore > 0) {
			return best
		}
		if s.Kind != Prose {
			break
		}
	}
	return Extent{}
}

// wasPlain reports whether all the words of e are old ones that no span held.
func (l level) wasPlain(e Extent) bool {
	for _, j := range significant(l.After, e) {
		if i := l.origin[j]; i < 0 || slices.ContainsFunc(l.spans, func(s *Span) bool { return s.Old.holds(i) }) {
			return false
		}
	}
	return true
}

// agreement counts the signs that e is a span's place: its own tokens, and the same neighbours.
func (l level) agreement(s *Span, e Extent) (score int) {
	if slices.ContainsFunc(l.origin[e.From:e.To], s.Old.holds) {
		score++
	}
	if neighbour(l.Before, s.Old.From-1, -1) == neighbour(l.After, e.From-1, -1) {
		score++
	}
	if neighbour(l.Before, s.Old.To, 1) == neighbour(l.After, e.To, 1) {
		score++
	}
	return score
}
