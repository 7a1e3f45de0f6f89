package redline

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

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
