package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

var (
	errMisreads   = errors.New("no edit makes the text read like that without breaking its markup")
	errDisruptive = errors.New("the edit would change other parts of the document")
)

// A goal is what some edits are meant to do.
type goal struct {
	r       Range
	text    string         // what r is to read as
	targets map[int]string // the links that are to lead somewhere else
	removed []int          // the blocks that go
	notes   bool           // footnotes go, and the others are numbered again
}

// blockMarker is text that starts a block if an edit leaves it at the start of a line.
var blockMarker = lazy.Regexp(`^(?: *[-+*#>]| *\d*[.)])`)

// verified returns edits if they pass verify, if need be with a backslash for
// the text after one of them that it has turned into markup.
func (d *Document) verified(g goal, edits []Edit) ([]Edit, error) {
	err := d.verify(g, edits)
	if err == nil || d.format != Markdown {
		return edits, err
	}
	for i, e := range edits {
		end := len(d.source)
		if i+1 < len(edits) {
			end = edits[i+1].Range.Start
		}
		if marker := blockMarker().FindString(d.source[e.Range.End:end]); marker != "" {
			at := e.Range.End + len(marker) - 1
			escaped := mergeEdits(slices.Insert(slices.Clone(edits), i+1, Edit{Range{at, at}, `\`}))
			if d.verify(g, escaped) == nil {
				return escaped, nil
			}
			break // Each try is a parse of the whole document.
		}
	}
	return nil, err
}

// verify parses the result of edits. In it r must read as text, all other text
// must be as it was, and no element may have come, or gone unless it was edited away.
func (d *Document) verify(g goal, edits []Edit) error {
	result, err := d.edited(edits)
	if err != nil {
		return err
	}
	if err := cmp.Or(d.keepsSyntax(result, g.removed), d.checkStrays(result), d.checkEmphasis(result, edits)); err != nil {
		return err
	}
	if g.notes {
		d, result = d.withoutFootnotes(), result.withoutFootnotes()
	}
	before, after := d.Text(Range{0, g.r.Start}), d.Text(Range{g.r.End, len(d.source)})
	got := result.Text(Range{0, len(result.source)})
	middle, ok := cutIgnoringSpace(got, before, after)
	if !ok {
		return errDisruptive
	}
	if !slices.Equal(fields(middle), fields(g.text)) || d.isVerbatim(g.r) && !strings.Contains(got, strings.TrimRight(g.text, "\n")) {
		return errMisreads
	}
	// A new ":::" could take the place of the one that ends a box, which would then be the text that was asked for.
	if before, after := extent(g.r, edits); d.format == Markdown && !g.notes &&
		squeeze(d.Text(Range{before.End, len(d.source)})) != squeeze(result.Text(Range{after.End, len(result.source)})) {
		return errDisruptive
	}
	if !d.keepsElements(result, g, edits) {
		return errMisreads
	}
	return nil
}

// strandedEmphasis is emphasis that CommonMark does not take, since a word touches it on the
// outside and punctuation on the inside.
var strandedEmphasis = lazy.Regexp(`\*\*[^\s*][^*\n]*\pP\*\*[\pL\pN]|[\pL\pN]\*\*\pP[^*\n]*[^\s*]\*\*`)

// checkEmphasis refuses edits that leave such a run, which shows its asterisks.
func (d *Document) checkEmphasis(result *Document, edits []Edit) error {
	if d.format != Markdown || len(edits) == 0 {
		return nil
	}
	stranded := func(d *Document, r Range) (runs []string) {
		r = d.wholeLines(r)
		for _, at := range strandedEmphasis().FindAllStringIndex(d.source[r.Start:r.End], -1) {
			run := Range{r.Start + at[0], r.Start + at[1]}
			if strings.Count(d.Text(run), "**") == 2 && !d.isLiteral(d.innermost(run)) {
				runs = append(runs, d.source[run.Start:run.End])
			}
		}
		return runs
	}
	before, after := extent(edits[0].Range, edits)
	if runs := stranded(result, after); len(runs) > len(stranded(d, before)) {
		return fmt.Errorf("%s would show its asterisks: put the punctuation outside them", runs[0])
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

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// cutIgnoringSpace removes a prefix and a suffix, wherever their white space falls.
func cutIgnoringSpace(text, prefix, suffix string) (middle string, ok bool) {
	for word := range strings.FieldsFuncSeq(prefix, isBlankRune) {
		if text, ok = strings.CutPrefix(strings.TrimLeft(text, blanks), word); !ok {
			return "", false
		}
	}
	for _, word := range slices.Backward(fields(suffix)) {
		if text, ok = strings.CutSuffix(strings.TrimRight(text, blanks), word); !ok {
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
		isAddress := n.tag == tagLink && n.content == n.outer && !strings.HasPrefix(n.outer.of(d.source), "[")
		if n.tag != tagIgnored && (n.written || !inItem && !isAddress) {
			depths[id]++
			shapes = append(shapes, shape{id, depths[id]})
		}
	}
	return shapes
}

// inlinesAt takes out of shapes the inline elements that touch r, which an edit may reorder.
func (d *Document) inlinesAt(shapes []shape, r Range) (rest []shape, inlines []int) {
	rest = slices.DeleteFunc(shapes, func(s shape) bool {
		n := &d.nodes[s.id]
		if int(n.outer.end) < r.Start || int(n.outer.start) > r.End || slices.ContainsFunc(d.nodes[s.id:n.after], func(n node) bool { return n.has(block) }) {
			return false
		}
		inlines = append(inlines, s.id)
		return true
	})
	return rest, inlines
}

// identity is what an inline element keeps wherever it moves. target, if given, is its new address.
func (d *Document) identity(id int, target string) string {
	identity := []string{d.nodes[id].name, d.nodes[id].kind}
	for _, a := range d.attributesOf(id) {
		if a.name == "href" {
			a.value = cmp.Or(target, a.value)
		}
		identity = append(identity, a.name, a.value)
	}
	return strings.Join(identity, "\x00")
}

func (d *Document) keepsElements(result *Document, g goal, edits []Edit) bool {
	edited, editedNow := extent(g.r, edits)
	old, oldInlines := d.inlinesAt(d.shapes(), edited)
	now, nowInlines := result.inlinesAt(result.shapes(), editedNow)
	maySplit := blankLines().MatchString(g.text)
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
	spare, needed := map[string]int{}, map[string]int{}
	for _, id := range oldInlines {
		identity := d.identity(id, g.targets[id])
		if spare[identity]++; !mayGo(id) {
			needed[identity]++
		}
	}
	for _, id := range nowInlines {
		identity := result.identity(id, "")
		spare[identity]--
		needed[identity]--
	}
	for identity := range spare {
		if spare[identity] < 0 || needed[identity] > 0 {
			return false
		}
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
