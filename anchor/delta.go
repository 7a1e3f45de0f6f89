package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A Delta is how one source differs from another, word by word. It never changes.
type Delta struct{ differences []difference }

// A difference is a stretch of the old source that gave way to one of the new.
type difference struct {
	document.Range
	now document.Range
	// reach holds every place where it could equally stand: one "go" less in "go go go" is any of them.
	reach document.Range
}

// NewDelta compares two sources.
func NewDelta(before, after string) Delta {
	var d Delta
	lines := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	for _, in := range diff.ComparePieces(lines(before), lines(after)) {
		for _, h := range diff.ComparePieces(diff.Split(before[in.A0:in.A1]), diff.Split(after[in.B0:in.B1])) {
			old, now := document.Range{Start: in.A0 + h.A0, End: in.A0 + h.A1}, document.Range{Start: in.B0 + h.B0, End: in.B0 + h.B1}
			reach := old
			switch {
			case now.Start == now.End:
				reach = slide(before, old, old)
			case old.Start == old.End:
				reach = slide(after, now, old)
			}
			d.differences = append(d.differences, difference{old, now, reach})
		}
	}
	return d
}

// slide widens reach by as far as r can shift in text, either way, and leave the same text around it.
func slide(text string, r, reach document.Range) document.Range {
	reach.Start -= commonSuffix(text[:r.Start], text[:r.End])
	reach.End += commonPrefix(text[r.Start:], text[r.End:])
	return reach
}

// Carry returns where a range of the old source is in the new one, unless something was changed in
// it or right beside it. An empty range, the gap that a removal left, lasts until text is put there.
func (d Delta) Carry(r document.Range) (document.Range, bool) {
	shift := 0
	for _, h := range d.differences {
		touches := h.reach.Start <= r.End && r.Start <= h.reach.End
		if r.Start == r.End && h.Start < h.End {
			touches = h.Start < r.Start && r.End < h.End
		}
		if touches {
			return document.Range{}, false
		}
		if h.End <= r.Start {
			shift = h.now.End - h.End
		}
	}
	return document.Range{Start: r.Start + shift, End: r.End + shift}, true
}

// Adds reports whether a range of the new source holds text that the old one did not have.
func (d Delta) Adds(r document.Range) bool {
	return slices.ContainsFunc(d.differences, func(h difference) bool { return max(h.now.Start, r.Start) < min(h.now.End, r.End) })
}

// Size is how many bytes were taken out or put in.
func (d Delta) Size() (bytes int) {
	for _, h := range d.differences {
		bytes += h.End - h.Start + h.now.End - h.now.Start
	}
	return bytes
}
