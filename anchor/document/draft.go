package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/internal/diff"
)

// A draft is the source around a range, cut into words, markers and the rest,
// so that words can be changed and the markers then put right.
type draft struct {
	*Document
	target, region Range
	verbatim       bool
	parts          []part
}

type role uint8

const (
	other  role = iota // source that is left as it is
	words              // one token of rendered text
	fresh              // new text, not yet escaped
	opener             // the marker or tag that starts an inline element
	closer
	object // an inline element with no text, like an image
	prefix // the "> " or indent after a line end
	edge   // where one block ends and the next starts; it has no source
)

type part struct {
	role
	start     int
	source    string
	text      string
	node      int
	chosen    bool // a token of the target's text
	continues bool // the rest of a token that markup or an escape cuts in two
	dropped   bool
}

func (d *Document) newDraft(r Range) *draft {
	w := &draft{Document: d, target: r, region: r, verbatim: d.isVerbatim(r)}
	for _, at := range [...]int{r.Start, max(r.Start, r.End-1)} {
		line := d.lineAt(at)
		if id := d.blockOf(d.innermost(Range{at, at})); id >= 0 && d.nodes[id].tag != tagPlain {
			line = d.nodes[id].outer.toRange()
		}
		w.region = Range{min(w.region.Start, line.Start), max(w.region.End, line.End)}
	}
	w.region = d.widen(w.region)
	w.addMarkers()
	w.addWords()
	slices.SortStableFunc(w.parts, func(a, b part) int { return cmp.Compare(a.start, b.start) })
	w.addRest()
	w.joinTokens()
	return w
}

func (w *draft) add(role role, node, start, end int) *part {
	w.parts = append(w.parts, part{role: role, start: start, source: w.Document.source[start:end], node: node})
	return &w.parts[len(w.parts)-1]
}

func (w *draft) addMarkers() {
	for id := range w.nodes {
		n := &w.nodes[id]
		if n.has(block) || int(n.outer.start) < w.region.Start || int(n.outer.end) > w.region.End {
			continue
		}
		switch {
		case n.has(void):
			w.add(object, id, int(n.outer.start), int(n.outer.end))
		case n.content != n.outer && (n.tag != tagCode || n.parent < 0 || w.nodes[n.parent].name != "pre" || n.written):
			w.add(opener, id, int(n.outer.start), int(n.content.start))
			if n.content.end < n.outer.end {
				w.add(closer, id, int(n.content.end), int(n.outer.end))
			}
		}
	}
}

func (w *draft) addWords() {
	inText := false // some of the target's text has gone by
	for run := range w.runsIn(w.region) {
		start, end := max(int(run.source.start), w.region.Start), min(int(run.source.end), w.region.End)
		if run.breaks && inText && start < w.target.End {
			p := w.add(edge, int(run.node), start, start)
			p.text, p.chosen = "\n", true
		}
		for start < end {
			stop := end
			if !run.atomic {
				_, length := diff.Next(w.Document.source[start:end])
				stop = start + length
				// A line end is a part by itself, to go together with the prefix after it.
				if i := strings.IndexAny(w.Document.source[start:stop], "\r\n"); i >= 0 {
					stop = start + max(i, 1)
				}
				for _, cut := range [...]int{w.target.Start, w.target.End} {
					if start < cut && cut < stop {
						stop = cut
					}
				}
			}
			p := w.add(words, int(run.node), start, stop)
			p.text = w.text[run.textAt(start, false):run.textAt(stop, true)]
			p.chosen = start >= w.target.Start && stop <= w.target.End
			inText = inText || p.chosen
			start = stop
		}
	}
}

// addRest fills the gaps between the sorted parts.
func (w *draft) addRest() {
	known := w.parts
	w.parts = make([]part, 0, len(known)+len(known)/4)
	at := w.region.Start
	for _, p := range append(known, part{start: w.region.End}) {
		if p.start < at {
			continue
		}
		if p.start > at {
			gap := w.add(other, -1, at, p.start)
			if n := len(w.parts); n > 1 && w.parts[n-2].role == words && strings.ContainsAny(w.parts[n-2].source, "\r\n") &&
				strings.Trim(gap.source, " \t>") == "" && p.role != edge {
				gap.role = prefix
			}
		}
		w.parts = append(w.parts, p)
		at = p.start + len(p.source)
	}
}

// joinTokens makes the chosen parts one per token of the rendered text: the first
// part of a token gets all its text, and the others continue it.
func (w *draft) joinTokens() {
	var text strings.Builder
	for _, p := range w.parts {
		if p.chosen {
			text.WriteString(p.text)
		}
	}
	rest, left, head := text.String(), 0, -1
	for i := range w.parts {
		p := &w.parts[i]
		if !p.chosen {
			continue
		}
		length := len(p.text)
		if left > 0 {
			w.parts[head].text += p.text
			p.chosen, p.continues = false, true
			if p.role == edge {
				w.parts[head].role = edge
			}
		} else {
			_, left = diff.Next(rest)
			head = i
		}
		rest, left = rest[length:], left-length
	}
}

// drop removes a token with all its parts, and what belongs to a line end in it.
func (w *draft) drop(i int) {
	w.dropPart(i)
	for i++; i < len(w.parts) && !w.parts[i].chosen; i++ {
		if w.parts[i].continues {
			w.dropPart(i)
		}
	}
}

