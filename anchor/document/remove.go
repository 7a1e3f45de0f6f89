package document

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// Remove returns the edits that take r off the page. A block that r covers goes
// with its markers and its blank line, and so does a list or quote that this
// empties; a cell is left empty. A footnote goes with its marks. What a reader does
// not see, like a script or a hidden input, stays with the elements around it. The
// result is checked as by Reword.
func (d *Document) Remove(r Range) ([]Edit, error) {
	if err := d.Check(r); err != nil {
		return nil, err
	}
	if d.format == Notebook {
		return d.editCell(r, (*Document).Remove)
	}
	r = d.widen(d.withoutBOM(r))
	if r.Start == r.End {
		return nil, errors.New("the place has nothing to remove")
	}
	if d.format == Plain {
		edits := []Edit{{Range: d.withEmptiedLines(r)}}
		return edits, d.checkData(edits)
	}
	blocks := d.coveredBlocks(r)
	gone := r
	for _, id := range blocks {
		gone = gone.hull(d.nodes[id].outer.toRange())
	}
	tidy := d.removal(r, blocks, d.withSeparator)
	attempts := [][]Edit{tidy}
	if numbers := d.renumber(blocks); len(numbers) > 0 {
		attempts = [][]Edit{mergeEdits(append(numbers, tidy...)), tidy}
	}
	if len(blocks) > 0 { // the empty line that this leaves may be what keeps two blocks apart
		attempts = append(attempts, d.removal(r, blocks, d.siblings))
	}
	marks := d.marksOf(blocks)
	// Removing a citation renumbers the footnotes and may hide one, as it should.
	notes := len(marks) > 0 || slices.ContainsFunc(d.nodes, func(n node) bool {
		return n.tag == tagNoteMark && gone.Start <= int(n.outer.start) && int(n.outer.end) <= gone.End
	})
	refusal := errDisruptive
	for _, edits := range attempts {
		if len(edits) == 0 {
			return nil, errors.New("the place has nothing that shows on the page")
		}
		edits, err := d.verified(goal{r: gone, removed: blocks, notes: notes}, mergeEdits(append(edits, marks...)))
		if err == nil {
			return edits, d.checkData(edits)
		}
		if errors.Is(err, errSyntax) {
			refusal = err
		}
	}
	return nil, refusal
}

// marksOf returns the edits that remove every citation of the footnotes among some blocks.
func (d *Document) marksOf(blocks []int) (edits []Edit) {
	for _, note := range blocks {
		for id := 0; d.nodes[note].tag == tagFootnote && id < len(d.nodes); id++ {
			if d.isNoteMark(id) && d.Attribute(id, "href") == "#"+d.Attribute(note, "id") {
				edits = append(edits, Edit{Range: d.nodes[id].outer.toRange()})
			}
		}
	}
	return edits
}

// concealed reports whether a node does its work unseen, and r was not aimed at the node itself.
func (d *Document) concealed(id int, r Range) bool {
	n := &d.nodes[id]
	if !n.written || n.outer.holds(r) {
		return false
	}
	switch n.name {
	case "script", "style", "template", "noscript", "link", "meta":
		return d.within(n.outer.toRange(), func(n *node) bool { return n.name == "svg" }) < 0
	}
	hidden := slices.ContainsFunc(d.attributesOf(id), func(a attribute) bool {
		return a.name == "hidden" || a.name == "type" && strings.EqualFold(a.value, "hidden") || a.name == "style" && displayNone().MatchString(a.value)
	})
	// Hidden text is quoted with the rest of what is to be removed, so it has been seen.
	return hidden && d.format == HTML && isBlank(d.Text(n.outer.toRange()))
}

var displayNone = lazy.Regexp(`(?i)display\s*:\s*none`)

// conceals reports whether anything among the nodes from first up to end is concealed in r.
func (d *Document) conceals(first, end int, r Range) bool {
	for id := first; id < end; id++ {
		if outer := d.nodes[id].outer; int(outer.start) < r.End && r.Start < int(outer.end) && d.concealed(id, r) {
			return true
		}
	}
	return false
}

// removal cuts the blocks out, and the words of r from the blocks around them.
func (d *Document) removal(r Range, blocks []int, extent func(first, last int) Range) []Edit {
	var edits []Edit
	rest := r
	for _, group := range d.neighbours(blocks) {
		cut := extent(group[0], group[len(group)-1])
		edits = append(edits, d.removeWords(Range{rest.Start, min(cut.Start, r.End)})...)
		edits = append(edits, Edit{Range: cut})
		rest.Start = max(rest.Start, cut.End)
	}
	if edits = mergeEdits(append(edits, d.removeWords(rest)...)); len(edits) == 0 && !d.conceals(0, len(d.nodes), r) {
		return []Edit{{Range: r}} // it is not on the page: a link definition, a comment, part of an address
	}
	return edits
}

func (d *Document) siblings(first, last int) Range {
	return Range{int(d.nodes[first].outer.start), int(d.nodes[last].outer.end)}
}

// coveredBlocks returns, in source order, the outermost blocks of which r leaves nothing.
func (d *Document) coveredBlocks(r Range) []int {
	var blocks []int
	for id := 0; id < len(d.nodes); id++ {
		n := &d.nodes[id]
		if int(n.outer.end) <= r.Start || int(n.outer.start) >= r.End {
			id = int(n.after) - 1
		} else if d.canGo(id, r) && d.emptiedBy(id, r) {
			blocks = append(blocks, id)
			id = int(n.after) - 1
		}
	}
	slices.SortFunc(blocks, func(a, b int) int { return cmp.Compare(d.nodes[a].outer.start, d.nodes[b].outer.start) })
	return blocks
}

