package anchor

import (
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Applied reports whether the commented place in d already reads as text, where
// "" means that it is removed. With source set, text is source and not rendered text.
//
// It asks which fits better between the anchor's context: the old text or the
// new. So "foo" to "foo bar" counts only after the edit, and a place that was
// rewritten in some other way does not count. Nor does a look-alike that has the new
// text, or the absence of a text that may only have been moved or reworded.
func (r *Resolver) Applied(d *document.Document, a Anchor, text string, source bool) bool {
	if a.Revision == d.Revision() {
		at, ok := a.rangeIn(d.Source())
		return ok && text != "" && readsAs(d, at, text, source)
	}
	s := r.newSession(d)
	result, o := s.resolve(&a)
	return s.fits(&a, result, o, text, source) && s.isOwnResult(&a, result, o, text)
}

// fits reports whether text stands between the anchor's context.
func (s *session) fits(a *Anchor, result Result, o outcome, text string, source bool) bool {
	d, was := s.d, wording{a.ContextBefore, a.Quote, a.ContextAfter}
	if source || strings.TrimSpace(a.Quote) == "" && text == "" {
		was, source = s.sourceWording(a, result), true
	}
	found := result.State.Placed()
	switch {
	case text == "" && result.State == Ambiguous:
		return false // One of its twins may be the one that went.
	case plaintext.WithoutSpace(text) == "" && (o.vacated || a.BlockType == "tableCell" && found && a.Quote != "" && plaintext.WithoutSpace(d.Text(result.Range)) == ""):
		return true
	case plaintext.WithoutSpace(text) == plaintext.WithoutSpace(was.text):
		return found && text != "" && readsAs(d, result.Range, text, source)
	case a.Element != nil && found:
		return readsAs(d, result.Range, text, source)
	case found && text == "" || result.State == Exact && !source && !strings.Contains(plaintext.WithoutSpace(text), plaintext.WithoutSpace(was.text)):
		return false // The old text is still there, however well the new would fit between edited neighbours.
	}
	place := result.Range
	if !found {
		place = document.Range{Start: result.Near, End: result.Near}
		// What replaced it is the unit there, unless nothing did.
		if now := s.now(); !o.vacated && !o.inUnit && text != "" && now.unitAfter(result.Near) < len(now.units) {
			place = hull(place, now.rangeOf(now.unitAfter(result.Near)))
		}
	}
	// Source is longer than its text, by the markup in it.
	reach := 4*max(len(text), len(was.text)) + 12*contextLength
	window := document.Range{Start: runeStart(d.Source(), place.Start-reach), End: runeStart(d.Source(), place.End+reach)}
	read := d.Text
	if source {
		read = d.Excerpt
	}
	around := squeezed(read(window))
	around.placed = found
	from := len(plaintext.WithoutSpace(read(document.Range{Start: window.Start, End: place.Start})))
	to := from + len(plaintext.WithoutSpace(read(place)))
	oldFit := around.bestFit(was, from, to)
	newFit := around.bestFit(wording{was.before, text, was.after}, from, to)
	if !found && !o.inUnit && newFit < min(minLoneFit, len(plaintext.WithoutSpace(was.before+was.after))) && len(text) < minLoneFit {
		return false
	}
	return newFit > oldFit || newFit == oldFit && newFit >= 0 && len(text) > len(was.text)
}

// minLoneFit is how many bytes of context must agree around a short text when
// the anchor's own block was not found: "9" stands in many a table row.
const minLoneFit = 8

func readsAs(d *document.Document, r document.Range, text string, source bool) bool {
	if source {
		return d.Excerpt(r) == plaintext.CRLFToLF(text)
	}
	return d.Reads(r, text)
}

// A wording is a text between its contexts.
type wording struct{ before, text, after string }

func (s *session) sourceWording(a *Anchor, result Result) wording {
	if old := s.layoutOf(a.Revision, s.d.Syntax()); old != nil {
		if r, ok := a.rangeIn(old.source); ok {
			before, after := old.source[:r.Start], old.source[r.End:]
			return wording{lastRunes(before, contextLength), old.source[r.Start:r.End], firstRunes(after, contextLength)}
		}
	}
	var w wording
	if n := len(a.Evidence); n > 0 {
		first, last := a.Evidence[0], a.Evidence[n-1]
		w = wording{first.Before, first.Source, last.After}
		if first.Size == 0 {
			w.before = first.Above + "\n" + w.before
		}
		if last.Size == 0 {
			w.after += "\n" + last.Below
		}
	}
	if len(a.Evidence) != 1 && result.State == Exact {
		w.text = s.d.Excerpt(result.Range)
	}
	return w
}

// squeezedText is text without its white space, which edits are free to tidy.
type squeezedText struct {
	text   string
	placed bool         // the anchor was found in it
	breaks map[int]bool // where a line ended, and the two ends
	spaces map[int]bool // where there was any white space
}

func squeezed(text string) squeezedText {
	var out strings.Builder
	breaks, spaces := map[int]bool{0: true}, map[int]bool{}
	for _, r := range text {
		if !unicode.IsSpace(r) {
			out.WriteRune(r)
		} else if spaces[out.Len()] = true; r == '\n' {
			breaks[out.Len()] = true
		}
	}
	breaks[out.Len()] = true
	return squeezedText{text: out.String(), breaks: breaks, spaces: spaces}
}

// standsApart reports whether [start, end) is no more a part of a longer word than w's text is: "20" is not in "20,000".
func (s squeezedText) standsApart(w wording, start, end int) bool {
	from, to := start, end
	for from > 0 && !s.spaces[from] {
		from--
	}
	for to < len(s.text) && !s.spaces[to] {
		to++
	}
	own := s.text[start:end]
	return (gluedBefore(s.text[from:start], own) == "" || gluedBefore(w.before, w.text) != "") &&
		(gluedAfter(own, s.text[end:to]) == "" || gluedAfter(w.text, w.after) != "")
}

// bestFit returns how much context agrees where w's text fits best, or -1 if it
// fits nowhere near [from, to]. On each side the nearest word must agree, or
// else a line end: the next block may have had an edit of its own.
func (s squeezedText) bestFit(w wording, from, to int) int {
	before, text, after := plaintext.WithoutSpace(w.before), plaintext.WithoutSpace(w.text), plaintext.WithoutSpace(w.after)
	var needBefore, needAfter int
	if tokens := diff.Split(strings.TrimSpace(w.before)); len(tokens) > 0 {
		needBefore = len(tokens[len(tokens)-1])
	}
	if after != "" {
		_, needAfter = diff.Next(strings.TrimSpace(w.after))
	}
	endsLine := func(space string) bool { return text != "" && strings.Contains(space, "\n") }
	startsLine := before == "" || endsLine(w.before[len(strings.TrimRight(w.before, blanks)):])
	finishesLine := after == "" || endsLine(w.after[:skipBlanks(w.after, 0)])
	best := -1
	for start := max(from-len(text)-contextLength, 0); start <= to+contextLength && start+len(text) <= len(s.text); start++ {
		end := start + len(text)
		if s.text[start:end] != text {
			continue
		}
		left, right := commonSuffix(s.text[:start], before), commonPrefix(s.text[end:], after)
		leftFits := before != "" && left >= needBefore || startsLine && s.breaks[start] && (text != "" || start == 0)
		rightFits := after != "" && right >= needAfter || finishesLine && s.breaks[end] && (text != "" || end == len(s.text))
		atPlace := start <= to && end >= from
		if s.placed && from < to && text != "" {
			atPlace = start < to && end > from // What only touches the place is its neighbour.
		}
		if leftFits && rightFits && s.standsApart(w, start, end) && (atPlace || (text != "" || !s.placed) && left == len(before) && right == len(after)) && s.text != "" {
			best = max(best, left+right)
		}
	}
	return best
}
