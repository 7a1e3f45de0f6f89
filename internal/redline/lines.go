package redline

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// LineOptions say how two sources are compared and shown.
type LineOptions struct {
	IgnoreLineEnds bool // CRLF and LF are the same, as when git converts them
	IgnoreSpace    bool
	SideBySide     bool
}

// A comparison is two sources that were read as [document.Plain], where line N is element N-1.
type comparison struct {
	docs  [2]*document.Document
	lines [2][]string // as in the source, with their ends
	hunks []diff.Hunk
}

func compareLines(before, after *document.Document, o LineOptions) *comparison {
	c := &comparison{docs: [2]*document.Document{before, after}}
	var keys [2][]string
	for side, doc := range c.docs {
		count := strings.Count(doc.Source(), "\n") + 1
		c.lines[side], keys[side] = make([]string, 0, count), make([]string, 0, count)
		for e, ok := doc.Element(0); ok; e, ok = doc.Element(e.ID + 1) {
			if e.ID == 0 {
				e.Range.Start = 0 // With any byte order mark.
			}
			line := doc.Source()[e.Range.Start:e.Range.End]
			c.lines[side] = append(c.lines[side], line)
			if o.IgnoreSpace {
				line = plaintext.WithoutSpace(line)
			} else if o.IgnoreLineEnds && strings.HasSuffix(line, "\r\n") {
				line = line[:len(line)-2] + "\n"
			}
			keys[side] = append(keys[side], line)
		}
	}
	c.hunks = diff.Lines(keys[Old], keys[New])
	return c
}

// span returns the source of the lines [from, to) of one side, with their ends.
func (c *comparison) span(side Side, from, to int) document.Range {
	start := func(line int) int {
		if e, ok := c.docs[side].Element(line); ok {
			return e.Range.Start
		}
		return len(c.docs[side].Source())
	}
	return document.Range{Start: start(from), End: start(to)}
}

func (c *comparison) text(side Side, line int) string {
	return strings.TrimSuffix(c.docs[side].ElementText(line), "\n")
}

func (c *comparison) texts(side Side, from, to int) []string {
	texts := make([]string, to-from)
	for i := range texts {
		texts[i] = c.text(side, from+i)
	}
	return texts
}

func (c *comparison) blocks() []*Block {
	blocks := make([]*Block, len(c.hunks))
	for i, h := range c.hunks {
		b := &Block{Kind: Edited, Old: c.span(Old, h.A0, h.A1), New: c.span(New, h.B0, h.B1)}
		b.Before, b.After = strings.Join(c.texts(Old, h.A0, h.A1), "\n"), strings.Join(c.texts(New, h.B0, h.B1), "\n")
		switch {
		case h.A0 == h.A1:
			b.Kind = Added
		case h.B0 == h.B1:
			b.Kind = Removed
		case b.Before == b.After:
			b.Kind, b.Note = Markup, "only its line ends or byte order mark differ"
		}
		blocks[i] = b
	}
	return blocks
}