func (w *draft) dropPart(i int) {
	w.parts[i].dropped = true
	if !strings.ContainsAny(w.parts[i].source, "\r\n") {
		return
	}
	if i+1 < len(w.parts) && w.parts[i+1].role == prefix {
		w.parts[i+1].dropped = true
	}
	if p := &w.parts[max(i-1, 0)]; p.role == other && isBlank(p.source) || p.role == object && w.nodes[p.node].tag == tagBreak && !w.nodes[p.node].written {
		p.dropped = true
	}
}

func (w *draft) insert(i int, text string, node int) {
	var added []part
	// White space at either end is a part by itself, so that mend can move it.
	inner := trimBlanks(text, Range{0, len(text)})
	for _, piece := range [...]string{text[:inner.Start], text[inner.Start:inner.End], text[inner.End:]} {
		if piece != "" {
			added = append(added, part{role: fresh, source: piece, text: piece, node: node})
		}
	}
	w.parts = slices.Insert(w.parts, i, added...)
}

// mend removes the markers of elements that have lost all their text, moves
// spaces out of emphasis, where Markdown allows none at the edge, and keeps the
// label of a link that was its own label.
func (w *draft) mend() {
	type element struct {
		opener        int
		changed, kept bool
	}
	var open []element
	for i := range w.parts {
		p := &w.parts[i]
		last := len(open) - 1
		switch {
		case p.role == opener:
			open = append(open, element{opener: i})
		case last < 0:
		case p.role == closer && w.parts[open[last].opener].node == p.node:
			e, n := open[last], &w.nodes[p.node]
			open = open[:last]
			switch {
			case !e.changed:
			case !e.kept:
				p.dropped, w.parts[e.opener].dropped = true, true
			case n.tag == tagLink && (p.source == "]" || p.source == "][]"):
				p.source = "][" + n.content.of(w.Document.source) + "]"
			case n.tag == tagCode && !n.written:
				refence(w.parts[e.opener : i+1])
			}
			if last > 0 {
				open[last-1].changed = open[last-1].changed || e.changed
				open[last-1].kept = open[last-1].kept || !p.dropped
			}
		default:
			open[last].changed = open[last].changed || p.dropped || p.role == fresh
			open[last].kept = open[last].kept || !p.dropped && p.role != prefix && !isBlank(p.source)
		}
	}
	w.parts = slices.DeleteFunc(w.parts, func(p part) bool { return p.dropped })
	isEmphasis := func(p part, side role) bool {
		return p.role == side && !w.nodes[p.node].written && strings.Trim(p.source, "*_~") == ""
	}
	isSpace := func(p part) bool { return p.role == prefix || p.source != "" && isBlank(p.source) }
	for i := 1; i < len(w.parts); i++ {
		for j := i; j > 0 && (isEmphasis(w.parts[j], closer) && isSpace(w.parts[j-1]) || isSpace(w.parts[j]) && isEmphasis(w.parts[j-1], opener)); j-- {
			w.parts[j], w.parts[j-1] = w.parts[j-1], w.parts[j]
		}
	}
}

// refence gives a code span more backticks than its new text has in a row.
func refence(parts []part) {
	var code strings.Builder
	for _, p := range parts[1 : len(parts)-1] {
		if !p.dropped {
			code.WriteString(p.source)
		}
	}
	text, first, last := code.String(), &parts[0], &parts[len(parts)-1]
	if !strings.Contains(text, "`") {
		return
	}
	ticks, padding := strings.Trim(first.source, blanks), ""
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if strings.Trim(text, "`") != text {
		padding = " "
	}
	first.source, last.source = ticks+padding, padding+ticks
}

// source writes the draft out.
func (w *draft) source(escape func(string) string) string {
	var out strings.Builder
	for _, p := range w.parts {
		if p.role == fresh {
			out.WriteString(w.spell(p, escape))
		} else {
			out.WriteString(p.source)
		}
	}
	return out.String()
}

// spell writes new text as its place in the source needs it.
func (w *draft) spell(p part, escape func(string) string) string {
	var inCode, inCell, oneLine bool
	for id := p.node; id >= 0 && w.format == Markdown; id = int(w.nodes[id].parent) {
		if n := &w.nodes[id]; !n.written {
			inCode = inCode || n.tag == tagCode || n.kind == "math"
			inCell = inCell || n.kind == "tableCell"
			oneLine = oneLine || inCell || n.has(heading)
		}
	}
	text := p.source
	switch {
	case !inCode:
		text = escape(text)
	case inCell:
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	if oneLine {
		return strings.ReplaceAll(text, "\n", " ")
	}
	lines, margin, lineEnd := strings.Split(text, "\n"), w.margin(p.node), w.lineEnd(w.target.Start)
	for i := 1; i < len(lines); i++ {
		if lines[i] == "" && i < len(lines)-1 {
			lines[i] = strings.TrimRight(margin, " \t")
		} else {
			lines[i] = margin + lines[i]
		}
	}
	return strings.Join(lines, lineEnd)
}

// margin returns what starts a further line of a Markdown element: the "> " of
// its quotes and the indent of its list items.
func (w *draft) margin(id int) string {
	if id = w.blockOf(id); id < 0 || w.format != Markdown {
		return ""
	}
	n := &w.nodes[id]
	start := int(n.content.start)
	if n.written || n.kind == "paragraph" || n.tag == tagPre && strings.ContainsAny(w.Document.source[n.outer.start:][:1], "`~") {
		start = int(n.outer.start)
	}
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, w.Document.source[w.lineAt(start).Start:start])
}
