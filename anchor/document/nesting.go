package document

import (
	"slices"
	"strings"
)

// nesting is the builder's state for HTML's rules about what may nest in what.
//
// For an HTML file the rules predict the tree that a browser builds. For
// Markdown they make a tree that a browser reads back unchanged, however
// badly its raw HTML nests.
type nesting struct {
	quirks  bool  // an HTML file without a doctype
	floor   int   // raw HTML in a footnote cannot close this many open elements
	overdue []int // inline elements whose end tag came while a block was open in them
}

// open starts an element after ending, or implying, what HTML's rules say it
// must. It returns -1 if the element cannot stand here.
func (b *builder) open(t *tag, start int) int {
	if t.has(tablePart) {
		if !b.enterTable(t, start) {
			return -1
		}
		return b.push(t, start)
	}
	switch t.name {
	case "li":
		if !b.endItem("li", "li") && b.floor > 0 {
			return -1 // it would end the footnote, which is an item too
		}
	case "dt", "dd":
		b.endItem("dt", "dd")
	case "a":
		b.endLink()
	case "button":
		b.close(b.inScope("button", scope), b.at)
	case "option", "optgroup":
		b.endCurrent("option")
		b.endCurrent(t.name)
	case "rt", "rp":
		for b.inScope("ruby", scope) >= 0 && b.nodes[b.top()].has(optionalEnd) {
			b.pop()
		}
	case "table":
		if b.format == HTML && b.currentHas(holdsRows) {
			b.close(b.inScope("table", 0), b.at)
		}
	}
	if t.has(closesParagraph) && (t != tagTable || !b.quirks) {
		if p := b.inScope("p", scope); p > b.inScope("button", scope) {
			b.close(p, b.at)
		}
	}
	if t.has(heading) && b.currentHas(heading) {
		b.pop()
	}
	b.endOverdue()
	b.admit(t.has(block), start)
	return b.push(t, start)
}

func (b *builder) currentHas(t traits) bool { return len(b.stack) > 0 && b.nodes[b.top()].has(t) }

func (b *builder) endCurrent(name string) {
	if len(b.stack) > 0 && b.nodes[b.top()].name == name {
		b.pop()
	}
}

// inScope returns the nearest open element of a name, or -1 if one with a trait
// of limit comes first.
func (b *builder) inScope(name string, limit traits) int {
	for _, id := range slices.Backward(b.stack[b.floor:]) {
		if n := &b.nodes[id]; n.name == name {
			return int(id)
		} else if n.has(limit) {
			break
		}
	}
	return -1
}

// endItem ends the list item that a new one follows. It reports false if it
// met neither an item nor an element that hides the items around it.
func (b *builder) endItem(name, other string) bool {
	for _, id := range slices.Backward(b.stack[b.floor:]) {
		n := &b.nodes[id]
		if n.name == name || n.name == other {
			b.close(int(id), b.at)
			return true
		}
		if n.has(special) && n.name != "div" && n.name != "p" && n.name != "address" {
			return true
		}
	}
	return false
}

// endLink ends an open link, since links do not nest.
func (b *builder) endLink() {
	if id := b.inScope("a", special); id >= 0 {
		b.close(id, b.at)
	} else if id := b.inScope("a", scope); id >= 0 && b.format == Markdown {
		b.nodes[id].tag = tags["span"] // blocks are open in it, and must stay so
	}
}

func (b *builder) endOverdue() {
	for len(b.overdue) > 0 {
		last := b.overdue[len(b.overdue)-1]
		if b.isOpen(last) && last != b.top() {
			return
		}
		b.close(last, b.at)
		b.overdue = b.overdue[:len(b.overdue)-1]
	}
}

// enterTable makes the current element one in which a table part may stand.
func (b *builder) enterTable(t *tag, start int) bool {
	if b.inScope("table", unseen) < 0 {
		return b.format == HTML && b.inScope("template", 0) >= 0
	}
	var path []string // from the table down to the part's parent
	switch t.name {
	case "td", "th":
		path = []string{"tbody", "tr"}
	case "tr":
		path = []string{"tbody"}
	case "col":
		path = []string{"colgroup"}
	}
	for {
		name := b.nodes[b.top()].name
		if name == "thead" || name == "tfoot" {
			name = "tbody"
		}
		if i := slices.Index(path, name); i >= 0 || name == "table" {
			for _, missing := range path[i+1:] {
				b.imply(tags[missing], start)
			}
			return true
		}
		b.pop()
	}
}

func (b *builder) imply(t *tag, start int) {
	id := b.push(t, start)
	b.nodes[id].implied = true
}

// admit gives Markdown's stray content a home: a cell when it is loose in a
// table, and a block when it is loose at the top.
func (b *builder) admit(isBlock bool, start int) {
	switch {
	case b.format != Markdown:
	case len(b.stack) == 0 && !isBlock:
		b.imply(tagWrapper, start)
	case b.currentHas(holdsRows):
		b.enterTable(tagCell, start)
		b.imply(tagCell, start)
	}
}

func (b *builder) admitText(text string, start int) {
	b.endOverdue()
	if len(b.stack) == 0 || b.currentHas(holdsRows) && strings.Trim(text, blanks) != "" {
		b.admit(false, start)
	}
}

// end handles an end tag that stands at r.
func (b *builder) end(t *tag, r Range) {
	var id int
	switch {
	case t.has(heading):
		id = -1
		for _, h := range tagHeadings {
			id = max(id, b.inScope(h.name, scope))
		}
	case t == tagTable || t.name == "template":
		id = b.inScope(t.name, 0)
	case t.has(tablePart):
		if id = b.inScope(t.name, 0); id < b.inScope("table", 0) {
			return
		}
	case t.name == "li":
		if id = b.inScope("li", scope); id < max(b.inScope("ul", scope), b.inScope("ol", scope)) {
			return
		}
	case t.has(special):
		id = b.inScope(t.name, scope)
	default:
		if id = b.inScope(t.name, special); id < 0 {
			if late := b.inScope(t.name, scope); late >= 0 && isFormatting(t.name) {
				b.overdue = append(b.overdue, late)
			}
		}
	}
	if id >= 0 && !b.nodes[id].implied {
		b.contentTo(id, r.Start)
		b.close(id, r.End)
	} else if id >= 0 && b.nodes[id].tag != tagWrapper {
		b.close(id, b.at)
	}
}

func isFormatting(name string) bool {
	switch name {
	case "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return true
	}
	return false
}
