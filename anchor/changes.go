package anchor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Change is one block that differs between two revisions.
type Change struct {
	// Old and New are the element ids of a block that holds text itself: a
	// paragraph, an item, a cell, a code block. One is -1 if it was added or removed.
	Old, New int
	// At is where it stands, or stood, in the new source.
	At int
}

// Changes returns the blocks that differ other than in their wrapping, and the runs of blocks that
// changed places, edited or not. Both are in the order of the new revision. Of two runs that passed
// each other, the one with fewer blocks is said to have moved.
func Changes(before, after *document.Document) (edited []Change, moved [][]Change) {
	return NewResolver(nil).Changes(before, after)
}

// Changes is like the function [Changes], but reuses the resolver's work on after.
func (r *Resolver) Changes(before, after *document.Document) (edited []Change, moved [][]Change) {
	a := align(newLayout(before, nil), r.cacheOf(after).layout, new(tally))
	a.pairTheRest()
	c := comparison{alignment: a, before: before, after: after, partners: map[int]int{}, origins: map[int]int{}}
	olds, news := blocksOf(a.old), blocksOf(a.now)
	c.pairBlocks(olds)
	c.pairEqual(olds, news)
	c.pairRewritten(olds)
	return c.edited(olds, news), c.moved(olds, news)
}

func (c *comparison) edited(olds, news []blockUnits) []Change {
	var removed []Change
	sources := make(map[int]string, len(olds))
	for _, b := range olds {
		sources[b.element] = c.old.source[b.Start:b.End]
		if _, ok := c.partners[b.element]; !ok {
			for _, id := range cellsOf(c.before, b.element) {
				removed = append(removed, Change{id, none, c.whereRemoved(b)})
			}
		}
	}
	for _, b := range news {
		if old, ok := c.origins[b.element]; ok {
			c.compare(cellsOf(c.before, old), cellsOf(c.after, b.element), sources[old], c.now.source[b.Start:b.End])
		} else {
			c.compare(nil, cellsOf(c.after, b.element), "", "")
		}
	}
	changes := slices.Concat(removed, c.changes)
	slices.SortStableFunc(changes, func(x, y Change) int { return cmp.Compare(x.At, y.At) })
	return changes
}

func (c *comparison) moved(olds, news []blockUnits) [][]Change {
	// Blocks are compared by their old text, so that twins which were paired crosswise have not moved.
	texts, ranks := map[int]string{}, map[int]int{}
	var was, is []string
	for _, b := range olds {
		texts[b.element] = essence(c.old.source[b.Start:b.End])
		was = append(was, texts[b.element])
		if _, ok := c.partners[b.element]; ok {
			ranks[b.element] = len(ranks)
		}
	}
	news = slices.DeleteFunc(slices.Clone(news), func(b blockUnits) bool { _, ok := c.origins[b.element]; return !ok })
	for _, b := range news {
		is = append(is, texts[c.origins[b.element]])
	}
	var moves [][]Change
	stayed := diff.Match(is, was)
	for i, b := range news {
		if stayed[i] != none {
			continue
		}
		old := c.origins[b.element]
		if i == 0 || stayed[i-1] != none || ranks[c.origins[news[i-1].element]]+1 != ranks[old] {
			moves = append(moves, nil)
		}
		from := cellsOf(c.before, old)
		for n, id := range cellsOf(c.after, b.element) {
			if e, _ := c.after.Element(id); n < len(from) {
				moves[len(moves)-1] = append(moves[len(moves)-1], Change{from[n], id, e.Content.Start})
			}
		}
	}
	return moves
}

// A blockUnits is an element with the units [first, end) that it is made of.
type blockUnits struct {
	document.Range
	element, first, end int
}

func blocksOf(l *layout) []blockUnits {
	var blocks []blockUnits
	for i, u := range l.units {
		if n := len(blocks); n > 0 && blocks[n-1].element == int(u.element) {
			blocks[n-1].end, blocks[n-1].End = i+1, int(u.end)
		} else if u.element != none {
			blocks = append(blocks, blockUnits{l.rangeOf(i), int(u.element), i, i + 1})
		}
	}
	return blocks
}

type comparison struct {
	*alignment
	before, after     *document.Document
	partners, origins map[int]int // element ids, both ways
	changes           []Change
}

