package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A draft is the source around a range, cut into words, markers and the rest,
// so that words can be changed and the markers then put right.
type draft struct {
	*Document
	target, region Range
	verbatim       bool
	parts          []part
	chips          map[string]part // the syntax in the target, by its text
	targets        map[int]string  // the new address of each link whose text is its address
}

// A role is what a part is in the source.
type role uint8

const (
	other  role = iota // source that is left as it is
	words              // one token of rendered text
	fresh              // new text, not yet escaped
	opener             // the marker or tag that starts an inline element
	closer
	object // an inline element with no text, like an image
	prefix // the "> " or indent after a line end
	edge   // where one block or line ends and the next starts; it has no source
)

// A part is a piece of a draft. Their sources, joined, are the draft's.
type part struct {
	role
	start     int
	source    string
	text      string
	node      int
	chosen    bool // a token of the target's text
	continues bool // the rest of a token that markup or an escape cuts in two
	dropped   bool
	breaks    bool // white space that shows as a line break
	token     int  // which token of the new wording it is part of, from 1
}

func (d *Document) newDraft(r Range) *draft {
	w := &draft{Document: d, target: r, region: r, verbatim: d.isVerbatim(r), targets: map[int]string{}, chips: map[string]part{}}
	for _, at := range [...]int{r.Start, max(r.Start, r.End-1)} {
		line := d.lineAround(at)
		if id := d.blockOf(d.innermost(Range{at, at})); id >= 0 {
			line = d.nodes[id].outer.toRange()
		}
		w.region = w.region.hull(line)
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
			p.text, p.chosen, p.breaks = "\n", true, true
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
// part of a token gets all its text, and the others continue it. A word that markup
// cuts, like "`Provider`s", stays in pieces, which can then change apart.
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
			if left > 0 && (p.role == opener || p.role == closer) && !isBlank(w.parts[head].text) {
				left = 0
			}
			continue
		}
		length := len(p.text)
		p.breaks = p.breaks || i > 0 && w.isBreak(w.parts[i-1]) && isBlank(p.text)
		if left > 0 && !isBlank(p.text) && w.isNoteMark(p.node) != w.isNoteMark(w.parts[head].node) {
			left = 0
		}
		if left > 0 {
			w.parts[head].text += p.text
			w.parts[head].breaks = w.parts[head].breaks || p.breaks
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

func (w *draft) isBreak(p part) bool { return p.role == object && w.nodes[p.node].tag == tagBreak }

// isNoteMark reports whether a node is the link in a footnote's mark.
func (d *Document) isNoteMark(id int) bool {
	return id >= 0 && d.nodes[id].parent >= 0 && d.nodes[d.nodes[id].parent].tag == tagNoteMark
}

// pieces returns the parts of the token that starts at part i.
func (w *draft) pieces(i int) []int {
	all := []int{i}
	for i++; i < len(w.parts) && !w.parts[i].chosen; i++ {
		if w.parts[i].continues {
			all = append(all, i)
		}
	}
	return all
}

// drop removes a token with all its parts, and what belongs to a line end in it.
func (w *draft) drop(i int) {
	for _, piece := range w.pieces(i) {
		w.dropPart(piece)
		if w.parts[piece].role != edge {
			continue
		}
		for at := piece - 1; at >= 0 && (w.parts[at].role != words || isBlank(w.parts[at].text)); at-- {
			w.parts[at].dropped = w.parts[at].dropped || w.isBreak(w.parts[at])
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
	if p := &w.parts[max(i-1, 0)]; p.role == other && isBlank(p.source) || w.isBreak(*p) && !w.nodes[p.node].written {
		p.dropped = true
	}
}
