package redline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A Kind says what became of a block.
type Kind string

// The kinds. Markup is for a block that reads the same but means something else, as when a link has another target.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Edited  Kind = "edited"
	Moved   Kind = "moved"
	Markup  Kind = "markup"

	movedFrom Kind = "moved-from"
)

// A Block is one difference: a paragraph, an item, a cell or a row, or in code a run of lines.
type Block struct {
	Kind Kind
	// Old and New are its source. A side that lacks it has an empty range, where it would stand.
	Old, New document.Range
	// Before and After are its rendered text.
	Before, After string
	// Note says what its markup was.
	Note string
	// Element is where a page shows it.
	Element int
}

// A merger makes one tree of two aligned ones.
type merger struct {
	docs   [2]*document.Document
	blocks []*Block
	// at is where each revision has got to, in its source.
	at [2]int
	// inMove is set inside a moved block, which is one difference whatever was edited in it.
	inMove bool
	// sparse leaves out what is unchanged.
	sparse bool
}

func merge(before, after *document.Document, render Render, sparse bool) ([]*node, []*Block) {
	m := &merger{docs: [2]*document.Document{before, after}, sparse: sparse}
	olds, news := reader{before, Old}.roots(render), reader{after, New}.roots(render)
	align(olds, news)
	return m.list(olds, news), m.blocks
}

// Blocks returns what differs between two revisions, in the order of the page. A block that was only wrapped again is
// left out. In code, a block is a run of lines.
func Blocks(before, after *document.Document, o LineOptions) []*Block {
	if after.Format() == document.Plain {
		return compareLines(before, after, o).blocks()
	}
	_, blocks := merge(before, after, nil, true)
	return blocks
}

func (m *merger) list(olds, news []*part) (nodes []*node) {
	eachGap(olds, news, func(olds, news []*part, old, now *part) {
		if next := append(slices.Clip(news), now)[0]; next != nil && len(olds) > 0 {
			m.at[New] = m.rangeOf(next).Start
		}
		for i, p := range olds {
			nodes = append(nodes, m.gone(p, i > 0 && olds[i-1].moved))
		}
		if old != nil && len(news) > 0 {
			m.at[Old] = m.rangeOf(old).Start
		}
		for j, p := range news {
			follows := j > 0 && news[j-1].moved && p.moved && isNext(news[j-1].partner, p.partner, m.docs[Old])
			nodes = append(nodes, m.come(p, follows))
		}
		if now != nil {
			nodes = append(nodes, m.both(old, now)...)
			m.at = [2]int{m.rangeOf(old).End, m.rangeOf(now).End}
		}
	})
	return nodes
}

func isNext(a, b *part, doc *document.Document) bool {
	return a.Range.End <= b.Range.Start && strings.Trim(doc.Source()[a.Range.End:b.Range.Start], blanks+">") == ""
}

// rangeOf returns a part's source. That of a run ends where the next block in its holder starts.
func (m *merger) rangeOf(p *part) document.Range {
	if !p.isRun {
		return p.Range
	}
	r := p.holder.Range
	if p.index > 0 {
		r.Start = p.holder.kids[p.index-1].Range.End
	}
	if p.index+1 < len(p.holder.kids) {
		r.End = max(r.Start, p.holder.kids[p.index+1].Range.Start)
	}
	r.End = r.Start + len(strings.TrimRight(m.docs[p.side].Source()[r.Start:max(r.Start, r.End)], blanks))
	return r
}

// note records a difference, and marks the node that shows it. Either part may be nil.
func (m *merger) note(n *node, kind Kind, old, now *part, remarks ...string) {
	if n.kind == "" {
		n.kind = kind
	}
	if m.inMove {
		return
	}
	b := &Block{Kind: kind, Note: strings.Join(remarks, "; ")}
	b.Old, b.New = document.Range{Start: m.at[Old], End: m.at[Old]}, document.Range{Start: m.at[New], End: m.at[New]}
	if old != nil {
		b.Old, b.Before = m.rangeOf(old), old.reads()
	}
	if now != nil {
		b.New, b.After = m.rangeOf(now), now.reads()
	}
	n.blocks, m.blocks = append(n.blocks, b), append(m.blocks, b)
}

// whole shows a block that only one side has. Each paragraph, item and row in it is a difference.
func (m *merger) whole(p *part) *node {
	kind, mark := Added, "ins"
	if p.side == Old {
		kind, mark = Removed, "del"
	}
	n := markedCopy(p.loaded(), mark)
	if p.isRun {
		n.tag = "span"
	}
	m.pad(n, p)
	var list func(*part)
	list = func(inner *part) {
		switch {
		case !inner.isLeaf() && inner.Tag != "tr":
			for _, kid := range inner.kids {
				list(kid)
			}
		case p.side == Old:
			m.note(n, kind, inner, nil)
		default:
			m.note(n, kind, nil, inner)
		}
	}
	list(p)
	return n
}

