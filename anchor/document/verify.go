package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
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
		plaintext.WithoutSpace(d.Text(Range{before.End, len(d.source)})) != plaintext.WithoutSpace(result.Text(Range{after.End, len(result.source)})) {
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
