package document

import (
	"slices"
	"strings"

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
	r, text = d.widen(d.withoutBOM(r)), plaintext.WithLF(text)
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
	if plaintext.OneLine(asTyped(old, false)) != plaintext.OneLine(asTyped(text, false)) {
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
			r = r.hull(run.source.toRange())
		}
	}
	return r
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
	joins := func(token string) bool { return strings.ContainsFunc(token, diff.IsWordRune) }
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