// canGo reports whether a block is of a sort that is removed once r has emptied it.
func (d *Document) canGo(id int, r Range) bool {
	n := &d.nodes[id]
	switch {
	case !n.has(block) || n.kind == "tableCell" || n.tag == tagFootnotes || n.name == "body" || n.name == "html":
		return false
	case n.parent >= 0 && d.nodes[n.parent].tag == tagFootnotes, !d.holdsItsSyntax(id, r):
		return false
	case d.conceals(id, int(n.after), r) || d.conceals(id+1, int(n.after), n.outer.toRange()):
		return false
	case n.name == "tr" || n.kind == "tableSection" || n.name == "table":
		// Emptying the only cell that has text is not removing its row.
		cell := d.within(r, func(n *node) bool { return n.kind == "tableCell" })
		return cell < id
	case n.written && n.kind == "html":
		// A layout element stays unless it was chosen itself.
		inner := d.picked(r)
		return inner <= id || !d.nodes[inner].has(block)
	}
	return true
}

// emptiedBy reports whether all the text and images of a node are in r.
func (d *Document) emptiedBy(id int, r Range) bool {
	n, found := &d.nodes[id], false
	inside := func(s Range) bool { found = true; return r.Start <= s.Start && s.End <= r.End }
	if inside(n.content.toRange()) {
		return true
	}
	found = false
	for i := d.firstRunAfterText(int(n.text.start)); i < len(d.runs) && d.runs[i].text.start < n.text.end; i++ {
		run := &d.runs[i]
		if !isBlank(run.text.of(d.text)) && d.nodes[run.node].tag != tagAlertTitle && !inside(d.trim(run.source.toRange())) {
			return false
		}
	}
	for _, inner := range d.nodes[id+1 : n.after] {
		isMarker := inner.tag == tagBreak || inner.tag == tagInput && !inner.written
		if (inner.has(void) || inner.written && inner.text.start == inner.text.end) && !isMarker && !inside(inner.outer.toRange()) {
			return false
		}
	}
	return found
}

// neighbours groups the blocks that have nothing but separators between them.
func (d *Document) neighbours(blocks []int) [][]int {
	var groups [][]int
	for i, id := range blocks {
		if i > 0 && d.nextSibling(blocks[i-1]) == id && d.separates(d.nodes[blocks[i-1]].outer.end, d.nodes[id].outer.start) {
			groups[len(groups)-1] = append(groups[len(groups)-1], id)
		} else {
			groups = append(groups, []int{id})
		}
	}
	return groups
}

// separates reports whether source holds only line ends, indents and quote markers.
func (d *Document) separates(start, end int32) bool {
	fill := blanks
	if d.format == Markdown {
		fill += ">"
	}
	return start <= end && strings.Trim(d.source[start:end], fill) == ""
}

// withSeparator returns the source of some sibling blocks with the separator on
// one side. The wider one stays, so that their neighbours do not run together.
func (d *Document) withSeparator(first, last int) Range {
	r := d.siblings(first, last)
	room := d.withoutBOM(Range{0, len(d.source)})
	if parent := d.enclosing(first); parent >= 0 {
		room = d.nodes[parent].content.toRange()
	}
	before, floor := r.Start, room.Start
	if previous := d.previousSibling(first); previous >= 0 && int(d.nodes[previous].outer.end) <= r.Start {
		floor = int(d.nodes[previous].outer.end)
	}
	for line := d.lineAround(before); line.Start > floor && d.separates(int32(line.Start), int32(before)); {
		line = d.lineAround(line.Start - 1)
		before = line.End
	}
	hasBefore := before < r.Start && before > room.Start && !d.separates(int32(room.Start), int32(before))
	after := len(d.source) - len(strings.TrimLeft(d.source[r.End:], blanks))
	if next := d.nextSibling(last); next >= 0 && d.nodes[next].has(block) && d.separates(int32(r.End), d.nodes[next].outer.start) {
		after = int(d.nodes[next].outer.start)
	}
	hasAfter := after < room.End
	lines := func(start, end int) int { return d.LineAt(end) - d.LineAt(start) }
	switch {
	case hasAfter && (!hasBefore || lines(r.End, after) <= lines(before, r.Start)):
		r.End = after
	case hasBefore || before < r.Start && d.enclosing(first) >= 0:
		r.Start = before
	case d.enclosing(first) < 0:
		r.End = after
	}
	return r
}

// renumber gives the items that stay in a Markdown list the numbers that stood in their places.
func (d *Document) renumber(removed []int) []Edit {
	var edits []Edit
	done := -1
	for _, id := range removed {
		list := int(d.nodes[id].parent)
		if list < 0 || list == done || d.nodes[list].name != "ol" || d.nodes[list].written || d.nodes[id].tag == tagFootnote {
			continue
		}
		done = list
		var numbers []string
		for item := list + 1; item >= 0; item = d.nextSibling(item) {
			source, start := d.nodes[item].outer.of(d.source), int(d.nodes[item].outer.start)
			number := source[:len(source)-len(strings.TrimLeft(source, "0123456789"))]
			numbers = append(numbers, number)
			if slices.Contains(removed, item) {
				continue
			}
			if numbers[0] != number {
				edits = append(edits, Edit{Range{start, start + len(number)}, numbers[0]})
			}
			numbers = numbers[1:]
		}
	}
	return edits
}
