package redline

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// How alike two blocks must be to count as one that was edited in place, and as one that was moved. Lower, and
// unrelated sentences are woven together for the sake of "the" and "of". Higher, and an edit is shown as two whole blocks.
const (
	editLikeness = 0.4
	moveLikeness = 0.6
)

// A link is an index into each of two lists, or -1.
type link struct{ old, now int }

func (l link) on(side Side) int { return [2]int{l.old, l.now}[side] }

// align gives parts their partners: first those that stayed in place, then those that moved, and last those that were
// rewritten, which nothing but their place ties together.
func align(olds, news []*part) {
	pairInPlace(olds, news)
	pairMoved(leftOver(olds), leftOver(news))
	pairRewritten(olds, news)
}

func keysOf(parts []*part) []uint64 {
	keys := make([]uint64, len(parts))
	for i, p := range parts {
		keys[i] = p.key
	}
	return keys
}

func bagsOf(parts []*part) []*diff.Bag {
	bags := make([]*diff.Bag, len(parts))
	for i, p := range parts {
		bags[i] = p.bag()
	}
	return bags
}

// pairEqual pairs equal parts, and returns the stretches between them.
func pairEqual(olds, news []*part) []diff.Hunk {
	to := diff.Match(keysOf(olds), keysOf(news))
	for i, j := range to {
		if j >= 0 {
			olds[i].partner, news[j].partner = news[j], olds[i]
		}
	}
	return diff.Hunks(to, len(news))
}

func pairInPlace(olds, news []*part) {
	for _, outer := range pairEqual(olds, news) {
		olds, news := olds[outer.A0:outer.A1], news[outer.B0:outer.B1]
		for _, p := range slices.Concat(olds, news) {
			p.loaded() // Its key then leaves out its wrapping.
		}
		for _, h := range pairEqual(olds, news) {
			olds, news := olds[h.A0:h.A1], news[h.B0:h.B1]
			if len(olds) == 0 || len(news) == 0 {
				continue
			}
			alike := slices.DeleteFunc(diff.Alike(bagsOf(olds), bagsOf(news), editLikeness), func(p diff.Pair) bool { return !fits(olds[p.A], news[p.B]) })
			for _, p := range diff.Rising(alike) {
				pair(olds[p.A], news[p.B])
			}
		}
	}
}

// fits reports whether one part can be shown as an edit of another.
func fits(old, now *part) bool {
	switch {
	case old.isDrawn() || now.isDrawn():
		return old.Tag == now.Tag
	case areLeaves(old, now):
		return (old.Tag == "pre") == (now.Tag == "pre") && (old.Tag == "hr") == (now.Tag == "hr")
	}
	return old.Kind == now.Kind && !old.isRun && !now.isRun || isRecast(old, now)
}

// isRecast reports whether two blocks of different shapes read the same, as a paragraph that has become a quote.
func isRecast(old, now *part) bool {
	return !areLeaves(old, now) && (old.Kind != now.Kind || old.isRun || now.isRun) && old.reads() == now.reads()
}

// pair makes two parts partners, and aligns what is in them.
func pair(old, now *part) {
	old.partner, now.partner = now, old
	switch {
	case old.key == now.key || areLeaves(old, now) || isRecast(old, now):
	case old.Tag == "tr" && now.Tag == "tr":
		for _, l := range columnsOf(old, now) {
			if l.old >= 0 && l.now >= 0 {
				pair(old.kids[l.old], now.kids[l.now])
			}
		}
	default:
		if old.Tag == "table" && now.Tag == "table" {
			now.columns = lineUp(firstRow(old), firstRow(now))
			old.columns = now.columns
		}
		pairInPlace(old.kids, now.kids)
	}
}

func firstRow(p *part) *part {
	for p.Tag != "tr" && len(p.kids) > 0 {
		p = p.kids[0]
	}
	return p
}

