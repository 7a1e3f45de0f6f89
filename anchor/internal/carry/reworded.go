package carry

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// These find a span whose words have changed.

// gap returns the old and the new text between the nearest tokens on either side of a span that stayed.
func (l level) gap(s *Span) (old, now Extent) {
	stays := func(i int) bool { return l.Match[i] >= 0 && !isSpace(l.Before[i]) }
	old, now = s.Old, l.room
	for old.From > 0 && !stays(old.From-1) {
		old.From--
	}
	for old.To < len(l.Before) && !stays(old.To) {
		old.To++
	}
	if old.From > 0 {
		now.From = max(now.From, l.Match[old.From-1]+1)
	}
	if old.To < len(l.Before) {
		now.To = min(now.To, l.Match[old.To])
	}
	return old, now
}

// A survivor is a word of a span that stayed.
type survivor struct{ old, now int }

// reworded finds a span that kept some of its words, and gives it the new ones that took the place of the rest.
func (l level) reworded(s *Span) Extent {
	first, last, ok := l.core(s)
	if !ok {
		return Extent{}
	}
	e := Extent{first.now, last.now + 1}
	old, now := l.gap(s)
	for now.From < e.From && !l.allFree(Extent{now.From, e.From}) {
		now.From++
	}
	for now.To > e.To && !l.allFree(Extent{e.To, now.To}) {
		now.To--
	}
	if s.Kind == Prose || l.hasSpace(s) {
		left := units(l.After, Extent{now.From, e.From})
		if n := share(s, len(left), l.count(s.Old.From, first.old), l.count(old.From, s.Old.From)); n > 0 {
			e.From = left[len(left)-n].From
		}
		right := units(l.After, Extent{e.To, now.To})
		if n := share(s, len(right), l.count(last.old+1, s.Old.To), l.count(s.Old.To, old.To)); n > 0 {
			e.To = right[n-1].To
		}
	}
	return l.withOwnMarks(s, e)
}

// share returns how many of some new words go to a span that lost some, beside others that were lost outside it.
func share(s *Span, fresh, lostInside, lostOutside int) int {
	if s.Kind == Prose && lostInside > 0 && lostOutside == 0 && fresh <= lostInside+2 {
		return fresh
	}
	return min(lostInside, fresh-lostOutside)
}

func (l level) count(from, to int) int { return len(units(l.Before, Extent{from, to})) }

func (l level) hasSpace(s *Span) bool {
	return slices.ContainsFunc(l.Before[s.Old.From:s.Old.To], isSpace)
}

// maxInserted is how many words may come between two of a short span's own before they count as
// torn apart. Higher, bold spreads over a clause that was put in; lower, it leaves half its words behind.
const maxInserted = 3

// core returns the ends of the largest group of a span's words that stayed together, unless that
// is only a stray "the".
func (l level) core(s *Span) (first, last survivor, ok bool) {
	if s.Kind == Symbol {
		return first, last, false
	}
	var from, previous survivor
	size, best, total, own := 0, 0, 0, l.count(s.Old.From, s.Old.To)
	for _, i := range significant(l.Before, s.Old) {
		total += len(l.Before[i])
		here := survivor{i, l.Match[i]}
		if !l.free(here.now) {
			continue
		}
		between := Extent{previous.now + 1, here.now}
		if size == 0 || !l.allFree(between) || s.Kind == Code && !l.hasSpace(s) && slices.ContainsFunc(l.After[between.From:between.To], isSpace) ||
			len(units(l.After, between)) > l.count(previous.old+1, i)+max(maxInserted, own) {
			from, size = here, 0
		}
		if size, previous = size+len(l.Before[i]), here; size > best {
			first, last, best = from, here, size
		}
	}
	return first, last, best > len("the") || best > 0 && 4*best >= total
}

// withOwnMarks widens e over the punctuation that the span had at its ends, like the colon of "**Note:**".
func (l level) withOwnMarks(s *Span, e Extent) Extent {
	isOwn := func(j, end int) bool {
		return l.free(j) && isMark(l.After[j]) && (s.Old.holds(l.origin[j]) || l.origin[j] < 0 && l.After[j] == l.Before[end])
	}
	for isOwn(e.From-1, s.Old.From) {
		e.From--
	}
	for isOwn(e.To, s.Old.To-1) {
		e.To++
	}
	return e
}

