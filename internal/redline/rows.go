package redline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

const (
	// context is how many unchanged lines are shown on each side of a change, and step how many more one click shows.
	context = 3
	step    = 20
	// maxRows is the most rows in a chunk of changed lines, so that a new file of any length is laid out a part at a time.
	maxRows = 60
	// maxMarked is the longest line, in bytes, whose words are compared. A longer one is minified.
	maxMarked = 4 << 10
)

// Lines returns the line diff of two sources, which were parsed as [document.Plain]. Every line of both is on the page.
// A chunk is <div class="lines">, and those far from any change are <div class="quiet lines">.
func Lines(before, after *document.Document, o LineOptions) *Page {
	c := compareLines(before, after, o)
	w := &rowWriter{comparison: c, page: newPage(before, after, c.blocks()), split: o.SideBySide}
	for n, h := range c.hunks {
		w.unchanged(h.B0, n > 0, true)
		w.changed(h, w.page.Blocks[n])
	}
	w.unchanged(len(c.lines[New]), len(c.hunks) > 0, false)
	return w.page.finish()
}

// A rowWriter adds a comparison's rows to a page, from top to bottom.
type rowWriter struct {
	*comparison
	page  *Page
	split bool
	at    [2]int // the next line of each side
}

// flush adds a chunk with some lines of each side.
func (w *rowWriter) flush(class string, rows []*node, olds, news int) {
	n := &node{tag: "div", attributes: []string{`class="` + class + `"`, fmt.Sprintf(`data-lines="%d %d"`, olds, news)}, kids: rows}
	w.page.addChunk(n, fmt.Sprintf(` style="counter-reset: old %d new %d"`, w.at[Old], w.at[New]))
	w.at[Old], w.at[New] = w.at[Old]+olds, w.at[New]+news
}

// unchanged writes the lines up to one of the new side. after and before say whether a change lies at each end.
func (w *rowWriter) unchanged(end int, after, before bool) {
	from, to := w.at[New], end
	if after {
		from += context
	}
	if before {
		to -= context
	}
	if to-from <= context || !after && !before {
		from, to = end, end
	}
	for w.at[New] < end {
		class, stop := "lines", min(end, w.at[New]+maxRows)
		if at := w.at[New]; at < from {
			stop = min(stop, from)
		} else if at < to {
			// The last chunk is a whole step, as the first is, since a fold opens from both ends.
			if class, stop = "quiet lines", min(to, at+step); to-at > step && to-at < 2*step {
				stop = to - step
			}
		}
		var rows []*node
		for i := range stop - w.at[New] {
			old, now := w.at[Old]+i, w.at[New]+i
			cell := w.cell(New, now, "", nil)
			if w.split {
				rows = append(rows, row(w.twin(old, now), cell))
			} else {
				cell.elements[Old] = w.element(Old, old)
				cell.attributes[0] = `class="line old new"`
				rows = append(rows, cell)
			}
		}
		w.flush(class, rows, len(rows), len(rows))
	}
}

// twin is an unchanged line in the left column. It stands for the new line, so that a comment on it is an ordinary one.
func (w *rowWriter) twin(old, now int) *node {
	n := w.cell(New, now, "", nil)
	n.elements[Old], n.attributes[0] = w.element(Old, old), `class="line old"`
	return n
}

func row(cells ...*node) *node {
	for i := range cells {
		if cells[i] == nil {
			cells[i] = &node{tag: "span", attributes: []string{`class="gap"`}}
		}
	}
	return &node{tag: "span", attributes: []string{`class="row"`}, kids: cells}
}

