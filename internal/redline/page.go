package redline

import (
	"cmp"
	"errors"
	"hash/fnv"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A Page is two revisions shown as one. It has its own elements and text, as a document has. It never changes.
type Page struct {
	// Chunks have no HTML of their own: see [Page.HTML].
	Chunks []document.Chunk
	Blocks []*Block

	docs     [2]*document.Document
	html     map[int]string // by a chunk's first element
	text     strings.Builder
	elements []element
	byID     [2]map[int]int // from a revision's element to the page's
	pieces   [2][]piece     // in the order of the page
	sorted   [2][]piece     // in the order of their revision
}

type element struct {
	of     [2]*document.Element
	text   document.Range // in the page's text
	parent int
	blocks []*Block
}

// A piece is some of the page's text that is one revision's too.
type piece struct {
	document.Range // in the page's text
	element        int
	from           source
}

func newPage(before, after *document.Document, blocks []*Block) *Page {
	return &Page{Blocks: blocks, docs: [2]*document.Document{before, after}, html: map[int]string{}, byID: [2]map[int]int{{}, {}}}
}

// addChunk appends a node. changing is attributes, such as line numbers, that stay out of the chunk's key, since the browser
// updates them itself.
func (p *Page) addChunk(n *node, changing string) {
	var out strings.Builder
	first := len(p.elements)
	p.write(&out, n, first, -1)
	hash, html := fnv.New64a(), out.String()
	hash.Write([]byte(html))
	p.html[first] = strings.Replace(html, ">", changing+">", 1)
	p.Chunks = append(p.Chunks, document.Chunk{
		Key: strconv.FormatUint(hash.Sum64(), 36), First: first, Count: len(p.elements) - first, Range: document.Range{End: len(html) / htmlPerByte},
	})
	if strings.HasPrefix(html, `<div class="quiet`) {
		p.Chunks[len(p.Chunks)-1].Range.End /= hiddenDiscount
	}
}

// A chunk's Range says what it costs to show, in bytes of source. One that is folded away is not laid out.
const (
	htmlPerByte    = 2
	hiddenDiscount = 8
)

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\r", "&#13;", "\x00", "\uFFFD")

func (p *Page) write(out *strings.Builder, n *node, first, parent int) {
	if n.text != nil {
		start := p.text.Len()
		p.text.WriteString(strings.ReplaceAll(string(n.text), "\x00", " "))
		for side, from := range n.from {
			if from != nil && parent >= 0 {
				p.pieces[side] = append(p.pieces[side], piece{document.Range{Start: start, End: p.text.Len()}, parent, *from})
			}
		}
		if n.text[0] == '\n' && strings.HasSuffix(out.String(), ">") && p.elements[parent].isPre() && p.elements[parent].text.Start == start {
			out.WriteByte('\n') // A browser drops the first.
		}
		_, _ = escaper.WriteString(out, string(n.text))
		return
	}
	id := parent
	if n.tag != "" {
		out.WriteString("<" + n.tag)
		for _, a := range n.attributes {
			out.WriteString(" " + a)
		}
		// Removed words can be picked by themselves. Inserted ones are picked with their block, as in any document.
		if n.elements != [2]*document.Element{} || n.mark == "del" || n.blocks != nil {
			id = len(p.elements)
			p.elements = append(p.elements, element{n.elements, document.Range{Start: p.text.Len()}, parent, n.blocks})
			out.WriteString(` data-sn="` + strconv.Itoa(id-first) + `"`)
			p.number(n, id)
		}
		if n.kind != "" {
			out.WriteString(` data-diff="` + string(n.kind) + `"`)
		}
		out.WriteByte('>')
	}
	for _, kid := range n.kids {
		p.write(out, kid, first, id)
	}
	if id != parent {
		p.elements[id].text.End = p.text.Len()
	}
	if n.tag != "" && !isVoid(n.tag) {
		out.WriteString("</" + n.tag + ">")
	}
}

func (e element) isPre() bool {
	of := cmp.Or(e.of[New], e.of[Old])
	return of != nil && of.Tag == "pre"
}

func (p *Page) number(n *node, id int) {
	for side, e := range n.elements {
		if e != nil {
			p.byID[side][e.ID] = id
		}
	}
	for _, b := range n.blocks {
		b.Element = id
	}
}

func (p *Page) finish() *Page {
	for side := range p.pieces {
		// Of two copies of a text the later is found: the right column, or a moved block at its new place.
		p.sorted[side] = slices.Clone(p.pieces[side])
		slices.SortStableFunc(p.sorted[side], func(a, b piece) int { return a.from.offset - b.from.offset })
	}
	return p
}

// HTML returns one of the page's chunks.
func (p *Page) HTML(c document.Chunk) string { return p.html[c.First] }

// ElementText returns what the DOM gives as an element's textContent.
func (p *Page) ElementText(id int) string {
	if id < 0 || id >= len(p.elements) {
		return ""
	}
	return p.text.String()[p.elements[id].text.Start:p.elements[id].text.End]
}

var errNoSource = errors.New("the selected text is in neither version of the file")

// Source returns what a place on the page stands for. That is old text only if it begins and ends in removed text, or
// has no other.
func (p *Page) Source(at document.Spot) (Side, document.Range, error) {
	if min(at.From.Element, at.To.Element) < 0 || max(at.From.Element, at.To.Element) >= len(p.elements) {
		return New, document.Range{}, errNoSource
	}
	e := p.elements[at.From.Element]
	from, to := e.text.Start+at.From.Offset, p.elements[at.To.Element].text.Start+at.To.Offset
	if at.Whole {
		for _, side := range []Side{New, Old} {
			if e.of[side] != nil {
				return side, e.of[side].Content, nil
			}
		}
		from, to = e.text.Start, e.text.End
	}
	from, to = min(from, to), max(from, to)
	news, olds := p.within(New, from, to), p.within(Old, from, to)
	side, pieces := New, news
	if len(olds) > 0 && (len(news) == 0 || from < to && olds[0].Start < news[0].Start && olds[len(olds)-1].End > news[len(news)-1].End) {
		side, pieces = Old, olds
	}
	if len(pieces) == 0 {
		return New, document.Range{}, errNoSource
	}
	point := func(in piece, offset int) document.Point {
		return document.Point{Element: in.from.element, Offset: in.from.offset + min(max(offset, in.Start), in.End) - in.Start - p.docs[side].TextSpan(in.from.element).Start}
	}
	if from == to { // Between two lines, it is in the one that was picked.
		i := max(0, slices.IndexFunc(pieces, func(in piece) bool { return in.element == at.From.Element }))
		pieces = pieces[i : i+1]
	}
	r, err := p.docs[side].SourceRange(point(pieces[0], from), point(pieces[len(pieces)-1], to))
	return side, r, err
}

// within returns the pieces of one side that some of the page's text covers, or that a point in it touches.
func (p *Page) within(side Side, from, to int) []piece {
	pieces, slack := p.pieces[side], 0
	if from == to {
		slack = 1
	}
	first := sort.Search(len(pieces), func(i int) bool { return pieces[i].End+slack > from })
	return pieces[first:max(first, sort.Search(len(pieces), func(i int) bool { return pieces[i].Start-slack >= to }))]
}

// Locate is the inverse of Source. It reports false for source that the page does not show, as with old text that is
// unchanged in a redline.
func (p *Page) Locate(side Side, r document.Range) (document.Spot, bool) {
	doc := p.docs[side]
	at, ok := doc.Locate(r)
	if id, shown := p.byID[side][at.From.Element]; ok && at.Whole && shown {
		return document.Spot{From: document.Point{Element: id}, To: document.Point{Element: id, Offset: len(p.ElementText(id))}, Whole: true}, true
	}
	from, to := doc.TextSpan(at.From.Element).Start+at.From.Offset, doc.TextSpan(at.To.Element).Start+at.To.Offset
	pieces := p.sorted[side]
	end := func(in piece) int { return in.from.offset + in.End - in.Start }
	last := sort.Search(len(pieces), func(i int) bool { return pieces[i].from.offset >= max(to, from+1) }) - 1
	first := sort.Search(len(pieces), func(i int) bool { return pieces[i].from.offset > from }) - 1
	if first < 0 || end(pieces[first]) < from || end(pieces[first]) == from && from < to {
		first++
	}
	if !ok || first > last {
		return document.Spot{}, false
	}
	point := func(in piece, offset int) document.Point {
		return document.Point{Element: in.element, Offset: in.Start + min(max(offset-in.from.offset, 0), in.End-in.Start) - p.elements[in.element].text.Start}
	}
	return document.Spot{From: point(pieces[first], from), To: point(pieces[last], to)}, true
}

// Shows returns the page's element for one of a revision's, or for the nearest around it.
func (p *Page) Shows(side Side, id int) (int, bool) {
	for e, ok := p.docs[side].Element(id); ok; e, ok = p.docs[side].Element(e.Parent) {
		if shown, found := p.byID[side][e.ID]; found {
			return shown, true
		}
	}
	return 0, false
}

// Doc returns the document whose elements one side of the page is made of.
func (p *Page) Doc(side Side) *document.Document { return p.docs[side] }

// BlocksAt returns the differences that an element shows, or is part of.
func (p *Page) BlocksAt(id int) []*Block {
	for ; id >= 0 && id < len(p.elements); id = p.elements[id].parent {
		if p.elements[id].blocks != nil {
			return p.elements[id].blocks
		}
	}
	return nil
}

// Element returns what one of the page's elements stands for: an element of the new side, or else of the old.
func (p *Page) Element(id int) (Side, document.Element, bool) {
	for _, side := range []Side{New, Old} {
		if id >= 0 && id < len(p.elements) && p.elements[id].of[side] != nil {
			return side, *p.elements[id].of[side], true
		}
	}
	return New, document.Element{}, false
}
