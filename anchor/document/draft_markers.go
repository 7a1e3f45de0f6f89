package document

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/internal/carry"
)

// An inline is an element whose markers follow its words through a rewording.
type inline struct {
	carry.Span
	node             int
	opening, closing part  // both zero for a footnote's mark, which is one token
	text             Range // its source from the first word to the last
}

// inlines are those of a draft's target, outer ones first.
type inlines struct {
	all   []*inline
	roots []*carry.Span
}

// findMarkup lists the elements that have a marker in the target, and nothing but text in them.
// chosen gives the part of each old token.
func (w *draft) findMarkup(chosen []int) (found inlines) {
	inTarget := func(p part) bool { return p.start >= w.target.Start && p.start < w.target.End }
	w.eachElement(func(first, last int) {
		e := &inline{node: w.parts[first].node, opening: w.parts[first], closing: w.parts[last]}
		e.Old.From, _ = slices.BinarySearch(chosen, first)
		e.Old.To, _ = slices.BinarySearch(chosen, last)
		for !e.Old.Empty() && isBlank(w.parts[chosen[e.Old.From]].text) {
			e.Old.From++
		}
		for !e.Old.Empty() && isBlank(w.parts[chosen[e.Old.To-1]].text) {
			e.Old.To--
		}
		e.TiedLeft, e.TiedRight = !inTarget(e.opening), !inTarget(e.closing)
		if e.Old.Empty() || e.TiedLeft && e.TiedRight ||
			slices.ContainsFunc(w.parts[first:last], func(p part) bool { return p.role == other || p.role == object || p.role == edge }) {
			return
		}
		e.text = Range{w.parts[chosen[e.Old.From]].start, w.parts[chosen[e.Old.To-1]].start}
		e.Target = w.Attribute(e.node, "href")
		if n := &w.nodes[e.node]; n.tag == tagCode || n.kind == "math" || n.name == "kbd" || w.showsAddress(e.node) {
			e.Kind = carry.Code
		}
		found.all = append(found.all, e)
	})
	for token, i := range chosen {
		if p := w.parts[i]; w.isNoteMark(p.node) && p.role == words {
			found.all = append(found.all, &inline{Span: carry.Span{Kind: carry.Symbol, Old: carry.Extent{From: token, To: token + 1}}, node: p.node})
		}
	}
	slices.SortFunc(found.all, func(a, b *inline) int { return a.node - b.node })
	var open []*inline
	for _, e := range found.all {
		for len(open) > 0 && e.node >= int(w.nodes[open[len(open)-1].node].after) {
			open = open[:len(open)-1]
		}
		siblings := &found.roots
		if len(open) > 0 {
			siblings = &open[len(open)-1].Children
		}
		*siblings, open = append(*siblings, &e.Span), append(open, e)
	}
	return found
}

// placeMarkers takes the markers of inlines out, and puts them around the tokens that are now theirs.
func (w *draft) placeMarkers(found inlines) {
	if len(found.all) == 0 {
		return
	}
	moves := map[int]*inline{}
	for _, e := range found.all {
		moves[e.node] = e
	}
	w.parts = slices.DeleteFunc(w.parts, func(p part) bool {
		e := moves[p.node]
		return p.dropped || e != nil && (p.role == opener && !e.TiedLeft || p.role == closer && !e.TiedRight)
	})
	firstOf, lastOf := map[int]int{}, map[int]int{} // the parts of each new token, counted from 1
	for i, p := range w.parts {
		if _, seen := firstOf[p.token]; !seen {
			firstOf[p.token] = i
		}
		lastOf[p.token] = i
	}
	w.restyle(found, moves)

	opens, closes := map[int][]part{}, map[int][]part{} // by the part that they stand before
	for _, e := range found.all {
		from, to := firstOf[e.New.From+1], lastOf[e.New.To]+1
		switch {
		case e.Kind == carry.Symbol || e.New.Empty() && !e.TiedLeft && !e.TiedRight:
			continue
		case e.New.Empty(): // It keeps only what lies outside the wording.
			from, to = lastOf[len(lastOf)-1]+1, firstOf[1]
		default:
			// White space that was just inside it stays so, as in "<a> Home </a>".
			for from > 0 && isOldSpace(w.parts[from-1], e.opening.start, e.text.Start) {
				from--
			}
			for to < len(w.parts) && isOldSpace(w.parts[to], e.text.End, e.closing.start) {
				to++
			}
		}
		if !e.TiedLeft {
			opens[from] = append(opens[from], e.opening)
		}
		if !e.TiedRight {
			closes[to] = slices.Insert(closes[to], 0, e.closing)
		}
	}
	var placed []part
	for i, p := range w.parts { // The last part is an empty one, so nothing closes after it.
		placed = append(append(append(placed, closes[i]...), opens[i]...), p)
	}
	w.parts = placed
}

func isOldSpace(p part, from, to int) bool {
	return p.role == words && isBlank(p.text) && from <= p.start && p.start < to
}

// restyle gives each token the node that it is now in. An old one that enters or leaves code is spelt again.
func (w *draft) restyle(found inlines, moves map[int]*inline) {
	homes := map[int]*inline{}
	for _, e := range found.all {
		for token := e.New.From; token < e.New.To; token++ {
			homes[token+1] = e
		}
	}
	for i := range w.parts {
		p := &w.parts[i]
		if p.token == 0 || p.role == edge {
			continue
		}
		node, home := p.node, homes[p.token]
		for up := node; up >= 0 && !w.nodes[up].has(block); up = int(w.nodes[up].parent) {
			if moves[up] != nil {
				node = int(w.nodes[up].parent)
			}
		}
		if home != nil {
			node = home.node
		}
		switch {
		case home != nil && home.Kind == carry.Symbol:
			p.role, p.source = words, w.nodes[node].outer.of(w.Document.source)
		case p.role == words && !isBlank(p.text) && (w.isLiteral(node) != w.isLiteral(p.node) || w.isNoteMark(p.node)):
			if p.role, p.source = fresh, p.text; p.continues {
				p.source = ""
			}
		}
		p.node = node
	}
}