// pad gives a row of one side an empty cell in each column that only the other side has.
func (m *merger) pad(n *node, p *part) {
	if p.Tag != "tr" {
		return
	}
	for i, l := range tableColumns(p) {
		if l.on(p.side) < 0 {
			n.kids = slices.Insert(n.kids, i, &node{tag: "td"})
		}
	}
}

func (m *merger) line(p *part) int { return m.docs[p.side].LineAt(p.Range.Start) }

// gone shows a block that is no longer at its place. follows says that the one before it has moved too.
func (m *merger) gone(p *part, follows bool) *node {
	if !p.moved {
		return m.whole(p)
	}
	n := markedCopy(p, "")
	n.kind = movedFrom
	if m.pad(n, p); !follows {
		n.label(fmt.Sprint("moved to line ", m.line(p.partner)))
	}
	return n
}

// come shows a block that was not at its place before. follows says that it came along with the one before it.
func (m *merger) come(p *part, follows bool) *node {
	if !p.moved {
		return m.whole(p)
	}
	wasInMove, at := m.inMove, m.at
	m.inMove = true
	nodes := m.both(p.partner, p)
	m.inMove, m.at = wasInMove, at
	n := nodes[0]
	if len(nodes) > 1 {
		n = &node{tag: "div", kids: nodes}
	}
	if n.kind = ""; !follows {
		n.label(fmt.Sprint("moved from line ", m.line(p.partner)))
	}
	m.note(n, Moved, p.partner, p)
	return n
}

// both shows two partners as one block, or as two if they are pictures.
func (m *merger) both(old, now *part) []*node {
	switch {
	case old.key == now.key && m.sparse && !m.inMove:
		return nil
	case old.key == now.key:
		return []*node{copyOf(now.loaded())}
	case old.isDrawn() || now.isDrawn():
		was, is := markedCopy(old, ""), markedCopy(now, "")
		was.kind, is.kind = Removed, Added
		was.label("before")
		is.label("after")
		m.note(is, Edited, old, now)
		return []*node{was, is}
	case isRecast(old, now):
		n, remark := copyOf(now), "was "+m.describe(old)
		if now.isRun {
			n.tag = "span"
		}
		n.label(remark)
		m.note(n, Markup, old, now, remark)
		return []*node{n}
	case areLeaves(old, now):
		return []*node{m.leaf(old, now)}
	}
	n := shellOf(now)
	n.elements[Old], m.at = &old.Element, [2]int{old.Content.Start, now.Content.Start}
	first, remark := len(m.blocks), ""
	if old.meaning() != now.meaning() {
		remark = "was " + m.describe(old)
		m.note(n, Markup, old, now, remark)
	}
	if old.Tag == "tr" && now.Tag == "tr" {
		n.kids = m.cells(old, now)
	} else {
		n.kids = m.list(old.kids, now.kids)
	}
	if remark != "" {
		n.label(remark)
	}
	if len(m.blocks) > first {
		n.unfold()
	}
	return []*node{n}
}

func (m *merger) cells(old, now *part) (nodes []*node) {
	for _, l := range columnsOf(old, now) {
		switch {
		case l.old < 0:
			nodes = append(nodes, m.whole(now.kids[l.now]))
		case l.now < 0:
			nodes = append(nodes, m.whole(old.kids[l.old]))
		default:
			nodes = append(nodes, m.both(old.kids[l.old], now.kids[l.now])...)
		}
	}
	return nodes
}

// leaf shows two paragraphs, headings, cells or runs as one.
func (m *merger) leaf(old, now *part) *node {
	runOf := func(p *part) *part {
		if p.isRun {
			return p
		}
		return p.kids[0]
	}
	woven, differs, remarks := m.weave(runOf(old), runOf(now))
	n := shellOf(now)
	if n.kids = woven.kids; !old.isRun && !now.isRun {
		n.elements[Old] = &old.Element
	}
	// An item's text is a paragraph or not as its list has blank lines or not. A task's box is told by itself.
	isPlain := func(p *part) bool { return p.isRun || p.meaning() == "<p >" }
	isAlike := old.meaning() == now.meaning() || isPlain(old) && isPlain(now) || old.Tag == "li" && now.Tag == "li" && differs
	if !isAlike {
		remark := "was " + m.describe(old)
		n.add(remarkNode(remark))
		differs, remarks = true, append(remarks, remark)
	}
	if !differs {
		return n
	}
	if now.isRun {
		n.tag = "span"
	}
	if old.reads() == now.reads() {
		m.note(n, Markup, old, now, remarks...)
	} else {
		m.note(n, Edited, old, now, remarks...)
	}
	return n
}
