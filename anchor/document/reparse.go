package document

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
	"weak"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/sidenote-lsp/sidenote/anchor/internal/dialect"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A seam is the start of a line at which a parse of Markdown is as if it had only just begun: a top-level block starts
// there after a blank line, no raw HTML is open, and nothing before has looked this far ahead.
type seam struct{ at, node int32 }

// ties are what the blocks of a Markdown document need to know of each other.
type ties struct {
	// seams also has the start of the source and the end of the body. It is nil if any edit could change any block.
	seams       []seam
	definitions []parser.LinkDefinition
	endTags     []string // the names whose end tag was looked for, to tell a tag from a word like "<source>"
	cost        cost     // at least that of a whole parse
}

// An excerpt says what lies around a source that is only some blocks of a document.
type excerpt struct {
	isFirst     bool
	rest        string // the source after it
	definitions []parser.LinkDefinition
}

// topBlocks adds the top-level blocks, and notes the seams between them.
func (m *markdownReader) topBlocks(first ast.Node) {
	seams, looks := []seam{{}}, m.budget.looks
	at, searched := 0, 0 // where the block's line starts, and how far that has been looked for
	for n := first; n != nil; n = m.block(n).NextSibling() {
		// Only what follows the last block's start is searched, since one line of MDX can hold any number of blocks.
		start := max(startOf(n), searched)
		if i := strings.LastIndexByte(m.source[searched:start], '\n'); i >= 0 {
			at = searched + i + 1
		}
		searched = start
		for len(looks) > 0 && looks[0].End < at {
			looks = looks[1:]
		}
		_, needsTerm := n.(*dialect.Definition)
		if strings.HasSuffix(strings.TrimRight(m.source[:max(at-1, 0)], " \t"), "\n") && m.at <= at && (len(looks) == 0 || looks[0].Start >= at) &&
			len(m.stack) == 0 && len(m.overdue) == 0 && !needsTerm && at > int(seams[len(seams)-1].at) {
			seams = append(seams, seam{int32(at), int32(len(m.nodes))})
		}
	}
	if !m.budget.unpaired {
		m.seams = slices.Concat(seams, []seam{{int32(len(m.source)), int32(len(m.nodes))}})
	}
}

// keepTies notes what a later parse of some blocks will need. It keeps nothing that points into goldmark's tree.
func (m *markdownReader) keepTies(definitions []parser.LinkDefinition) {
	if m.cost = m.budget.cost; m.excerpt == nil {
		for _, d := range definitions {
			m.definitions = append(m.definitions, parser.NewLinkDefinition(bytes.Clone(d.Label()), bytes.Clone(d.Destination()), bytes.Clone(d.Title())))
		}
	}
	for name := range m.lastEndTags {
		m.endTags = append(m.endTags, name)
	}
}

// Reparse reads another text of the same file, in the same syntax. The result is that of [Syntax.Parse], but for Markdown
// it parses only the top-level blocks that differ, unless the difference could reach further.
func (d *Document) Reparse(source string) (*Document, error) {
	if result := d.patched(source); result != nil {
		return result, nil
	}
	return d.Syntax().Parse(source)
}

// An origin is the document that another was patched from, and how many bytes at each end were not parsed again.
type origin struct {
	document   weak.Pointer[Document]
	head, tail int
}

// SharedWith returns how many bytes at the start and at the end of the source are whole blocks that read just as in an
// earlier document. It knows of none unless d is the result of that document's [Document.Reparse].
func (d *Document) SharedWith(earlier *Document) (head, tail int) {
	if earlier == nil || d.origin.document.Value() != earlier {
		return 0, 0
	}
	return d.origin.head, d.origin.tail
}

// patched returns nil if it takes a whole parse to read source.
func (d *Document) patched(source string) *Document {
	if d.seams == nil || len(source) > MaxSize {
		return nil
	}
	head, tail := diff.Ends(d.source, source)
	last := len(d.seams) - 1
	from := sort.Search(last, func(i int) bool { return int(d.seams[i].at) > head }) - 1
	to := from + 1 + sort.Search(last-from-1, func(i int) bool { return int(d.seams[from+1+i].at) > len(d.source)-tail })
	// An edit may join its block to a neighbour, as when it takes out a blank line.
	for _, more := range [...]int{0, 2} {
		if result := d.withBlocks(source, max(from-more, 0), min(to+more, last)); result != nil {
			return result
		}
	}
	return nil
}

// withBlocks parses what now stands between two seams, which hold all that differs. The block on each side is parsed with
// it, to see that both are still seams.
func (d *Document) withBlocks(source string, from, to int) *Document {
	last, growth := len(d.seams)-1, int32(len(source)-len(d.source))
	start, end := d.seams[max(from-1, 0)].at, d.seams[min(to+1, last)].at+growth
	before, after := span{d.seams[from].at, d.seams[to].at}, span{d.seams[from].at, d.seams[to].at + growth}
	text := source[start:end]
	if 2*len(text) > len(source) && len(source) > smallSource || start > 0 && strings.HasPrefix(text, plaintext.BOM) || !utf8.ValidString(text) ||
		d.reachesFurther(before.of(d.source), after.of(source)) {
		return nil
	}
	part := d.Syntax().newDocument(strings.Clone(text)) // Its attributes must not keep all of source alive.
	part.excerpt = &excerpt{isFirst: start == 0, rest: source[end:], definitions: d.definitions}
	if part.build(false) != nil || part.seams == nil {
		return nil
	}
	first := slices.IndexFunc(part.seams, func(s seam) bool { return s.at == after.start-start })
	stop := len(part.seams) - 1
	if to < last {
		stop = slices.IndexFunc(part.seams, func(s seam) bool { return s.at == after.end-start })
	}
	if first < 0 || stop < first {
		return nil
	}
	result := d.Syntax().newDocument(source)
	result.splice(d, part, [2]int{from, to}, [2]int{first, stop})
	result.origin = origin{weak.Make(d), int(after.start), len(source) - int(after.end)}
	if !result.cost.isWithin(len(source)) || len(result.nodes) > MaxElements || len(result.runs) > maxRuns {
		return nil
	}
	return result
}

// smallSource is the size up to which it is not worth asking whether parsing a part saves anything.
const smallSource = 16 << 10

// reachesFurther reports whether a change of some blocks could change how others read: they have a link's definition, a
// footnote or its mark, or they gain or lose an end tag that a start tag depends on.
func (d *Document) reachesFurther(before, after string) bool {
	either := func(text string) bool { return strings.Contains(before, text) || strings.Contains(after, text) }
	return either("]:") || either("[^") ||
		slices.ContainsFunc(d.endTags, func(name string) bool { return (lastEndTag(before, name) < 0) != (lastEndTag(after, name) < 0) })
}