// lineUp lines up the cells of two rows: by their place if there are as many, and else by their text.
func lineUp(old, now *part) []link {
	to := slices.Repeat([]int32{-1}, len(old.kids))
	if len(old.kids) != len(now.kids) {
		to = diff.Match(keysOf(old.kids), keysOf(now.kids))
	}
	var ends []diff.Pair
	for _, h := range diff.Hunks(to, len(now.kids)) {
		ends = append(ends, diff.Pair{A: h.A1, B: h.B1})
	}
	return sideBySide(append(ends, diff.Pair{A: len(old.kids), B: len(now.kids)}))
}

// sideBySide links two lists item by item. Where one runs short before the next of some stops, the other's items stand alone.
func sideBySide(stops []diff.Pair) (links []link) {
	i, j := 0, 0
	for _, stop := range stops {
		for ; i < stop.A && j < stop.B; i, j = i+1, j+1 {
			links = append(links, link{i, j})
		}
		for ; i < stop.A; i++ {
			links = append(links, link{i, -1})
		}
		for ; j < stop.B; j++ {
			links = append(links, link{-1, j})
		}
	}
	return links
}

// tableColumns returns how the columns of a row's table line up, if the row has them all.
func tableColumns(row *part) []link {
	table := row
	for table.Tag != "table" && table.holder != nil {
		table = table.holder
	}
	own := slices.DeleteFunc(slices.Clone(table.columns), func(l link) bool { return l.on(row.side) < 0 })
	if len(own) != len(row.kids) {
		return nil
	}
	return table.columns
}

func columnsOf(old, now *part) []link {
	if columns := tableColumns(now); columns != nil && slices.Equal(columns, tableColumns(old)) {
		return columns
	}
	return lineUp(old, now)
}

// differsInside reports whether a part has a partner whose kids were aligned with its own.
func (p *part) differsInside() bool {
	return p.partner != nil && p.key != p.partner.key && !areLeaves(p, p.partner) && !isRecast(p, p.partner)
}

// leftOver returns the outermost blocks that have no partner, and can move by themselves.
func leftOver(parts []*part) (left []*part) {
	for _, p := range parts {
		if p.partner == nil && !p.isRun && p.Kind != "tableCell" && p.Kind != "tableSection" {
			left = append(left, p)
		} else if p.differsInside() {
			left = append(left, leftOver(p.kids)...)
		}
	}
	return left
}

func pairMoved(olds, news []*part) {
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	for _, p := range diff.Alike(bagsOf(olds), bagsOf(news), moveLikeness) {
		if old, now := olds[p.A], news[p.B]; fits(old, now) && (old.Tag == "tr") == (now.Tag == "tr") {
			old.moved, now.moved = true, true
			pair(old, now)
		}
	}
}

// eachGap calls f with each stretch of two lists that lies between partners who stayed in place, and with the partners after it.
func eachGap(olds, news []*part, f func(olds, news []*part, old, now *part)) {
	stayed := func(p *part) bool { return p.partner != nil && !p.moved }
	for {
		i, j := slices.IndexFunc(olds, stayed), slices.IndexFunc(news, stayed)
		if i < 0 || j < 0 {
			f(olds, news, nil, nil)
			return
		}
		f(olds[:i], news[:j], olds[i], news[j])
		olds, news = olds[i+1:], news[j+1:]
	}
}

// pairRewritten pairs the blocks of a stretch one by one, if it has the same kinds of them on both sides.
func pairRewritten(olds, news []*part) {
	eachGap(olds, news, func(olds, news []*part, _, _ *part) {
		isTaken := func(p *part) bool { return p.partner != nil }
		olds, news = slices.DeleteFunc(slices.Clone(olds), isTaken), slices.DeleteFunc(slices.Clone(news), isTaken)
		if len(olds) > 0 && slices.EqualFunc(olds, news, func(old, now *part) bool { return old.Kind == now.Kind && fits(old, now) }) {
			for i := range olds {
				pair(olds[i], news[i])
			}
		}
	})
	for _, now := range news {
		if now.differsInside() && now.Tag == "tr" {
			for _, cell := range now.kids {
				if cell.differsInside() {
					pairRewritten(cell.partner.kids, cell.kids)
				}
			}
		} else if now.differsInside() {
			pairRewritten(now.partner.kids, now.kids)
		}
	}
}