func (w *rowWriter) changed(h diff.Hunk, b *Block) {
	olds, news := w.texts(Old, h.A0, h.A1), w.texts(New, h.B0, h.B1)
	pairs := pairLines(olds, news)
	marks := [2]map[int][][2]int{{}, {}}
	for _, p := range pairs {
		marks[Old][p.A], marks[New][p.B] = changedWords(olds[p.A], news[p.B])
	}
	var cells [2][]*node
	for side, kind := range []Kind{Removed, Added} {
		for i := range []int{len(olds), len(news)}[side] {
			cell := w.cell(Side(side), w.at[side]+i, kind, marks[side][i])
			cell.blocks, cells[side] = []*Block{b}, append(cells[side], cell)
		}
	}
	w.remarkOnEnds(h, cells)
	stops := pairs
	if !w.split {
		stops = []diff.Pair{{A: len(olds)}} // All the old lines come first.
	}
	links := sideBySide(append(stops, diff.Pair{A: len(olds), B: len(news)}))
	first := len(w.page.elements)
	for some := range slices.Chunk(links, maxRows) {
		var rows []*node
		var counts [2]int
		for _, l := range some {
			var both [2]*node
			for side, line := range [2]int{l.old, l.now} {
				if line >= 0 {
					both[side] = cells[side][line]
					counts[side]++
				}
			}
			if w.split {
				rows = append(rows, row(both[:]...))
			} else {
				rows = append(rows, slices.DeleteFunc(both[:], func(n *node) bool { return n == nil })...)
			}
		}
		w.flush("lines", rows, counts[Old], counts[New])
	}
	b.Element = first
}

// remarkOnEnds tells of what cannot be seen: a line end that differs or is missing, and a byte order mark.
func (w *rowWriter) remarkOnEnds(h diff.Hunk, cells [2][]*node) {
	endOf := func(line string) string { return line[len(strings.TrimRight(line, "\r\n")):] }
	for side, first := range [2]int{h.A0, h.B0} {
		others := [2][]string{w.lines[New][h.B0:h.B1], w.lines[Old][h.A0:h.A1]}[side]
		for i, cell := range cells[side] {
			line := w.lines[side][first+i]
			switch end := endOf(line); {
			case end == "":
				cell.add(remarkNode("no line end"))
			case len(others) == len(cells[side]) && end != "\n" && line != others[i] && strings.TrimRight(line, "\r\n") == strings.TrimRight(others[i], "\r\n"):
				cell.add(remarkNode(strings.NewReplacer("\r", "CR", "\n", "LF").Replace(end)))
			}
			if strings.HasPrefix(line, plaintext.BOM) && first+i == 0 {
				cell.add(remarkNode("byte order mark"))
			}
		}
	}
}

// changedWords returns the stretches of each of two lines that the other lacks, or none if they have little in common.
func changedWords(old, now string) (olds, news [][2]int) {
	if max(len(old), len(now)) > maxMarked {
		return nil, nil
	}
	a, b := diff.Split(old), diff.Split(now)
	hunks, isRewrite := compareWords(a, b)
	if isRewrite {
		return nil, nil
	}
	offset := func(words []string) int { return len(strings.Join(words, "")) }
	for _, h := range hunks {
		olds, news = append(olds, [2]int{offset(a[:h.A0]), offset(a[:h.A1])}), append(news, [2]int{offset(b[:h.B0]), offset(b[:h.B1])})
	}
	return olds, news
}

func (w *rowWriter) element(side Side, line int) *document.Element {
	e, _ := w.docs[side].Element(line)
	return &e
}

// cell returns one line, with some stretches of it marked.
func (w *rowWriter) cell(side Side, line int, kind Kind, marks [][2]int) *node {
	n := &node{tag: "span", kind: kind, attributes: []string{`class="line ` + [2]string{"old", "new"}[side] + `"`}}
	n.elements[side] = w.element(side, line)
	text, start, at := w.text(side, line), w.docs[side].TextSpan(line).Start, 0
	upTo := func(end int, into *node) {
		if at < end {
			into.addText(text[at:end], side, source{line, start + at})
		}
		at = end
	}
	for _, mark := range marks {
		if upTo(mark[0], n); mark[0] < mark[1] {
			upTo(mark[1], n.add(&node{tag: [2]string{"del", "ins"}[side], attributes: []string{`class="diff"`}}))
		}
	}
	upTo(len(text), n)
	return n
}
