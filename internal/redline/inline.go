package redline

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A pen writes tokens into a node, and opens the inline elements around them as it goes.
type pen struct {
	root   *node
	open   []*part
	copies []*node
}

// enter makes some elements the open ones, and returns the innermost.
func (w *pen) enter(elements []*part) *node {
	shared := len(sharedStart(w.open, elements))
	w.open, w.copies = w.open[:shared], w.copies[:shared]
	for _, e := range elements[shared:] {
		w.open, w.copies = append(w.open, e), append(w.copies, w.top().add(shellOf(e)))
	}
	return w.top()
}

func (w *pen) top() *node {
	if len(w.copies) == 0 {
		return w.root
	}
	return w.copies[len(w.copies)-1]
}

func sharedStart(a, b []*part) []*part {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// write adds a token inside some elements, and inside a mark such as "ins" if one is given.
func (w *pen) write(t token, elements []*part, mark string) {
	into := w.enter(elements)
	if mark != "" {
		if last := len(into.kids) - 1; last >= 0 && into.kids[last].mark == mark {
			into = into.kids[last]
		} else {
			into = into.add(markNode(mark))
		}
	}
	if t.atom != nil {
		into.add(copyOf(t.atom))
	} else {
		into.addText(t.text, t.of.side, source{t.of.holder.ID, t.start})
	}
}

// weave lays a run's old text into its new one. It reports whether they differ, and what the old markup was.
func (m *merger) weave(old, now *part) (woven *node, differs bool, remarks []string) {
	// Bare words that differ need not be compared one by one for a list, unless only their wrapping may.
	if m.sparse && len(old.kids) == 1 && len(now.kids) == 1 && old.kids[0].isText() && now.kids[0].isText() &&
		strings.ReplaceAll(old.text, " ", "") != strings.ReplaceAll(now.text, " ", "") {
		return &node{}, true, nil
	}
	a, b := old.tokens(), now.tokens()
	var hunks []diff.Hunk
	var quiet map[diff.Hunk]bool
	if now.verbatim {
		hunks = compareCode(a, b)
	} else {
		hunks, quiet = compareProse(a, b)
	}
	w := &pen{root: &node{}}
	pathAt := func(j int) []*part {
		if j < 0 || j >= len(b) {
			return nil
		}
		return b[j].path.elements
	}
	// A remark goes before the token j, outside what ends there.
	remark := func(j int, text string) {
		if !slices.Contains(remarks, text) {
			remarks = append(remarks, text)
		}
		if !now.verbatim {
			w.enter(sharedStart(w.open, pathAt(j))).add(remarkNode(text))
		}
	}
	i, j := 0, 0
	for _, h := range append(hunks, diff.Hunk{A0: len(a), A1: len(a), B0: len(b), B1: len(b)}) {
		for j < h.B0 {
			end := j + 1
			for end < h.B0 && a[i+end-j].path.meaning == a[i].path.meaning && b[end].path.meaning == b[j].path.meaning {
				end++
			}
			mark := ""
			if a[i].path.meaning != b[j].path.meaning && slices.ContainsFunc(b[j:end], func(t token) bool { return !t.isSpace() }) {
				mark, differs = "span", true
			}
			for _, t := range b[j:end] {
				if now.verbatim {
					w.write(t, t.path.elements, "")
				} else {
					w.write(t, t.path.elements, mark)
				}
			}
			if mark != "" {
				remark(end, m.wasInline(a[i].path, b[j].path))
			}
			i, j = i+end-j, end
		}
		gone, come, mark := a[h.A0:h.A1], b[h.B0:h.B1], "ins"
		if i, j = h.A1, h.B1; quiet[h] {
			gone, mark = nil, ""
		}
		differs = differs || !quiet[h] && len(gone)+len(come) > 0
		w.strike(gone, pathAt(h.B0-1), pathAt(h.B0))
		for _, t := range come {
			w.write(t, t.path.elements, mark)
		}
		for _, text := range m.replaced(gone, come) {
			remark(j, text)
		}
	}
	if now.verbatim {
		for _, text := range remarks {
			w.root.add(remarkNode(text))
		}
	}
	return w.root, differs, remarks
}

// strike writes removed tokens between two new ones, whose paths are given. They go inside the new elements that mean
// what their own did, so that a word taken out of a link is shown in that link.
func (w *pen) strike(gone []token, before, after []*part) {
	if len(gone) == 0 {
		return
	}
	alike := func(old, now []*part) (n int) {
		for n < len(old) && n < len(now) && old[n].meaning() == now[n].meaning() {
			n++
		}
		return n
	}
	around, own := sharedStart(before, after), gone[0].path.elements
	for _, t := range gone {
		own = sharedStart(own, t.path.elements)
	}
	for _, beside := range [][]*part{before, after} {
		if n := alike(own, beside); n > len(around) {
			around = beside[:n]
		}
	}
	inLink := slices.ContainsFunc(around, func(e *part) bool { return e.Tag == "a" })
	inner := &pen{root: w.enter(around).add(markNode("del"))}
	for _, t := range gone {
		rest := slices.Clone(t.path.elements[alike(t.path.elements, around):])
		inner.write(t, slices.DeleteFunc(rest, func(e *part) bool { return inLink && e.Tag == "a" }), "")
	}
}
