package redline

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// PutBack returns the edit of the new source that takes back the differences which an element shows. It reports false
// if no one edit does, as for a move, a table's column, a notebook's output, or a link whose definition is elsewhere.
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
	case p.docs[New].Format() == document.Notebook: // Its lines are strings in JSON.
		ok = first.Kind != Added && first.Kind != Removed && isInCell(p.docs[Old], old) && isInCell(p.docs[New], now)
	case first.Kind == Added:
		// The smaller gap goes with it, so that a list keeps the blank line above or below it.
		above, _ := withGap(after, now, false)
		below, whole := withGap(after, now, true)
		isLast, isFirst := strings.Trim(after[now.End:], blanks) == "", above.Start == 0
		if now, ok = below, whole; !isFirst && (isLast || above.End-above.Start < below.End-below.Start) {
			now = above
		}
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
	return document.Edit{Range: now, Text: p.docs[Old].Excerpt(old)}, true
}

func isInCell(notebook *document.Document, r document.Range) bool {
	cell, ok := notebook.CellAt(r.Start)
	return ok && cell.Holds(r)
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
