package document

import (
	"cmp"
	"errors"
	"fmt"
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
	edits := d.replacement(d.afterMark(r), source)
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
	if r.Start == d.afterMark(Range{}).Start {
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
		r = Range{min(r.Start, e.Range.Start), max(r.End, e.Range.End)}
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

// afterMark keeps the byte order mark out of a range.
func (d *Document) afterMark(r Range) Range {
	first := int(d.lineStarts()[0])
	return Range{max(r.Start, first), max(r.End, first)}
}

// lineEnd returns the line end in use at offset.
func (d *Document) lineEnd(offset int) string {
	starts, number := d.lineStarts(), d.lineNumber(offset)
	if number = min(number, len(starts)-1); number == 0 {
		return "\n"
	}
	line, _ := d.line(number)
	return d.source[line.End:starts[number]]
}

// minimal returns edits that make r into source and touch only the tokens that differ.
func (d *Document) minimal(r Range, source string) []Edit {
	before, after := diff.Split(d.source[r.Start:r.End]), diff.Split(source)
	var edits []Edit
	changed, next := Range{r.Start, r.Start}, 0
	flush := func(upTo int) {
		if text := strings.Join(after[next:upTo], ""); text != "" || changed.Start < changed.End {
			edits = append(edits, Edit{changed, text})
		}
	}
	for i, j := range diff.Match(before, after) {
		if j < 0 {
			changed.End += len(before[i])
			continue
		}
		flush(int(j))
		end := changed.End + len(before[i])
		changed, next = Range{end, end}, int(j)+1
	}
	flush(len(after))
	return edits
}
