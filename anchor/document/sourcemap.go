package document

import (
	"iter"
	"sort"
	"strings"
)

// A run ties a piece of rendered text to the source that made it. Text that is
// in no run, like the line end between two list items, has no source.
type run struct {
	text, source span
	node         int32 // the innermost element around it, or -1
	atomic       bool  // an entity, an escape, a CRLF: it maps as a whole, not byte by byte
	breaks       bool  // a block's edge or a <br> comes before it
	unseen       bool
}

// sourceAt maps an offset in the run's text. Inside an atomic run it rounds
// towards the end if up is set.
func (r *run) sourceAt(text int, up bool) int {
	switch {
	case text <= int(r.text.start):
		return int(r.source.start)
	case text >= int(r.text.end) || r.atomic && up:
		return int(r.source.end)
	case r.atomic:
		return int(r.source.start)
	}
	return int(r.source.start) + text - int(r.text.start)
}

// textAt is the inverse of sourceAt.
func (r *run) textAt(source int, up bool) int {
	inverse := run{text: r.source, source: r.text, atomic: r.atomic}
	return inverse.sourceAt(source, up)
}

func (d *Document) runInSourceOrder(i int) *run {
	if d.bySource != nil {
		return &d.runs[d.bySource[i]]
	}
	return &d.runs[i]
}

// firstRunAfter returns the place in source order of the first run that ends after offset.
func (d *Document) firstRunAfter(offset int) int {
	return sort.Search(len(d.runs), func(i int) bool { return int(d.runInSourceOrder(i).source.end) > offset })
}

// runsIn yields, in source order, the visible runs that r touches.
func (d *Document) runsIn(r Range) iter.Seq[*run] {
	return func(yield func(*run) bool) {
		for i := d.firstRunAfter(r.Start); i < len(d.runs) && r.Start < r.End; i++ {
			run := d.runInSourceOrder(i)
			if int(run.source.start) >= r.End || !run.unseen && !yield(run) {
				return
			}
		}
	}
}

// Text returns the rendered text of a source range. A line end separates blocks.
func (d *Document) Text(r Range) string {
	var text strings.Builder
	for run := range d.runsIn(r) {
		if run.breaks && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(d.text[run.textAt(r.Start, false):run.textAt(r.End, true)])
	}
	return text.String()
}

// sourceOf returns the source of d.text[from:to], if any of that has one.
func (d *Document) sourceOf(from, to int) (Range, bool) {
	r := Range{len(d.source), -1}
	for i := d.firstRunAfterText(from); i < len(d.runs) && int(d.runs[i].text.start) < to; i++ {
		r.Start = min(r.Start, d.runs[i].sourceAt(from, false))
		r.End = max(r.End, d.runs[i].sourceAt(to, true))
	}
	return r, r.End >= 0
}

func (d *Document) firstRunAfterText(offset int) int {
	return sort.Search(len(d.runs), func(i int) bool { return int(d.runs[i].text.end) > offset })
}
