package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Edit replaces a range of source with text.
type Edit struct {
	Range Range
	Text  string
}

// Apply makes edits, which must be sorted, disjoint and inside source.
func Apply(source string, edits []Edit) string {
	var out strings.Builder
	out.Grow(len(source))
	at := 0
	for _, e := range edits {
		out.WriteString(source[at:e.Range.Start])
		out.WriteString(e.Text)
		at = e.Range.End
	}
	out.WriteString(source[at:])
	return out.String()
}

// Replace returns the smallest edits that put source in the place of r, with
// the file's own line ends. It refuses source that breaks the file in a way that
// is easy to miss, such as front matter that is no longer valid. In a notebook, source is
// the cell's and not JSON.
func (d *Document) Replace(r Range, source string) ([]Edit, error) {
	if err := d.checkRequest(r, source); err != nil {
		return nil, err
	}
	if d.format == Notebook {
		return d.editCell(r, func(cell *Document, r Range) ([]Edit, error) { return cell.Replace(r, source) })
	}
	edits := d.replacement(d.withoutBOM(r), source)
	result, err := d.edited(edits)
	if err == nil {
		err = cmp.Or(d.checkStrays(result), d.checkEmphasis(result, edits), d.checkData(edits))
	}
	if err != nil {
		return nil, err
	}
	return edits, nil
}

func (d *Document) replacement(r Range, source string) []Edit {
	if r.Start == d.withoutBOM(Range{}).Start {
		source = plaintext.TrimBOM(source)
	}
	return d.minimal(r, strings.ReplaceAll(plaintext.WithLF(source), "\n", d.lineEnd(r.Start)))
}

// edited parses the result of edits.
func (d *Document) edited(edits []Edit) (*Document, error) {
	result, err := d.Reparse(Apply(d.source, edits))
	if err != nil {
		return nil, fmt.Errorf("the result could not be read: %w", err)
	}
	return result, nil
}

// extent returns the range that holds r and all of edits, before they are made and after.
func extent(r Range, edits []Edit) (before, after Range) {
	growth := 0
	for _, e := range edits {
		r = r.hull(e.Range)
		growth += len(e.Text) - (e.Range.End - e.Range.Start)
	}
	return r, Range{r.Start, r.End + growth}
}

func (d *Document) checkRequest(r Range, text string) error {
	if !utf8.ValidString(text) {
		return errors.New("the new text is not UTF-8")
	}
	return d.Check(r)
}

// minimal returns edits that make r into source and touch only the tokens that differ.
func (d *Document) minimal(r Range, source string) (edits []Edit) {
	for _, h := range diff.ComparePieces(diff.Split(d.source[r.Start:r.End]), diff.Split(source)) {
		edits = append(edits, Edit{Range{r.Start + h.A0, r.Start + h.A1}, source[h.B0:h.B1]})
	}
	return edits
}

// mergeEdits sorts edits and joins those that overlap, which are deletions.
func mergeEdits(edits []Edit) []Edit {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Range.Start, b.Range.Start) })
	var merged []Edit
	for _, e := range edits {
		if n := len(merged); n > 0 && e.Range.Start <= merged[n-1].Range.End {
			merged[n-1].Range.End = max(merged[n-1].Range.End, e.Range.End)
			merged[n-1].Text += e.Text
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}
