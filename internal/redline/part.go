package redline

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A Side is one of the two revisions.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

// A part is a piece of one revision: an element, a text, or a run of the inline parts that lie between two blocks.
// A block's kids are blocks and runs. A paragraph is so a block with one run.
type part struct {
	document.Element          // the zero Element in a text or a run
	side             Side     // which revision it is from
	attributes       []string // as rendered: `href="/docs"`
	syntax           string   // what a dialect wrote for it, such as `:::note`
	kids             []*part

	text  string // of a text; of a run, as it reads
	start int    // where that is in the revision's rendered text
	// holder is the element around a text or a run.
	holder   *part
	isRun    bool
	index    int  // of a run, among its holder's kids
	verbatim bool // of a run: its white space counts

	load    func() // gives a top-level block its kids, or is nil once it has
	key     uint64 // equal for parts that look and mean the same
	partner *part  // in the other revision
	moved   bool
	columns []link // of a table: how its columns line up with its partner's
	words   *diff.Bag
}

const blanks = " \t\r\n\f"

var seed = maphash.MakeSeed()

// A Render gives a chunk's HTML as the page is to show it.
type Render func(Side, document.Chunk) string

// reader makes the parts of one revision.
type reader struct {
	doc  *document.Document
	side Side
}

// roots returns the top-level blocks, which are read only when they are needed.
func (r reader) roots(render Render) (roots []*part) {
	if r.doc.Format() == document.HTML {
		top := &part{side: r.side}
		for e, ok := r.doc.Element(0); ok; {
			p, next := r.read(e, nil, false)
			top.kids = append(top.kids, p)
			e, ok = r.doc.Element(next)
		}
		top.kids = top.grouped(false)
		return top.kids
	}
	for _, chunk := range r.doc.Chunks() {
		e, _ := r.doc.Element(chunk.First)
		root, html := &part{Element: e, side: r.side, key: maphash.String(seed, chunk.Key)}, ""
		if render != nil { // It may give one address two pictures.
			html = render(r.side, chunk)
			root.key ^= maphash.String(seed, html)
		}
		root.load = func() {
			if render == nil {
				html = chunk.HTML()
			}
			e.Block = true
			read, _ := r.read(e, attributesIn(html, chunk.First), false)
			root.Element, root.attributes, root.syntax, root.kids, root.key, root.load = e, read.attributes, read.syntax, read.kids, read.key, nil
			for _, kid := range root.kids {
				kid.holder = root
			}
		}
		roots = append(roots, root)
	}
	return roots
}

func (p *part) loaded() *part {
	if p.load != nil {
		p.load()
	}
	return p
}

// attributesIn returns those of each element of a chunk. Its HTML has no "<" or quotation mark but as markup.
func attributesIn(html string, first int) map[int][]string {
	all := map[int][]string{}
	for id := first; ; id++ {
		_, rest, found := strings.Cut(html, ` data-sn="`)
		if !found {
			return all
		}
		var tag string
		tag, html, _ = strings.Cut(rest, ">")
		_, tag, _ = strings.Cut(tag, `"`)
		for attribute := range strings.SplitSeq(tag, `" `) {
			if attribute = strings.TrimSuffix(strings.TrimPrefix(attribute, " "), `"`); attribute != "" {
				all[id] = append(all[id], attribute+`"`)
			}
		}
	}
}

// read returns an element with all that is in it, and the id of the element after those.
func (r reader) read(e document.Element, attributes map[int][]string, verbatim bool) (_ *part, next int) {
	e.Block = e.Block && !verbatim // The lines of a notebook's cell are compared as any code is.
	p := &part{Element: e, side: r.side, attributes: attributes[e.ID], syntax: r.doc.Attribute(e.ID, "syntax")}
	if id := r.doc.Attribute(e.ID, "id"); e.Kind == "heading" && id != "" && p.syntax == "" {
		p.syntax = "#" + id
	}
	if attributes == nil && !e.Implied { // An HTML file is only listed, never rendered here.
		tag, _, _ := strings.Cut(r.doc.Source()[e.Range.Start:e.Range.End], ">")
		p.attributes = []string{strings.Join(strings.Fields(strings.TrimSuffix(tag, "/"))[1:], " ")}
	}
	verbatim = verbatim || e.Tag == "pre"
	text, whole := r.doc.ElementText(e.ID), r.doc.TextSpan(e.ID)
	at := whole.Start
	addText := func(end int) {
		if at < end {
			p.kids = append(p.kids, &part{side: r.side, holder: p, text: text[at-whole.Start : end-whole.Start], start: at})
		}
	}
	next = e.ID + 1
	for child, ok := r.doc.Element(next); ok && child.Parent == e.ID; child, ok = r.doc.Element(next) {
		span := r.doc.TextSpan(child.ID)
		addText(span.Start)
		var kid *part
		kid, next = r.read(child, attributes, verbatim)
		p.kids, at = append(p.kids, kid), span.End
	}
	addText(whole.End)
	if e.Block {
		p.kids = p.grouped(verbatim)
		var hash maphash.Hash
		hash.SetSeed(seed)
		hash.WriteString(p.meaning())
		for _, kid := range p.kids {
			maphash.WriteComparable(&hash, kid.key)
		}
		p.key = hash.Sum64()
	}
	return p, next
}

