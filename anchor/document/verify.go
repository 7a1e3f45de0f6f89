package document

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	errMisreads   = errors.New("no edit makes the text read like that without breaking its markup")
	errDisruptive = errors.New("the edit would change other parts of the document")
)

// blockMarker is text that starts a block if an edit leaves it at the start of a line.
var blockMarker = regexp.MustCompile(`^(?: *[-+*#>]| *\d*[.)])`)

// verified returns edits if they pass verify, if need be with a backslash for
// the text after one of them that it has turned into markup.
func (d *Document) verified(r Range, text string, edits []Edit) ([]Edit, error) {
	err := d.verify(r, text, edits)
	if err == nil || d.format != Markdown {
		return edits, err
	}
	for i, e := range edits {
		end := len(d.source)
		if i+1 < len(edits) {
			end = edits[i+1].Range.Start
		}
		if marker := blockMarker.FindString(d.source[e.Range.End:end]); marker != "" {
			at := e.Range.End + len(marker) - 1
			escaped := mergeEdits(slices.Insert(slices.Clone(edits), i+1, Edit{Range{at, at}, `\`}))
			if d.verify(r, text, escaped) == nil {
				return escaped, nil
			}
			break // Each try is a parse of the whole document.
		}
	}
	return nil, err
}

// verify parses the result of edits. In it r must read as text, all other text
// must be as it was, and no element may have come, or gone unless it was edited away.
func (d *Document) verify(r Range, text string, edits []Edit) error {
	result, err := Parse(d.format, Apply(d.source, edits))
	if err != nil {
		return fmt.Errorf("the result could not be read: %w", err)
	}
	// Removing a citation renumbers the footnotes and may hide one, as it should.
	if text == "" && slices.ContainsFunc(d.nodes[:d.bodyEnd], func(n node) bool {
		return n.tag == tagNoteMark && r.Start <= int(n.outer.start) && int(n.outer.end) <= r.End
	}) {
		d, result = d.withoutFootnotes(), result.withoutFootnotes()
	}
	before, after := d.Text(Range{0, r.Start}), d.Text(Range{r.End, len(d.source)})
	got := result.Text(Range{0, len(result.source)})
	middle, ok := cutIgnoringSpace(got, before, after)
	if !ok {
		return errDisruptive
	}
	if collapse(middle) != collapse(text) || d.isVerbatim(r) && !strings.Contains(got, strings.TrimRight(text, "\n")) {
		return errMisreads
	}
	edited := r
	for _, e := range edits {
		edited = Range{min(edited.Start, e.Range.Start), max(edited.End, e.Range.End)}
	}
	if !d.keepsElements(result, edited, breaksParagraph(text)) {
		return errMisreads
	}
	return nil
}

// withoutFootnotes returns a copy in which notes and their marks have no text and no shape.
func (d *Document) withoutFootnotes() *Document {
	body := *d
	body.ignoresNotes = true
	body.nodes, body.runs = slices.Clone(d.nodes), slices.Clone(d.runs)
	for id := range body.nodes {
		if n := &body.nodes[id]; id >= d.bodyEnd || n.tag == tagNoteMark || n.parent >= 0 && body.nodes[n.parent].tag == tagIgnored {
			n.tag = tagIgnored
		}
	}
	for i := range body.runs {
		body.runs[i].unseen = body.runs[i].unseen || body.nodes[body.runs[i].node].tag == tagIgnored
	}
	return &body
}

var tagIgnored = &tag{}

// cutIgnoringSpace removes a prefix and a suffix, wherever their white space falls.
func cutIgnoringSpace(text, prefix, suffix string) (middle string, ok bool) {
	for word := range strings.FieldsSeq(prefix) {
		if text, ok = strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), word); !ok {
			return "", false
		}
	}
	for _, word := range slices.Backward(strings.Fields(suffix)) {
		if text, ok = strings.CutSuffix(strings.TrimRightFunc(text, unicode.IsSpace), word); !ok {
			return "", false
		}
	}
	return text, true
}

// shape is what must stay the same about an element.
type shape struct {
	id, depth int
}

// shapes lists the elements, leaving out those that come and go by themselves:
// the paragraphs of a loose list, and links that are only an address in the text.
func (d *Document) shapes() []shape {
	depths := make([]int, len(d.nodes))
	var shapes []shape
	for id := range d.nodes {
		n := &d.nodes[id]
		if n.parent >= 0 {
			depths[id] = depths[n.parent]
		}
		inItem := n.tag == tagP && n.parent >= 0 && d.nodes[n.parent].kind == "listItem"
		isAddress := n.tag == tagLink && !strings.HasPrefix(n.outer.of(d.source), "[")
		if n.tag != tagIgnored && (n.written || !inItem && !isAddress) {
			depths[id]++
			shapes = append(shapes, shape{id, depths[id]})
		}
	}
	return shapes
}

func (d *Document) keepsElements(result *Document, edited Range, maySplit bool) bool {
	old, now := d.shapes(), result.shapes()
	same := func(a, b shape) bool {
		x, y := &d.nodes[a.id], &result.nodes[b.id]
		if isApart := int(x.outer.end) < edited.Start || int(x.outer.start) > edited.End; isApart && !d.ignoresNotes {
			before, after := x.text.of(d.text), y.text.of(result.text)
			if before != after && collapse(before) != collapse(after) || x.parent < 0 && int(x.after)-a.id != int(y.after)-b.id {
				return false
			}
		}
		return a.depth == b.depth && x.name == y.name && x.kind == y.kind &&
			(x.name == "ol" || slices.Equal(d.attributesOf(a.id), result.attributesOf(b.id)))
	}
	mayGo := func(id int) bool {
		s := d.nodes[id].outer.toRange()
		return s.Start < edited.End && edited.Start < s.End && d.emptiedBy(id, edited) || edited.Start <= s.Start && s.End <= edited.End
	}
	for len(old) > 0 && len(now) > 0 && int(d.nodes[old[0].id].outer.start) < edited.Start && !mayGo(old[0].id) {
		if !same(old[0], now[0]) {
			return false
		}
		old, now = old[1:], now[1:]
	}
	// From the end, an element that can stay is matched before one that was to go.
	for _, o := range slices.Backward(old) {
		for maySplit && len(now) > 0 && !same(o, now[len(now)-1]) && result.nodes[now[len(now)-1].id].tag == tagP {
			now = now[:len(now)-1]
		}
		if len(now) > 0 && same(o, now[len(now)-1]) {
			now = now[:len(now)-1]
		} else if !mayGo(o.id) {
			return false
		}
	}
	return !slices.ContainsFunc(now, func(s shape) bool { return !maySplit || result.nodes[s.id].tag != tagP })
}
