package document

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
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

// Find returns every place whose rendered text is quote. White space in the
// quote matches any white space, and the edge of a block. In code it does so only
// if the quote is nowhere as it was written, indentation included.
func (d *Document) Find(quote string) []Range {
	words := strings.Fields(quote)
	if len(words) == 0 {
		return nil
	}
	found := d.findVerbatim(plaintext.WithLF(quote))
	if len(found) > 0 {
		return found
	}
	for at := 0; ; at++ {
		i := strings.Index(d.text[at:], words[0])
		if i < 0 {
			break
		}
		at += i
		end, ok := d.matchWords(at, words)
		if next, _ := utf8.DecodeRuneInString(d.text[end:]); !ok || continuesLetter(next) { // "cafe" is not in "café"
			continue
		}
		if r, ok := d.sourceOf(at, end); ok && collapse(d.Text(r)) == strings.Join(words, " ") {
			found = append(found, r)
			at = end - 1
		}
	}
	sort.Slice(found, func(i, j int) bool { return found[i].Start < found[j].Start })
	return found
}

// matchWords is Find's quick first test: it lets words touch, as they do in the
// text of neighbouring blocks.
func (d *Document) matchWords(at int, words []string) (end int, ok bool) {
	for _, word := range words {
		for {
			at = len(d.text) - len(strings.TrimLeftFunc(d.text[at:], unicode.IsSpace))
			if strings.HasPrefix(d.text[at:], word) {
				break
			}
			i := d.firstRunAfterText(at)
			if i == len(d.runs) || !d.runs[i].unseen {
				return 0, false
			}
			at = int(d.runs[i].text.end) // a script stands between two words
		}
		at += len(word)
	}
	return at, true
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

// Point is a place on the page: Offset bytes into ElementText(Element).
type Point struct{ Element, Offset int }

func (d *Document) textOffset(p Point) (int, error) {
	if p.Element < 0 || p.Element >= len(d.nodes) {
		return 0, fmt.Errorf("the document has no element %d", p.Element)
	}
	text := d.ElementText(p.Element)
	if p.Offset < 0 || p.Offset > len(text) || p.Offset < len(text) && !utf8.RuneStart(text[p.Offset]) {
		return 0, fmt.Errorf("offset %d is not between two characters of element %d", p.Offset, p.Element)
	}
	return int(d.nodes[p.Element].text.start) + p.Offset, nil
}

// SourceRange returns the source of a selection, which may cross blocks and run
// either way. Equal points give an empty range.
func (d *Document) SourceRange(from, to Point) (Range, error) {
	start, err := d.textOffset(from)
	if err != nil {
		return Range{}, err
	}
	end, err := d.textOffset(to)
	if err != nil {
		return Range{}, err
	}
	if start == end {
		at := d.caret(from.Element, start)
		return Range{at, at}, nil
	}
	r, ok := d.sourceOf(min(start, end), max(start, end))
	if !ok {
		return Range{}, errors.New("the selected text is not in the source")
	}
	return r, nil
}

// caret maps a text offset to the source, staying inside an element.
func (d *Document) caret(id, offset int) int {
	n := &d.nodes[id]
	i := d.firstRunAfterText(offset)
	hasNext := i < len(d.runs) && d.runs[i].text.start < n.text.end
	hasLast := i > 0 && d.runs[i-1].text.end > n.text.start
	switch {
	case hasNext && (int(d.runs[i].text.start) <= offset || !hasLast):
		return d.runs[i].sourceAt(offset, false)
	case hasLast:
		return int(d.runs[i-1].source.end)
	}
	return int(n.content.start)
}

// Spot is where a source range shows on the page.
type Spot struct {
	From, To Point
	// Whole says that the range stands for the element From.Element: it is its
	// Content or its Range, or holds only its markup, like a link's address.
	Whole bool
}

// Locate is the inverse of SourceRange. An empty range gives From == To. It
// reports false for source that has no place on the page.
func (d *Document) Locate(r Range) (Spot, bool) {
	if d.Check(r) != nil {
		return Spot{}, false
	}
	if id := d.picked(r); id >= 0 {
		return d.wholeSpot(id), true
	}
	if r.Start == r.End {
		p, ok := d.locatePoint(r.Start)
		return Spot{From: p, To: p}, ok
	}
	var first, last *run
	for run := range d.runsIn(r) {
		if first == nil {
			first = run
		}
		// A footnote written in the middle of the range shows somewhere else.
		if (int(run.node) < d.bodyEnd) == (int(first.node) < d.bodyEnd) && (last == nil || run.text.start > last.text.start) {
			last = run
		}
	}
	if first == nil {
		id := d.onPage(d.innermost(d.trim(r)))
		if id < 0 {
			return Spot{}, false
		}
		return d.wholeSpot(id), true
	}
	from, fromOK := d.pointIn(int(first.node), first.textAt(r.Start, false))
	to, toOK := d.pointIn(int(last.node), last.textAt(r.End, true))
	return Spot{From: from, To: to}, fromOK && toOK
}

func (d *Document) wholeSpot(id int) Spot {
	n := &d.nodes[id]
	spot := Spot{From: Point{id, 0}, To: Point{id, len(d.ElementText(id))}, Whole: true}
	if !n.written && n.tag != tagLine || n.content == n.outer || len(d.notes) > 0 && id < d.bodyEnd && d.holdsNote(n) {
		return spot
	}
	// Its text may start and end with white space that its Content leaves out.
	first := d.firstRunAfter(int(n.content.start))
	last := sort.Search(len(d.runs), func(i int) bool { return d.runInSourceOrder(i).source.start >= n.content.end }) - 1
	if first <= last {
		spot.From.Offset = d.runInSourceOrder(first).textAt(int(n.content.start), false) - int(n.text.start)
		spot.To.Offset = d.runInSourceOrder(last).textAt(int(n.content.end), true) - int(n.text.start)
	}
	return spot
}

func (d *Document) holdsNote(n *node) bool {
	return slices.ContainsFunc(d.notes, func(note int32) bool { return n.outer.holds(d.nodes[note].outer.toRange()) })
}

// picked returns the innermost element whose Content is r, else whose Range is r, or -1.
func (d *Document) picked(r Range) int {
	byRange := -1
	for id := d.innermost(r); id >= 0; id = d.enclosing(id) {
		n := &d.nodes[id]
		if d.onPage(id) != id || n.tag == tagCode && n.parent >= 0 && d.nodes[n.parent].name == "pre" && n.content == d.nodes[n.parent].content {
			continue
		}
		if n.content.toRange() == r && (r.Start < r.End || n.kind == "tableCell") {
			return id
		}
		if n.outer.toRange() == r && r.Start < r.End && byRange < 0 && n.tag != tagLine {
			byRange = id
		}
	}
	return byRange
}

// onPage returns the nearest node, from id outwards, that has its number in the DOM.
func (d *Document) onPage(id int) int {
	for id >= 0 && d.format == HTML && d.nodes[id].implied {
		id = int(d.nodes[id].parent)
	}
	return id
}

func (d *Document) pointIn(id, offset int) (Point, bool) {
	if id = d.onPage(id); id < 0 {
		return Point{}, false
	}
	return Point{id, offset - int(d.nodes[id].text.start)}, true
}

// locatePoint prefers text in the same block, before the offset or after it.
func (d *Document) locatePoint(offset int) (Point, bool) {
	home := d.blockOf(d.innermost(Range{offset, offset}))
	next := d.firstRunAfter(offset)
	var best *run
	for _, i := range [...]int{next, next - 1} {
		if i < 0 || i >= len(d.runs) {
			continue
		}
		run := d.runInSourceOrder(i)
		if d.blockOf(int(run.node)) == home {
			return d.pointIn(int(run.node), run.textAt(offset, false))
		}
		if best == nil {
			best = run
		}
	}
	if home >= 0 && d.ElementText(home) == "" {
		return d.pointIn(home, int(d.nodes[home].text.start))
	}
	if best == nil {
		return Point{}, false
	}
	return d.pointIn(int(best.node), best.textAt(offset, false))
}
