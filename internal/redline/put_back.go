package redline

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// PutBack returns the edit of the new source that takes back the differences which an element shows. It reports false
// if no one edit does, as for a move, a table's column, or a link whose definition is elsewhere.
func (p *Page) PutBack(element int) (document.Edit, bool) {
	blocks := p.BlocksAt(element)
	if len(blocks) == 0 {
		return document.Edit{}, false
	}
	before, after := p.docs[Old].Source(), p.docs[New].Source()
	first, last := blocks[0], blocks[len(blocks)-1]
	old, now := document.Range{Start: first.Old.Start, End: last.Old.End}, document.Range{Start: first.New.Start, End: last.New.End}
	ok := first.Kind != Moved && old.Start <= old.End && now.Start <= now.End
	switch {
	case !ok || p.docs[New].Format() == document.Plain:
	case first.Kind == Added:
		now, ok = withGap(after, now, strings.Trim(after[now.End:], blanks) != "")
	case first.Kind == Removed:
		// It goes before the line of the block that follows it, or else after the line of the one before.
		start := strings.LastIndex(after[:now.Start], "\n") + 1
		isBefore := strings.Trim(after[start:now.Start], " \t>\ufeff") == ""
		if old, ok = withGap(before, old, isBefore); isBefore {
			now = document.Range{Start: start, End: start}
		}
	}
	if !ok || before[old.Start:old.End] == after[now.Start:now.End] {
		return document.Edit{}, false
	}
	return document.Edit{Range: now, Text: before[old.Start:old.End]}, true
}

// withGap widens a block to its lines and the blank ones below them, or above them. It reports false if it shares a line.
func withGap(source string, r document.Range, below bool) (document.Range, bool) {
	const filler = " \t\r>\ufeff"
	lineStart := func(at int) int { return strings.LastIndex(source[:at], "\n") + 1 }
	r.End = r.Start + len(strings.TrimRight(source[r.Start:r.End], blanks))
	rest, _, _ := strings.Cut(source[r.End:], "\n")
	if strings.Trim(source[lineStart(r.Start):r.Start]+rest, filler) != "" {
		return r, false
	}
	r.Start = lineStart(r.Start)
	if next := len(source) - len(strings.TrimLeft(source[r.End:], filler+"\n")); below {
		r.End = max(lineStart(next), r.End)
	} else {
		r.Start = len(strings.TrimRight(source[:r.Start], filler+"\n"))
	}
	return r, true
}