// replaced finds the new words that stand for a span that kept none of its own.
func (l level) replaced(s *Span) Extent {
	old, now := l.gap(s)
	fresh := slices.DeleteFunc(units(l.After, now), func(u Extent) bool { return !l.allFree(u) })
	if s.Kind == Symbol || len(fresh) == 0 {
		return Extent{}
	}
	left, own, right := l.count(old.From, s.Old.From), max(l.count(s.Old.From, s.Old.To), 1), l.count(s.Old.To, old.To)
	oneForOne := len(fresh) == left+own+right
	var chosen []Extent
	switch {
	case s.Kind == Code:
		if oneForOne && left+right <= 1 && isASCII(text(l.After, fresh[left])) == isASCII(text(l.Before, s.Old)) {
			chosen = fresh[left : left+own]
		} else if chosen = l.those(fresh, func(word string) bool { return l.resembles(s, word) }); chosen == nil {
			chosen = l.those(fresh, looksLikeCode)
			chosen = chosen[:min(len(chosen), 1)]
		}
	case left+right == 0 && len(fresh) <= 2*own+maxInserted:
		chosen = fresh
	case oneForOne && left+right <= 2*maxInserted:
		chosen = fresh[left : left+own]
	default:
		if chosen = l.those(fresh, func(word string) bool { return l.resembles(s, word) }); chosen == nil {
			chosen = l.naming(s, fresh, right == 0)
		}
	}
	if len(chosen) == 0 || !l.allFree(Extent{chosen[0].From, chosen[len(chosen)-1].To}) {
		return Extent{}
	}
	return l.withOwnMarks(s, Extent{chosen[0].From, chosen[len(chosen)-1].To})
}

// succeeded finds a new name elsewhere for code whose own is gone: in the place of other code that
// moved away, as when "`a` and `b`" becomes "b and c", or wherever one looks like code.
func (l level) succeeded(s *Span) Extent {
	if s.Kind != Code || s.Target != "" || s.TiedLeft || s.TiedRight {
		return Extent{}
	}
	for _, other := range l.spans {
		if _, place := l.gap(other); other.Kind == Code && !other.New.Empty() && !place.holds(other.New.From) {
			if e := l.replaced(other); !e.Empty() {
				return e
			}
		}
	}
	for _, u := range units(l.After, l.room) {
		if word := text(l.After, u); l.allFree(u) && !l.wasPlain(u) && (looksLikeCode(word) || !l.hasSpace(s) && l.resembles(s, word)) {
			return u
		}
	}
	return Extent{}
}

// those returns the first run of units that pass a test.
func (l level) those(all []Extent, test func(string) bool) []Extent {
	for i, u := range all {
		if test(text(l.After, u)) {
			end := i + 1
			for end < len(all) && test(text(l.After, all[end])) {
				end++
			}
			return all[i:end]
		}
	}
	return nil
}

func (l level) resembles(s *Span, word string) bool {
	return slices.ContainsFunc(units(l.Before, s.Old), func(u Extent) bool { return similar(text(l.Before, u), word) })
}

// naming returns the words that a link's address has too: "install guide" for install.md.
func (l level) naming(s *Span, fresh []Extent, endsGap bool) []Extent {
	named := l.those(fresh, func(word string) bool {
		return slices.ContainsFunc(diff.Split(s.Target), func(part string) bool { return similar(part, word) })
	})
	if len(named) == 0 {
		return nil
	}
	if rest := fresh[slices.Index(fresh, named[0]):]; endsGap && len(rest) <= maxInserted {
		return rest
	}
	return named
}

// glue widens code over what was written on to it: "client" became "client::connect()".
func (l level) glue(s *Span) {
	if s.Kind != Code || s.New.Empty() {
		return
	}
	e, old := s.New, text(l.Before, s.Old)
	isWhole := text(l.After, e) == old
	// What touched the span from outside stays outside, like the "s" of "`Provider`s".
	stays := func(j, outside int) bool {
		return outside >= 0 && outside < len(l.Before) && !isSpace(l.Before[outside]) &&
			(l.origin[j] == outside && (isWhole || isWord(l.After[j])) || isWord(l.Before[outside]) && isWord(l.After[j]))
	}
	joins := func(j, outside int) bool {
		return l.free(j) && isASCII(l.After[j]) && !isSpace(l.After[j]) && l.After[j] != "'" && !stays(j, outside)
	}
	wide := e
	for joins(wide.From-1, s.Old.From-1) {
		wide.From--
	}
	for joins(wide.To, s.Old.To) && (l.After[wide.To] != "-" || !isWhole || strings.Contains(old, "-")) { // "`git`-based"
		wide.To++
	}
	wide = bare(l.After, wide)
	l.take(s, Extent{min(e.From, wide.From), max(e.To, wide.To)})
}