func (c *comparison) pair(old, now int) {
	_, oldTaken := c.partners[old]
	if _, newTaken := c.origins[now]; !oldTaken && !newTaken && now != none {
		c.partners[old], c.origins[now] = now, old
	}
}

// pairBlocks gives each old block the new one that took most of its source.
func (c *comparison) pairBlocks(olds []blockUnits) {
	for _, b := range olds {
		votes, best := map[int]int{}, none
		for i := b.first; i < b.end; i++ {
			if j := c.to[i]; j != none {
				element := int(c.now.units[j].element)
				if votes[element] += len(c.old.text(i)); votes[element] > votes[best] {
					best = element
				}
			}
		}
		c.pair(b.element, best)
	}
}

// pairEqual pairs the twins that the alignment would not tell apart: for a list of changes, any of them will do.
func (c *comparison) pairEqual(olds, news []blockUnits) {
	free := map[string][]int{}
	for _, b := range news {
		if _, taken := c.origins[b.element]; !taken {
			text := essence(c.now.source[b.Start:b.End])
			free[text] = append(free[text], b.element)
		}
	}
	for _, b := range olds {
		if _, taken := c.partners[b.element]; !taken {
			if text := essence(c.old.source[b.Start:b.End]); len(free[text]) > 0 {
				c.pair(b.element, free[text][0])
				free[text] = free[text][1:]
			}
		}
	}
}

// pairRewritten pairs a block with the one of its kind that replaced it, however unlike.
func (c *comparison) pairRewritten(olds []blockUnits) {
	for _, b := range olds {
		if b.first > 0 && c.to[b.first-1] == none || b.end < len(c.to) && c.to[b.end] == none {
			continue
		}
		if first, last := c.target(b.first-1)+1, c.target(b.end)-1; first <= last {
			x, y := c.now.units[first], c.now.units[last]
			if x.element == y.element && x.kind == c.old.units[b.first].kind {
				c.pair(b.element, int(x.element))
			}
		}
	}
}

func (c *comparison) whereRemoved(b blockUnits) int {
	at := c.near(b.first)
	if n := len(c.now.units); n > 0 && b.first > 0 && int(c.to[b.first-1]) == n-1 {
		return int(c.now.units[n-1].end)
	}
	return at
}

// compare records what differs between two blocks, or between the cells of two rows.
func (c *comparison) compare(olds, news []int, oldSource, newSource string) {
	if len(olds) > 0 && essence(oldSource) == essence(newSource) && !c.indentDiffers(olds[0], news) {
		return
	}
	texts := func(d *document.Document, ids []int) []string {
		all := make([]string, len(ids))
		for i, id := range ids {
			e, _ := d.Element(id)
			all[i] = plaintext.OneLine(d.Legible()[e.Content.Start:e.Content.End])
		}
		return all
	}
	add := func(old, now int) {
		e, ok := c.after.Element(now)
		if !ok { // a cell that its row has lost
			e, _ = c.after.Element(news[len(news)-1])
		}
		c.changes = append(c.changes, Change{old, now, e.Content.Start})
	}
	switch x, y := texts(c.before, olds), texts(c.after, news); {
	case len(news) == 0:
	case len(olds) == len(news):
		for i := range olds {
			if len(olds) == 1 || x[i] != y[i] {
				add(olds[i], news[i])
			}
		}
	default:
		to := diff.Match(x, y)
		for j, now := range news {
			if !slices.Contains(to, int32(j)) {
				add(none, now)
			}
		}
		for i, j := range to {
			if j == none {
				add(olds[i], none)
			}
		}
	}
}

// indentDiffers is for code, where white space is text.
func (c *comparison) indentDiffers(old int, news []int) bool {
	e, _ := c.before.Element(old)
	return e.Kind == "code" && len(news) == 1 && c.before.ElementText(old) != c.after.ElementText(news[0])
}

// essence is a block's source without its wrapping, quote markers and list marker.
func essence(source string) string {
	words := slices.DeleteFunc(strings.Fields(source), func(word string) bool { return strings.Trim(word, ">") == "" })
	if len(words) > 1 && listMarker().MatchString(words[0]) {
		words = words[1:]
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(words, " "), " |", "|"), "| ", "|")
}

var listMarker = lazy.Regexp(`^(?:[-+*]|\d+[.)])$`)
