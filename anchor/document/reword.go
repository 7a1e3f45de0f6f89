package document

import (
	"errors"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/internal/carry"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Reword returns the smallest source edits that make r read as text. Words that
// stay keep their markup and their line breaks, also when they move, and new ones
// are escaped or quoted as far as they must be. A blank line splits a paragraph.
// The result is parsed to see that r reads as asked and that nothing else
// changed; the error says why there is no such edit.
func (d *Document) Reword(r Range, text string) ([]Edit, error) {
	if err := d.checkRequest(r, text); err != nil {
		return nil, err
	}
	if d.format == Notebook {
		return d.editCell(r, func(cell *Document, r Range) ([]Edit, error) { return cell.Reword(r, text) })
	}
	r, text = d.widen(d.afterMark(r)), plaintext.WithLF(text)
	if d.format == Plain {
		return d.fitted(r, d.replacement(r, text))
	}
	if isBlank(text) && !isBlank(d.Text(r)) && !d.isVerbatim(r) {
		return d.Remove(r)
	}
	r = d.withMarkers(d.besideMarkup(r, text))
	text = d.completed(r, text)
	var refusal error
	var tried []string
	for _, moveMarkers := range []bool{true, false} {
		draft := d.newDraft(r)
		if err := draft.reword(text, moveMarkers); err != nil {
			return nil, err
		}
		draft.mend()
		for _, escape := range d.escapes() {
			source, err := draft.source(escape)
			if err != nil {
				return nil, err
			}
			if slices.Contains(tried, source) {
				continue
			}
			tried = append(tried, source)
			var edits []Edit
			if edits, refusal = d.verified(goal{r: r, text: text, targets: draft.targets}, d.minimal(draft.region, source)); refusal == nil {
				return d.fitted(r, edits)
			}
		}
	}
	return nil, refusal
}

// completed gives a wording what people do not type: the no-break spaces and soft hyphens of the
// words that stay, the edges of blocks if it is all on one line, and the white space around an
// element's text. A wording that differs in nothing else is meant as it is.
func (d *Document) completed(r Range, text string) string {
	old := d.Text(r)
	if d.isVerbatim(r) || isBlank(old) {
		return text
	}
	if collapse(plain(old, false)) != collapse(plain(text, false)) {
		hasBlocks := d.blockOf(d.innermost(Range{r.Start, r.Start + 1})) != d.blockOf(d.innermost(Range{r.End - 1, r.End}))
		text = inherit(d.Wording(r), text, false, hasBlocks && !strings.Contains(text, "\n"))
	}
	words, isElement := trimBlanks(old, Range{0, len(old)}), d.picked(r) >= 0
	if lead := old[:words.Start]; (isElement || strings.Contains(lead, "\n")) && !isBlankRune(rune(text[0])) {
		text = lead + text
	}
	if trail := old[words.End:]; (isElement || strings.Contains(trail, "\n")) && !isBlankRune(rune(text[len(text)-1])) {
		text += trail
	}
	return text
}

// widen takes in the whole of an entity or escape that r cuts, and the accents of its last letter.
func (d *Document) widen(r Range) Range {
	if r.Start < r.End {
		r.End = len(d.source) - len(strings.TrimLeftFunc(d.source[r.End:], continuesLetter))
	}
	for run := range d.runsIn(r) {
		if run.atomic {
			r = Range{min(r.Start, int(run.source.start)), max(r.End, int(run.source.end))}
		}
	}
	return r
}

// within returns the innermost node around r that passes a test, or -1.
func (d *Document) within(r Range, test func(*node) bool) int {
	id := d.innermost(r)
	for id >= 0 && !test(&d.nodes[id]) {
		id = d.enclosing(id)
	}
	return id
}

// withMarkers takes in the marker of an element that r holds the text of, and more. A selection
// starts at a word, never at the backtick before it.
func (d *Document) withMarkers(r Range) Range {
	for id := d.innermost(Range{r.Start, r.Start}); r.Start < r.End && id >= 0 && !d.nodes[id].has(block); id = d.enclosing(id) {
		if n := &d.nodes[id]; int(n.content.start) == r.Start && int(n.outer.end) < r.End {
			r.Start = int(n.outer.start)
		}
	}
	for id := d.innermost(Range{r.End - 1, r.End}); r.Start < r.End && id >= 0 && !d.nodes[id].has(block); id = d.enclosing(id) {
		if n := &d.nodes[id]; int(n.content.end) == r.End && int(n.outer.start) >= r.Start {
			r.End = int(n.outer.end)
		}
	}
	return r
}

// besideMarkup moves a point at the edge of a link or the like out of it, unless text goes on with its word.
func (d *Document) besideMarkup(r Range, text string) Range {
	if r.Start < r.End || text == "" {
		return r
	}
	tokens := diff.Split(text)
	joins := func(token string) bool { return strings.ContainsFunc(token, isWordy) }
	for id := d.innermost(r); id >= 0 && !d.nodes[id].has(block); id = d.enclosing(id) {
		switch n := &d.nodes[id]; {
		case d.keepsSpace(id):
		case int(n.content.end) == r.Start && !joins(tokens[0]):
			r = Range{int(n.outer.end), int(n.outer.end)}
		case int(n.content.start) == r.Start && !joins(tokens[len(tokens)-1]):
			r = Range{int(n.outer.start), int(n.outer.start)}
		}
	}
	return r
}

// isVerbatim reports whether white space in r shows as it is written.
func (d *Document) isVerbatim(r Range) bool { return d.format == Plain || d.keepsSpace(d.innermost(r)) }

// keepsSpace is isVerbatim for the text of a node.
func (d *Document) keepsSpace(id int) bool {
	for ; id >= 0; id = d.enclosing(id) {
		if n := &d.nodes[id]; n.name == "pre" || n.name == "textarea" || n.tag == tagMathBlock {
			return true
		}
	}
	return false
}

// reword changes the draft's text to read as text.
func (w *draft) reword(text string, moveMarkers bool) error {
	var chosen []int // the parts that make up the old text
	var before []string
	for i, p := range w.parts {
		if p.chosen {
			chosen, before = append(chosen, i), append(before, p.text)
		}
	}
	if len(chosen) == 0 {
		return w.insertAlone(text)
	}
	after := cutAlike(w.withChips(diff.Split(text)), before, func(i int) int { return w.depth(w.parts[chosen[i]].node) })
	changes := changes(before, after, func(i int, token string) bool {
		switch p := &w.parts[chosen[i]]; {
		case p.text == token:
			return true
		case !isBlank(p.text) || !isBlank(token) || p.role != edge && w.keepsSpace(p.node):
			return false
		case p.breaks && !strings.Contains(token, "\n"):
			return false
		default:
			return !breaksParagraph(token) || breaksParagraph(p.text) || w.endsBlock(chosen[i])
		}
	})
	match := survivors(len(before), changes)
	for i, j := range match {
		for _, piece := range w.pieces(chosen[i]) {
			w.parts[piece].token = j + 1
		}
	}
	var marks inlines
	if moveMarkers {
		marks = w.findMarkup(chosen)
		carry.Rewording{Before: before, After: after, Match: match}.Place(marks.roots)
	}
	for _, c := range slices.Backward(changes) {
		if err := w.replace(chosen, c, after[c.newStart:c.newEnd]); err != nil {
			return err
		}
	}
	w.placeMarkers(marks)
	return nil
}

// endsBlock reports whether the token at part i is the edge between two blocks.
func (w *draft) endsBlock(i int) bool {
	if w.parts[i].role != edge {
		return false
	}
	pieces := w.pieces(i)
	for at := pieces[len(pieces)-1]; at >= 0 && (w.parts[at].role != words || isBlank(w.parts[at].text)); at-- {
		if w.parts[at].role == other && !isBlank(w.parts[at].source) {
			return true
		}
		if w.isBreak(w.parts[at]) {
			return false
		}
	}
	return true
}

var errJoinsBlocks = errors.New("the new wording would join two blocks: suggest a change to each by itself")

// replace makes one change. added is its new tokens.
func (w *draft) replace(chosen []int, c change, added []string) error {
	home := -1
	for _, i := range chosen[c.oldStart:c.oldEnd] {
		p := &w.parts[i]
		if w.endsBlock(i) {
			return errJoinsBlocks
		}
		w.drop(i)
		// New words take the plainest style among those they replace.
		if home < 0 || !isBlank(p.text) && (isBlank(w.parts[home].text) || w.depth(p.node) < w.depth(w.parts[home].node)) {
			home = i
		}
	}
	var node int
	switch {
	case len(added) == 0:
		return nil
	case home >= 0:
		node = w.parts[home].node
	case c.oldStart == 0:
		home, node = w.placeBefore(chosen[0])
	default:
		home, node = w.placeAfter(chosen[c.oldStart-1])
	}
	w.insert(home, added, c.newStart, node)
	return nil
}

// insert adds tokens before part i. first is the place of the first of them in the new wording.
func (w *draft) insert(i int, tokens []string, first, node int) {
	if w.isChip(node) {
		node = int(w.nodes[node].parent)
	}
	added := make([]part, len(tokens))
	for n, token := range tokens {
		added[n] = part{role: fresh, source: token, text: token, node: node, token: first + n + 1}
		if chip, ok := w.chips[token]; ok { // It has moved.
			added[n].role, added[n].source, added[n].node = words, chip.source, chip.node
		}
	}
	w.parts = slices.Insert(w.parts, i, added...)
}

func (d *Document) depth(id int) (depth int) {
	for ; id >= 0; id = int(d.nodes[id].parent) {
		depth++
	}
	return depth
}

// placeBefore and placeAfter return where new words go beside part i, and in which node:
// outside the links and emphasis of their neighbour, as far as the range allows.
func (w *draft) placeBefore(i int) (at, node int) {
	node = w.parts[i].node
	for ; i > 0 && w.parts[i-1].role == opener && w.parts[i-1].start >= w.target.Start; i-- {
		node = int(w.nodes[w.parts[i-1].node].parent)
	}
	return i, node
}

func (w *draft) placeAfter(i int) (at, node int) {
	pieces := w.pieces(i)
	i = pieces[len(pieces)-1]
	node = w.parts[i].node
	for i++; i < len(w.parts); i++ {
		p := &w.parts[i]
		if p.role == closer && p.start < w.target.End {
			node = int(w.nodes[p.node].parent)
		} else if p.role != prefix {
			break
		}
	}
	return i, node
}

// insertAlone adds text at a point, or in an element that has none.
func (w *draft) insertAlone(text string) error {
	r := w.target
	if !isBlank(w.Document.source[r.Start:r.End]) {
		return errors.New("the place has no text to reword")
	}
	node := w.innermost(r)
	for node >= 0 && !w.nodes[node].has(block) && !w.nodes[node].content.holds(r) {
		node = int(w.nodes[node].parent)
	}
	at := min(r.Start+1, r.End) // after the first space of an empty cell
	if r.End-r.Start == 1 {
		text += " "
	}
	i := slices.IndexFunc(w.parts, func(p part) bool { return p.start+len(p.source) > at })
	if i < 0 {
		i = len(w.parts)
	} else if p := w.parts[i]; p.start < at {
		w.parts = slices.Insert(w.parts, i, p)
		w.parts[i].source = p.source[:at-p.start]
		i++
		w.parts[i].source, w.parts[i].continues = p.source[at-p.start:], true
	}
	w.insert(i, diff.Split(text), 0, node)
	return nil
}