// grouped returns a block's kids with the inline ones in runs. The white space between two blocks is left out.
func (p *part) grouped(verbatim bool) (kids []*part) {
	run := &part{side: p.side, holder: p, isRun: true, verbatim: verbatim}
	flush := func(always bool) {
		if run.summarise() || always {
			run.index, kids = len(kids), append(kids, run)
		}
		run = &part{side: p.side, holder: p, isRun: true, verbatim: verbatim}
	}
	for _, kid := range p.kids {
		if kid.Block {
			flush(false)
			kid.holder, kids = p, append(kids, kid)
		} else {
			run.kids = append(run.kids, kid)
		}
	}
	flush(len(kids) == 0)
	return kids
}

// meaning is an element's tag with the attributes that a reader would care about. A heading's id and a block's direction
// follow from the text, a column's alignment is told once in its header, and a cell's execution count is no change.
func (p *part) meaning() string {
	kept := slices.DeleteFunc(slices.Clone(p.attributes), func(a string) bool {
		name, _, _ := strings.Cut(a, "=")
		return a == "" || name == "dir" || p.Kind == "heading" && name == "id" || p.Tag == "td" && name == "align" || p.Tag == "pre" && name == "value"
	})
	return "<" + p.Tag + " " + strings.Join(kept, " ") + ">" + p.syntax
}

func (p *part) isText() bool { return p.Tag == "" && !p.isRun }

// isLeaf reports whether a part is a run, or a block with nothing but one.
func (p *part) isLeaf() bool { return p.isRun || len(p.kids) == 1 && p.kids[0].isRun }

func areLeaves(a, b *part) bool { return a.isLeaf() && b.isLeaf() }

// isDrawn reports whether a block is seen as a picture, in which no word can be marked.
func (p *part) isDrawn() bool {
	if p.Kind == "math" {
		return true
	}
	if p.Tag != "pre" || !p.isLeaf() || len(p.kids[0].kids) == 0 {
		return false
	}
	code := p.kids[0].kids[0].attributes
	return slices.Contains(code, `class="language-mermaid"`) || slices.Contains(code, `class="language-math"`)
}

// walk calls f for a part and all that is in it.
func (p *part) walk(f func(*part)) {
	f(p)
	for _, kid := range p.kids {
		kid.walk(f)
	}
}

// summarise gives a run its text and its key, and reports whether it has anything to show.
func (p *part) summarise() (shows bool) {
	var text []byte
	var hash maphash.Hash
	hash.SetSeed(seed)
	p.eachPiece(func(piece *part, around *path) {
		switch from := len(text); {
		case !piece.isText():
			t := piece.asToken(around)
			if text, shows = append(text, t.text...), true; piece.Tag == "br" {
				text = append(text, '\n')
			}
			hash.WriteString(t.key)
		case p.verbatim:
			text = append(text, piece.text...)
			hash.WriteString(piece.text)
		default:
			text = appendUnwrapped(text, piece.text)
			hash.Write(text[from:])
		}
		hash.WriteString(around.meaning + "\x00")
	})
	if p.key, p.text = hash.Sum64(), strings.Trim(string(text), "\n"); !p.verbatim {
		p.text = strings.Trim(p.text, " ")
	}
	return shows || p.text != "" || p.verbatim && len(text) > 0
}

// appendUnwrapped appends a text with one space for each stretch of white space.
func appendUnwrapped(to []byte, text string) []byte {
	to = slices.Grow(to, len(text))
	for i := range len(text) {
		if c := text[i]; c > ' ' || strings.IndexByte(blanks, c) < 0 {
			to = append(to, c)
		} else if len(to) == 0 || to[len(to)-1] != ' ' {
			to = append(to, ' ')
		}
	}
	return to
}

// reads returns a part's text, with " | " between cells and a line end between other blocks.
func (p *part) reads() string {
	if p.isRun {
		return p.text
	}
	texts := make([]string, len(p.kids))
	for i, kid := range p.kids {
		texts[i] = kid.reads()
	}
	if p.Tag == "tr" {
		return strings.Join(texts, " | ")
	}
	return strings.Join(texts, "\n")
}

// bag returns a part's words, by which it is known again after an edit.
func (p *part) bag() *diff.Bag {
	if p.words == nil {
		p.words = &diff.Bag{}
		p.walk(func(inner *part) {
			if inner.Tag == "img" {
				p.words.Add(strconv.FormatUint(maphash.String(seed, inner.meaning()), 36)) // As one word, however long its data.
			}
			for text := inner.text; text != "" && !inner.isRun; {
				class, size := diff.Next(text)
				if class == diff.Word {
					p.words.Add(strings.ToLower(text[:size]))
				}
				text = text[size:]
			}
		})
	}
	return p.words
}
