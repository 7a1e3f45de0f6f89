package document

import (
	"errors"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/internal/carry"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// reword changes the draft's text to read as text.
func (w *draft) reword(text string, moveMarkers bool) error {
	var chosen []int // the parts that make up the old text
	var before []string
	for i, p := range w.parts {
		if p.chosen {
			chosen, before = append(chosen, i), append(before, p.text)
		}
	}
	if len(chosen) == 0 {
		return w.insertAlone(text)
	}
	after := cutAlike(w.withChips(diff.Split(text)), before, func(i int) int { return w.depth(w.parts[chosen[i]].node) })
	changes := changes(before, after, func(i int, token string) bool {
		switch p := &w.parts[chosen[i]]; {
		case p.text == token:
			return true
		case !isBlank(p.text) || !isBlank(token) || p.role != edge && w.keepsSpace(p.node):
			return false
		case p.breaks && !strings.Contains(token, "\n"):
			return false
		default:
			return !breaksParagraph(token) || breaksParagraph(p.text) || w.endsBlock(chosen[i])
		}
	})
	match := survivors(len(before), changes)
	for i, j := range match {
		for _, piece := range w.pieces(chosen[i]) {
			w.parts[piece].token = j + 1
		}
	}
	var marks inlines
	if moveMarkers {
		marks = w.findMarkup(chosen)
		carry.Rewording{Before: before, After: after, Match: match}.Place(marks.roots)
	}
	for _, c := range slices.Backward(changes) {
		if err := w.replace(chosen, c, after[c.newStart:c.newEnd]); err != nil {
			return err
		}
	}
	w.placeMarkers(marks)
	return nil
}

// endsBlock reports whether the token at part i is the edge between two blocks.
func (w *draft) endsBlock(i int) bool {
	if w.parts[i].role != edge {
		return false
	}
	pieces := w.pieces(i)
	for at := pieces[len(pieces)-1]; at >= 0 && (w.parts[at].role != words || isBlank(w.parts[at].text)); at-- {
		if w.parts[at].role == other && !isBlank(w.parts[at].source) {
			return true
		}
		if w.isBreak(w.parts[at]) {
			return false
		}
	}
	return true
}

var errJoinsBlocks = errors.New("the new wording would join two blocks: suggest a change to each by itself")

// replace makes one change. added is its new tokens.
func (w *draft) replace(chosen []int, c change, added []string) error {
	home := -1
	for _, i := range chosen[c.oldStart:c.oldEnd] {
		p := &w.parts[i]
		if w.endsBlock(i) {
			return errJoinsBlocks
		}
		w.drop(i)
		// New words take the plainest style among those they replace.
		if home < 0 || !isBlank(p.text) && (isBlank(w.parts[home].text) || w.depth(p.node) < w.depth(w.parts[home].node)) {
			home = i
		}
	}
	var node int
	switch {
	case len(added) == 0:
		return nil
	case home >= 0:
		node = w.parts[home].node
	case c.oldStart == 0:
		home, node = w.placeBefore(chosen[0])
	default:
		home, node = w.placeAfter(chosen[c.oldStart-1])
	}
	w.insert(home, added, c.newStart, node)
	return nil
}

// insert adds tokens before part i. first is the place of the first of them in the new wording.
func (w *draft) insert(i int, tokens []string, first, node int) {
	if w.isChip(node) {
		node = int(w.nodes[node].parent)
	}
	added := make([]part, len(tokens))
	for n, token := range tokens {
		added[n] = part{role: fresh, source: token, text: token, node: node, token: first + n + 1}
		if chip, ok := w.chips[token]; ok { // It has moved.
			added[n].role, added[n].source, added[n].node = words, chip.source, chip.node
		}
	}
	w.parts = slices.Insert(w.parts, i, added...)
}

// placeBefore and placeAfter return where new words go beside part i, and in which node:
// outside the links and emphasis of their neighbour, as far as the range allows.
func (w *draft) placeBefore(i int) (at, node int) {
	node = w.parts[i].node
	for ; i > 0 && w.parts[i-1].role == opener && w.parts[i-1].start >= w.target.Start; i-- {
		node = int(w.nodes[w.parts[i-1].node].parent)
	}
	return i, node
}

func (w *draft) placeAfter(i int) (at, node int) {
	pieces := w.pieces(i)
	i = pieces[len(pieces)-1]
	node = w.parts[i].node
	for i++; i < len(w.parts); i++ {
		p := &w.parts[i]
		if p.role == closer && p.start < w.target.End {
			node = int(w.nodes[p.node].parent)
		} else if p.role != prefix {
			break
		}
	}
	return i, node
}

// insertAlone adds text at a point, or in an element that has none.
func (w *draft) insertAlone(text string) error {
	r := w.target
	if !isBlank(w.Document.source[r.Start:r.End]) {
		return errors.New("the place has no text to reword")
	}
	node := w.innermost(r)
	for node >= 0 && !w.nodes[node].has(block) && !w.nodes[node].content.holds(r) {
		node = int(w.nodes[node].parent)
	}
	at := min(r.Start+1, r.End) // after the first space of an empty cell
	if r.End-r.Start == 1 {
		text += " "
	}
	i := slices.IndexFunc(w.parts, func(p part) bool { return p.start+len(p.source) > at })
	if i < 0 {
		i = len(w.parts)
	} else if p := w.parts[i]; p.start < at {
		w.parts = slices.Insert(w.parts, i, p)
		w.parts[i].source = p.source[:at-p.start]
		i++
		w.parts[i].source, w.parts[i].continues = p.source[at-p.start:], true
	}
	w.insert(i, diff.Split(text), 0, node)
	return nil
}
