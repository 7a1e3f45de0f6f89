package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"github.com/sidenote-lsp/sidenote/anchor/internal/dialect"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A dialect's own syntax is structure, which no rewording may change, escape or drop. Each element that is made of such
// syntax holds it in an attribute, and an edit must leave all of those as they were.

// syntaxAttribute is never written to the page.
const syntaxAttribute = "syntax"

// markSyntax says which source is the syntax of the element that was opened last.
func (m *markdownReader) markSyntax(pieces ...Range) {
	written := make([]string, len(pieces))
	for i, r := range pieces {
		written[i] = m.source[r.Start:r.End]
	}
	m.attribute(syntaxAttribute, plaintext.OneLine(strings.Join(written, " ")))
}

var (
	tagSource     = &tag{name: "details", kind: "syntax", class: "source", traits: flow | whole | fixed}
	tagSourceCode = fixedTag("pre", "code", "")
	tagStray      = variant("span", "stray", "stray")

	// chips show syntax as it is written. The page names each sort by its class.
	chips = map[dialect.What]*tag{
		dialect.Expression: fixedTag("span", "syntax", "syntax expression"), dialect.Comment: fixedTag("span", "syntax", "syntax remark"),
		dialect.Include: fixedTag("span", "syntax", "syntax include"), dialect.Template: fixedTag("span", "syntax", "syntax template"),
		dialect.Reference: fixedTag("span", "syntax", "syntax reference"), dialect.Icon: fixedTag("span", "syntax", "syntax"),
		dialect.Abbreviation: fixedTag("span", "syntax", "syntax abbreviation"), dialect.Stray: tagStray,
	}
	tagSourceLine = variant("p", "syntax", "source-line")
)

// chip adds syntax as its own text.
func (m *markdownReader) chip(n *dialect.Verbatim) {
	id := m.openInline(chips[n.What], n.Start)
	if id >= 0 && n.What == dialect.Stray {
		m.attribute("title", "MDX cannot read this: close it, or put a backslash before it")
	} else if id >= 0 {
		m.markSyntax(rangeOf(n.Span))
	}
	m.write(strings.ReplaceAll(m.textOf(n.Span), "\x00", "\uFFFD"), n.Start, n.End) // as a whole, which nothing can cut
	m.close(id, n.End)
}

// verbatimBlock adds JavaScript folded, and any other syntax as a line.
func (m *markdownReader) verbatimBlock(n *dialect.Verbatim) {
	label := map[dialect.What]string{dialect.Module: "Imports", dialect.Expression: "Expression", dialect.Comment: "Comment"}[n.What]
	if label == "" {
		id := m.openBlock(tagSourceLine, n.Start)
		m.chip(n)
		m.closeBlock(id, n.End)
		return
	}
	if source := m.textOf(n.Span); strings.HasPrefix(source, "export") {
		label = "Exports"
	} else if n.What == dialect.Module && strings.Contains(source, "\nexport") {
		label = "Imports and exports"
	}
	id := m.openBlock(tagSource, n.Start)
	m.markSyntax(rangeOf(n.Span))
	m.imply(tags["summary"], n.Start)
	m.supply(label)
	m.pop()
	m.code(m.openBlock(tagSourceCode, n.Start), "jsx", []text.Segment{text.NewSegment(n.Start, n.End)})
	m.closeBlock(id, n.End)
}

func (d *Document) isChip(id int) bool {
	return id >= 0 && d.nodes[id].has(fixed) && !d.nodes[id].has(block)
}

// withChips makes one token of each run in a wording's tokens that reads as one of the target's chips.
func (w *draft) withChips(tokens []string) []string {
	for _, p := range w.parts {
		if !p.chosen || p.role != words || !w.isChip(p.node) {
			continue
		}
		w.chips[p.text] = p
		want := diff.Split(plaintext.OneLine(p.text))
		for i := 0; i+len(want) <= len(tokens); i++ {
			if slices.EqualFunc(tokens[i:i+len(want)], want, func(a, b string) bool { return a == b || isBlank(a) && isBlank(b) }) {
				tokens = slices.Replace(tokens, i, i+len(want), p.text)
			}
		}
	}
	return tokens
}

// syntaxOutside lists the syntax of all elements but those in some blocks.
func (d *Document) syntaxOutside(blocks []int) (all []string) {
	for id := 0; id < len(d.nodes); id++ {
		if slices.Contains(blocks, id) {
			id = int(d.nodes[id].after) - 1
		} else if written := d.Attribute(id, syntaxAttribute); written != "" && !d.nodes[id].written {
			all = append(all, written)
		}
	}
	return all
}

var errSyntax = errors.New("the site's own syntax, which only an edit as source can change")

// keepsSyntax refuses a result that lacks some of the document's syntax, other than that in the blocks which were removed.
func (d *Document) keepsSyntax(result *Document, removed []int) error {
	if d.format != Markdown {
		return nil
	}
	left := map[string]int{}
	for _, written := range result.syntaxOutside(nil) {
		left[written]++
	}
	for _, written := range d.syntaxOutside(removed) {
		if left[written]--; left[written] < 0 {
			const shown = 60
			return fmt.Errorf("the edit would change %q, %w", fmt.Sprintf("%.*s", shown, written), errSyntax)
		}
	}
	return nil
}

// holdsItsSyntax reports whether r holds all the boxes among a block and those inside it, and the block is more than
// syntax. Only then does removing r take that syntax away: emptying a note leaves the note.
func (d *Document) holdsItsSyntax(id int, r Range) bool {
	if n := &d.nodes[id]; n.kind == "syntax" || n.kind == "boxTitle" || n.has(fixed) {
		return false
	}
	for inner := id; inner < int(d.nodes[id].after); inner++ {
		n := &d.nodes[inner]
		if n.has(whole) && d.Attribute(inner, syntaxAttribute) != "" && (int(n.outer.start) < r.Start || int(n.outer.end) > r.End) {
			return false
		}
	}
	return true
}

// checkStrays refuses a result that has more of what MDX cannot read.
func (d *Document) checkStrays(result *Document) error {
	if d.dialect != MDX {
		return nil
	}
	had := map[string]int{}
	for _, n := range d.nodes {
		if n.tag == tagStray {
			had[n.outer.of(d.source)]++
		}
	}
	for _, n := range result.nodes {
		if written := n.outer.of(result.source); n.tag == tagStray {
			if had[written]--; had[written] < 0 {
				return fmt.Errorf("MDX could not read %.40q on line %d: close it, or put a backslash before it", written, result.LineAt(int(n.outer.start)))
			}
		}
	}
	return nil
}
