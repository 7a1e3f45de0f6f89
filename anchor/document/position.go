package document

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Position is a place as people count it: lines and columns from 1, columns in
// code points. A byte order mark is no column.
type Position struct{ Line, Column int }

func (d *Document) findLines() []int32 {
	source := d.source
	starts := make([]int32, 1, strings.Count(source, "\n")+1)
	starts[0] = int32(plaintext.BOMLength(source))
	for i := range len(source) {
		if c := source[i]; c == '\n' || c == '\r' && !strings.HasPrefix(source[i+1:], "\n") {
			starts = append(starts, int32(i+1))
		}
	}
	return starts
}

// line returns the range of a line, counted from 1, without its line end.
func (d *Document) line(number int) (Range, error) {
	starts := d.lineStarts()
	if number < 1 || number > len(starts) {
		return Range{}, fmt.Errorf("line %d is outside the file, which ends on line %d", number, len(starts))
	}
	r := Range{int(starts[number-1]), len(d.source)}
	if number < len(starts) {
		r.End = r.Start + len(strings.TrimRight(d.source[r.Start:starts[number]], "\r\n"))
	}
	return r, nil
}

// LineAt returns the line of an offset. Unlike Position, it costs the same however long that line is.
func (d *Document) LineAt(offset int) int {
	starts := d.lineStarts()
	return max(1, sort.Search(len(starts), func(i int) bool { return int(starts[i]) > offset }))
}

// lineAround returns the range of the line that holds offset, without its line end.
func (d *Document) lineAround(offset int) Range {
	r, _ := d.line(d.LineAt(offset))
	return r
}

// Position returns the place of an offset, which it first brings inside the file.
func (d *Document) Position(offset int) Position {
	line := d.lineAround(offset)
	before := d.source[line.Start:min(max(offset, line.Start), line.End)]
	return Position{d.LineAt(offset), utf8.RuneCountInString(before) + 1}
}

// Offset is the inverse of Position. The column after a line's last is its end.
func (d *Document) Offset(p Position) (int, error) {
	line, err := d.line(p.Line)
	if err != nil {
		return 0, err
	}
	column := 1
	for i := range d.source[line.Start:line.End] {
		if column == p.Column {
			return line.Start + i, nil
		}
		column++
	}
	if column == p.Column {
		return line.End, nil
	}
	return 0, fmt.Errorf("column %d is outside line %d, which ends at column %d", p.Column, p.Line, column)
}

// Check reports a range that is reversed, outside the file, or that cuts a
// character or a CRLF in two.
func (d *Document) Check(r Range) error {
	if r.Start > r.End {
		return fmt.Errorf("range %d:%d ends before it starts", r.Start, r.End)
	}
	if r.Start < 0 || r.End > len(d.source) {
		return fmt.Errorf("range %d:%d is outside the file, which has %d bytes", r.Start, r.End, len(d.source))
	}
	for _, at := range [...]int{r.Start, r.End} {
		switch {
		case at == 0 || at == len(d.source):
		case !utf8.RuneStart(d.source[at]):
			return fmt.Errorf("range %d:%d: byte %d is inside a character", r.Start, r.End, at)
		case d.source[at-1:at+1] == "\r\n":
			return fmt.Errorf("range %d:%d: byte %d is inside a CRLF line end", r.Start, r.End, at)
		}
	}
	return nil
}

// wholeLines widens r to the start of its first line and of the line after its last.
func (d *Document) wholeLines(r Range) Range {
	lines := Range{d.lineAround(r.Start).Start, len(d.source)}
	if next, err := d.line(d.LineAt(r.End) + 1); err == nil {
		lines.End = next.Start
	}
	return lines
}

// withoutBOM keeps the byte order mark out of a range.
func (d *Document) withoutBOM(r Range) Range {
	first := int(d.lineStarts()[0])
	return Range{max(r.Start, first), max(r.End, first)}
}

// lineEnd returns the line end in use at offset.
func (d *Document) lineEnd(offset int) string {
	starts, number := d.lineStarts(), d.LineAt(offset)
	if number = min(number, len(starts)-1); number == 0 {
		return "\n"
	}
	line, _ := d.line(number)
	return d.source[line.End:starts[number]]
}
