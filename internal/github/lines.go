package github

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Lines are counted here as git counts them: only a line feed ends one.

// linesRange returns some lines of a source, without a byte order mark or the last one's end.
func linesRange(source string, first, last int) (r document.Range, ok bool) {
	offset, n := 0, 0
	for line := range strings.Lines(source) {
		if n++; n == first {
			r.Start = offset
		}
		if n == last {
			r.Start = max(r.Start, plaintext.BOMLength(source))
			r.End = offset + len(withoutLineEnd(line))
			return r, 0 < first && first <= last
		}
		offset += len(line)
	}
	return r, false
}

func withoutLineEnd(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// linesOf returns the lines that a range lies on. One that ends with a line does not lie on the next.
func linesOf(source string, r document.Range, side string) api.Lines {
	lineOf := func(offset int) int { return 1 + strings.Count(source[:max(0, min(offset, len(source)-1))], "\n") }
	return api.Lines{Side: side, First: lineOf(r.Start), Last: lineOf(max(r.Start, r.End-1))}
}

// withLineEnd widens whole lines over what must go with them if they are removed.
func withLineEnd(source string, r document.Range) document.Range {
	if i := strings.IndexByte(source[r.End:], '\n'); i >= 0 {
		r.End += i + 1
	} else {
		r.Start = len(withoutLineEnd(source[:r.Start]))
	}
	return r
}

// trimmed returns a range without the white space at its ends.
func trimmed(source string, r document.Range) document.Range {
	r.End = r.Start + len(strings.TrimRight(source[r.Start:r.End], " \t\r\n"))
	r.Start = r.End - len(strings.TrimLeft(source[r.Start:r.End], " \t\r\n"))
	return r
}

// asWholeLines returns the lines of a source that hold a range and some edits, and those lines as the edits leave them,
// each with a line end. It fails for edits that no replacement of whole lines can make, such as to the last line end.
func asWholeLines(source string, r document.Range, edits []document.Edit) (at api.Lines, replacement string, ok bool) {
	want := document.Apply(source, edits)
	at = linesOf(source, document.Range{Start: min(r.Start, edits[0].Range.Start), End: max(r.End, edits[len(edits)-1].Range.End)}, api.Right)
	lines := strings.SplitAfter(source, "\n")
	for _, at.Last = range []int{at.Last, at.Last + 1} { // Edits that take a line end join the next line to the last.
		if at.Last > len(lines) || lines[at.Last-1] == "" {
			break
		}
		rest, starts := strings.CutPrefix(want, strings.Join(lines[:at.First-1], ""))
		rest, ends := strings.CutSuffix(rest, strings.Join(lines[at.Last:], ""))
		isEnded, wasEnded := strings.HasSuffix(rest, "\n"), strings.HasSuffix(lines[at.Last-1], "\n")
		if starts && ends && (isEnded == wasEnded && rest != "" || rest == "" && wasEnded) {
			if !wasEnded {
				rest += "\n"
			}
			return at, plaintext.CRLFToLF(rest), true
		}
	}
	return at, "", false
}
