package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// shape is what must stay the same about an element.
type shape struct {
	id, depth int
}

// shapes lists the elements, leaving out those that come and go by themselves:
// the paragraphs of a loose list, and links that are only an address in the text.
func (d *Document) shapes() []shape {
	depths := make([]int, len(d.nodes))
	var shapes []shape
	for id := range d.nodes {
		n := &d.nodes[id]
		if n.parent >= 0 {
			depths[id] = depths[n.parent]
		}
		inItem := n.tag == tagP && n.parent >= 0 && d.nodes[n.parent].kind == "listItem"
		isAddress := n.tag == tagLink && n.content == n.outer && !strings.HasPrefix(n.outer.of(d.source), "[")
		if n.tag != tagIgnored && (n.written || !inItem && !isAddress) {
			depths[id]++
			shapes = append(shapes, shape{id, depths[id]})
		}
	}
	return shapes
}

// inlinesAt takes out of shapes the inline elements that touch r, which an edit may reorder.
func (d *Document) inlinesAt(shapes []shape, r Range) (rest []shape, inlines []int) {
	rest = slices.DeleteFunc(shapes, func(s shape) bool {
		n := &d.nodes[s.id]
		if int(n.outer.end) < r.Start || int(n.outer.start) > r.End || slices.ContainsFunc(d.nodes[s.id:n.after], func(n node) bool { return n.has(block) }) {
			return false
		}
		inlines = append(inlines, s.id)
		return true
	})
	return rest, inlines
}

// identity is what an inline element keeps wherever it moves. target, if given, is its new address.
func (d *Document) identity(id int, target string) string {
	identity := []string{d.nodes[id].name, d.nodes[id].kind}
	for _, a := range d.attributesOf(id) {
		if a.name == "href" {
			a.value = cmp.Or(target, a.value)
		}
		identity = append(identity, a.name, a.value)
	}
	return strings.Join(identity, "\x00")
}

// keepsElements reports whether the result has the document's elements, less those that the edits empty. Inline ones at the
// edit may change places, and a paragraph may be split if the new text has a blank line.
func (d *Document) keepsElements(result *Document, g goal, edits []Edit) bool {
	edited, editedNow := extent(g.r, edits)
	old, oldInlines := d.inlinesAt(d.shapes(), edited)
	now, nowInlines := result.inlinesAt(result.shapes(), editedNow)
	maySplit := blankLines().MatchString(g.text)
	same := func(a, b shape) bool {
		x, y := &d.nodes[a.id], &result.nodes[b.id]
		if isApart := int(x.outer.end) < edited.Start || int(x.outer.start) > edited.End; isApart && !d.ignoresNotes {
			before, after := x.text.of(d.text), y.text.of(result.text)
			if before != after && plaintext.OneLine(before) != plaintext.OneLine(after) || x.parent < 0 && int(x.after)-a.id != int(y.after)-b.id {
				return false
			}
		}
		return a.depth == b.depth && x.name == y.name && x.kind == y.kind &&
			(x.name == "ol" || slices.Equal(d.attributesOf(a.id), result.attributesOf(b.id)))
	}
	mayGo := func(id int) bool {
		s := d.nodes[id].outer.toRange()
		return s.Start < edited.End && edited.Start < s.End && d.emptiedBy(id, edited) || edited.Start <= s.Start && s.End <= edited.End
	}
	spare, needed := map[string]int{}, map[string]int{}
	for _, id := range oldInlines {
		identity := d.identity(id, g.targets[id])
		if spare[identity]++; !mayGo(id) {
			needed[identity]++
		}
	}
	for _, id := range nowInlines {
		identity := result.identity(id, "")
		spare[identity]--
		needed[identity]--
	}
	for identity := range spare {
		if spare[identity] < 0 || needed[identity] > 0 {
			return false
		}
	}
	for len(old) > 0 && len(now) > 0 && int(d.nodes[old[0].id].outer.start) < edited.Start && !mayGo(old[0].id) {
		if !same(old[0], now[0]) {
			return false
		}
		old, now = old[1:], now[1:]
	}
	// From the end, an element that can stay is matched before one that was to go.
	for _, o := range slices.Backward(old) {
		for maySplit && len(now) > 0 && !same(o, now[len(now)-1]) && result.nodes[now[len(now)-1].id].tag == tagP {
			now = now[:len(now)-1]
		}
		if len(now) > 0 && same(o, now[len(now)-1]) {
			now = now[:len(now)-1]
		} else if !mayGo(o.id) {
			return false
		}
	}
	return !slices.ContainsFunc(now, func(s shape) bool { return !maySplit || result.nodes[s.id].tag != tagP })
}
