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
// A block's kids are blocks and runs. So a paragraph is a block with one run.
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

func (p *part) loaded() *part {
	if p.load != nil {
		p.load()
	}
	return p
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
