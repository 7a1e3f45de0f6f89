package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// An Effect is what some edits do to a document, for a person to see before they are made.
type Effect struct {
	Result *Document
	// Before holds the range and all the edits. After is the same stretch of Result.
	Before, After Range
	Dropped       []Loss
	// Headings gives the new ID of each heading whose ID changes, by its old one. It is "" for one that goes.
	Headings map[string]string
}

// A Loss is markup that the edits take away.
type Loss struct {
	Kind   string // an [Element.Kind]
	Text   string
	Target string // of a link or a picture
}

var lossNames = map[string]string{
	"link": "the link", "codeSpan": "the code span", "emphasis": "the emphasis", "strong": "the bold", "math": "the formula",
	"strikethrough": "the strikethrough", "image": "the picture", "footnoteReference": "the footnote mark",
}

// String names the loss: `the link "here" (install.md)`.
func (l Loss) String() string {
	name := fmt.Sprintf("%s %q", lossNames[l.Kind], l.Text)
	if l.Target != "" && l.Target != l.Text {
		name += " (" + l.Target + ")"
	}
	return name
}

// EffectOf works out the effect of edits that were made for r.
func (d *Document) EffectOf(r Range, edits []Edit) (Effect, error) {
	result, err := d.edited(edits)
	if err != nil {
		return Effect{}, err
	}
	e := Effect{Result: result}
	e.Before, e.After = extent(r, edits)
	e.Dropped = missing(d.markupAt(e.Before), result.markupAt(e.After))
	e.Headings = d.renamed(e)
	return e, nil
}

// markupAt lists what could be lost at r.
func (d *Document) markupAt(r Range) (all []Loss) {
	for id := range d.nodes {
		n := &d.nodes[id]
		if lossNames[n.kind] == "" || int(n.outer.end) < r.Start || int(n.outer.start) > r.End ||
			n.implied || n.has(block) || d.isNoteMark(id) || d.keepsSpace(id) {
			continue
		}
		all = append(all, Loss{n.kind, plaintext.OneLine(d.ElementText(id) + d.Attribute(id, "alt")), d.Attribute(id, "href") + d.Attribute(id, "src")})
	}
	return all
}

// missing returns the old markup that has no heir: the same, else of the same target, else of the same kind.
func missing(old, now []Loss) []Loss {
	for _, inherits := range []func(a, b Loss) bool{
		func(a, b Loss) bool { return a == b },
		func(a, b Loss) bool { return a.Kind == b.Kind && a.Target == b.Target },
		func(a, b Loss) bool { return a.Kind == b.Kind },
	} {
		old = slices.DeleteFunc(old, func(a Loss) bool {
			i := slices.IndexFunc(now, func(b Loss) bool { return inherits(a, b) })
			if i >= 0 {
				now = slices.Delete(now, i, i+1)
			}
			return i >= 0
		})
	}
	return old
}

// renamed pairs the headings before an effect with those after it. One outside the edits can change
// its ID too: the second "Usage" is "usage-1" only while the first is there.
func (d *Document) renamed(e Effect) map[string]string {
	split := func(d *Document, r Range) (outside, inside []Heading) {
		for _, h := range d.outline() {
			if outer := d.nodes[h.Element].outer; int(outer.end) < r.Start || int(outer.start) > r.End {
				outside = append(outside, h)
			} else {
				inside = append(inside, h)
			}
		}
		return outside, inside
	}
	oldOutside, oldInside := split(d, e.Before)
	newOutside, newInside := split(e.Result, e.After)
	if len(oldOutside) != len(newOutside) { // A removal brought a heading up to the edge.
		oldInside, newInside, oldOutside, newOutside = d.outline(), e.Result.outline(), nil, nil
	}
	ids := map[string]string{}
	for i, h := range oldOutside {
		ids[h.ID] = newOutside[i].ID
	}
	texts := func(headings []Heading) (all []string) {
		for _, h := range headings {
			all = append(all, h.Text)
		}
		return all
	}
	for i, j := range matchWords(texts(oldInside), texts(newInside)) {
		switch {
		case len(oldInside) == len(newInside) && j < 0:
			ids[oldInside[i].ID] = newInside[i].ID
		case j < 0:
			ids[oldInside[i].ID] = ""
		default:
			ids[oldInside[i].ID] = newInside[j].ID
		}
	}
	for old, now := range ids {
		if old == now {
			delete(ids, old)
		}
	}
	return ids
}

// WithMarkup widens r over the markers of the inline elements whose text it holds, and over the
// whole of those that it cuts, so that its source can be edited by itself.
func (d *Document) WithMarkup(r Range) Range {
	r = d.widen(r)
	for id := len(d.nodes) - 1; id >= 0 && r.Start < r.End; id-- {
		n := &d.nodes[id]
		touches := int(n.outer.start) < r.End && r.Start < int(n.outer.end)
		isPartOfText := n.content.holds(r) && n.content.toRange() != r && n.tag != tagLink
		if touches && !isPartOfText && !n.has(block) && !d.keepsSpace(id) {
			r = r.hull(n.outer.toRange())
		}
	}
	return r
}

// Lines returns the whole lines that r lies on, without the last one's end, with "\n" between them.
// In a notebook they are the cell's.
func (d *Document) Lines(r Range) string {
	if c, ok := d.CellAt(r.Start); ok && c.Holds(r) {
		r = c.Inside(r)
		rest, _, _ := strings.Cut(c.Source[r.End:], "\n")
		return plaintext.WithLF(c.Source[strings.LastIndex(c.Source[:r.Start], "\n")+1:r.End] + strings.TrimSuffix(rest, "\r"))
	}
	return plaintext.TrimBOM(plaintext.WithLF(d.source[d.lineAround(r.Start).Start:max(d.lineAround(r.End).End, r.Start)]))
}
