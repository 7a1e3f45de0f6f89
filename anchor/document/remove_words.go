package document

import (
	"slices"
	"strings"
)

// removeWords removes the text and images in r from blocks that stay.
func (d *Document) removeWords(r Range) []Edit {
	if r.Start >= r.End {
		return nil
	}
	if lines := d.wholeLines(r); d.isVerbatim(r) && d.trim(r).End == r.End && d.isVerbatim(Range{r.Start, lines.End - 1}) &&
		d.separates(int32(lines.Start), int32(r.Start)) && isBlank(d.Text(Range{lines.Start, r.Start})+d.source[r.End:lines.End]) {
		return []Edit{{Range: lines}}
	}
	w := d.newDraft(r)
	goes := func(p part) bool {
		inside := p.start >= r.Start && p.start+len(p.source) <= r.End
		return inside && (p.role == words || p.role == object && (w.nodes[p.node].tag != tagInput || w.nodes[p.node].written) && !d.concealed(p.node, w.region))
	}
	if d.conceals(0, len(d.nodes), r) && !slices.ContainsFunc(w.parts, func(p part) bool { return goes(p) && !isBlank(p.source) }) {
		return nil // only the white space between what stays
	}
	for i, p := range w.parts {
		if goes(p) {
			w.dropPart(i)
		}
	}
	if !w.verbatim {
		w.closeGaps()
	}
	w.mend()
	source, _ := w.source(asWritten) // Only new text can fail.
	return d.minimal(w.region, source)
}

// closeGaps drops the space that a removal leaves doubled, at the edge of a
// block, or before punctuation.
func (w *draft) closeGaps() {
	left, cut := -1, false // the last thing that shows, and whether something went since
	isSpace := func(i int) bool { return i >= 0 && w.parts[i].role == words && isBlank(w.parts[i].text) }
	for i := range w.parts {
		p := &w.parts[i]
		switch {
		case p.role == opener || p.role == closer || p.role == prefix:
			continue
		case p.dropped:
			cut = true
			continue
		case !cut:
		case isSpace(i) && (left < 0 || isSpace(left) && p.text != "\n"):
			w.dropPart(i)
			continue
		case isSpace(left) && (isSpace(i) || p.role != words && p.role != object || strings.Trim(p.text, ".,;:!?)") == "" && p.role == words):
			w.dropPart(left)
		}
		left, cut = i, false
		if p.role == other || p.role == edge {
			left = -1
		}
	}
}
