package anchor

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A passage is the source of a unit, cut at the two ends of a range.
type passage struct{ before, own, after string }

// passageAt cuts unit i at r. Of a huge line it keeps only what is near, and complete is false.
func (l *layout) passageAt(i int, r document.Range) (p passage, complete bool) {
	u := l.rangeOf(i)
	start := min(max(r.Start, u.Start), u.End)
	end := min(max(r.End, start), u.End)
	from, to := max(u.Start, runeStart(l.source, start-maxProse)), min(u.End, runeStart(l.source, end+maxProse))
	return passage{l.source[from:start], l.source[start:end], l.source[end:to]}, from == u.Start && to == u.End
}

func (p passage) text() string { return p.before + p.own + p.after }

// within returns the sentences or lines of p that the range touches, without a position number.
func (p passage) within(s scope) passage {
	text, from, to := p.text(), len(p.before), len(p.before)+len(p.own)
	start, end := min(len(text)-len(unnumbered(text)), from), len(text)
	for _, cut := range s.cut(text) {
		if cut <= from {
			start = cut
		} else if cut >= to {
			end = cut
			break
		}
	}
	return passage{text[start:from], p.own, text[to:end]}
}

// changesSides reports whether a term has passed from one side of the range to the other,
// as "client" does when "the client waits 3 s and the server 5 s" gets its names swapped.
func (p passage) changesSides(now passage) bool {
	onlyIn := func(text, other string) terms {
		others := termsOf(other)
		return slices.DeleteFunc(termsOf(text), func(term string) bool { return slices.Contains(others, term) })
	}
	meet := func(a, b terms) bool {
		return slices.ContainsFunc(a, func(term string) bool { return slices.Contains(b, term) })
	}
	return meet(onlyIn(p.before, p.after), onlyIn(now.after, now.before)) || meet(onlyIn(p.after, p.before), onlyIn(now.before, now.after))
}

func (p passage) terms() terms { return termsOf(unnumbered(p.text())) }

// neighbours returns the terms that only white space parts from the range, or "".
func (p passage) neighbours() (before, after string) {
	p = p.within(wholeUnit)
	left, right := strings.TrimRightFunc(p.before, unicode.IsSpace), strings.TrimLeftFunc(p.after, unicode.IsSpace)
	if all := termsOf(lastRunes(left, maxGlued)); strings.ContainsFunc(lastRunes(left, 1), diff.IsWordRune) {
		before = all[len(all)-1]
	}
	if all := termsOf(firstRunes(right, maxGlued)); strings.ContainsFunc(firstRunes(right, 1), diff.IsWordRune) {
		after = all[0]
	}
	return before, after
}
