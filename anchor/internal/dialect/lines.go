package dialect

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// verbatim is what the parsers of [Verbatim] blocks share.
type verbatim struct{ interrupter }

// start reads the first line of a block. goesOn is nil if it has no more.
func (verbatim) start(reader text.Reader, what What, goesOn func(line []byte, start int) bool) (*Verbatim, parser.State) {
	line := restOfLine(reader)
	reader.AdvanceToEOL()
	return made(&Verbatim{Span: line, What: what, goesOn: goesOn}, line.Start), parser.NoChildren
}

func (verbatim) Continue(n ast.Node, reader text.Reader, _ parser.Context) parser.State {
	v := n.(*Verbatim)
	if line, at := reader.PeekLine(); v.goesOn == nil || !v.goesOn(line, at.Start) {
		return parser.Close
	}
	if rest := restOfLine(reader); !isEmpty(rest) {
		v.End = rest.End
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// wholeLine reads a line that matches a rule.
type wholeLine struct {
	verbatim
	trigger string
	rule    rule
	what    What
}

var (
	vueInclude   = ruleOf(`^<<< +\S`)
	statement    = ruleOf(`^(?:\{%(?:[^%]|%[^}])*%\} *|\{#(?:[^#]|#[^}])*#\} *)+$`)
	abbreviation = ruleOf(`^\*\[[^\]]+\] ?:`)
)

func (p wholeLine) Trigger() []byte { return []byte(p.trigger) }

func (p wholeLine) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if p.rule.find(reader.Source(), restOfLine(reader)) == nil {
		return nil, parser.NoChildren
	}
	return p.start(reader, p.what, nil)
}

// snippets reads `--8<-- "file.md"`, a section's marker, and a list of files between two lines of "--8<--".
type snippets struct{ verbatim }

var snippet = ruleOf(`^-+8<-+([ \t]+(?:".+"|'.+'|\[.+\]))?$`)

func (snippets) Trigger() []byte { return []byte{'-'} }

func (p snippets) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	match := snippet.find(reader.Source(), restOfLine(reader))
	if match == nil {
		return nil, parser.NoChildren
	}
	ended := !isEmpty(match[1])
	return p.start(reader, Include, func(line []byte, _ int) bool {
		goesOn := !ended
		ended = snippet().Match(bytes.TrimSpace(line))
		return goesOn
	})
}

// references reads mkdocstrings' "::: package.module" with its indented options.
type references struct{ verbatim }

var reference = ruleOf(`^::: +\S+$`)

func (references) Trigger() []byte { return []byte{':'} }

func (p references) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if reference.find(reader.Source(), restOfLine(reader)) == nil {
		return nil, parser.NoChildren
	}
	return p.start(reader, Reference, func(line []byte, _ int) bool { return !util.IsBlank(line) && util.IsSpace(line[0]) })
}

// underlines is goldmark's parser of underlined headings, less a fault: below some text and a table that follows it
// directly, it would take "---" for that text's underline, and put the heading after the table.
type underlines struct{ parser.BlockParser }

func (p underlines) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if above, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok && len(bytes.Trim(line, "-= \t\n")) == 0 {
		lines := above.Source()
		meterOf(pc).Looked(lines[0].Start, lines[0].Start+len(lines))
		for _, segment := range lines[min(2, len(lines)):] {
			if row := segment.Bytes(reader.Source()); len(bytes.TrimLeft(row, "-|: \t\n")) == 0 && bytes.IndexByte(row, '-') >= 0 {
				return nil, parser.NoChildren
			}
		}
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// tightHeadings reads "#Heading", which needs no space in Python-Markdown.
type tightHeadings struct{ interrupter }

var tightHeading = ruleOf(`^(#{1,6})([^#\s].*?) *#*$`)

func (tightHeadings) Trigger() []byte { return []byte{'#'} }

func (tightHeadings) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	match := tightHeading.find(reader.Source(), restOfLine(reader))
	if match == nil || pc.BlockIndent() > 0 {
		return nil, parser.NoChildren
	}
	heading := ast.NewHeading(match[1].End-match[1].Start, ast.HeadingKindATX)
	heading.AppendSource(text.NewSegment(match[2].Start, match[2].End))
	reader.AdvanceToEOL()
	return heading, parser.NoChildren
}

// markdownInHTML makes a block of just the line <div markdown>, so that the lines right below it are Markdown.
type markdownInHTML struct{ interrupter }

var markdownTag = ruleOf(`^<[a-z]+\s(?:[^>]*\s)?markdown(?:=["']?(?:1|block)["']?)?(?:\s[^>]*)?>$`)

func (markdownInHTML) Trigger() []byte { return []byte{'<'} }

func (markdownInHTML) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line := restOfLine(reader)
	if markdownTag.find(reader.Source(), line) == nil {
		return nil, parser.NoChildren
	}
	n := ast.NewHTMLBlock(ast.HTMLBlockKind6)
	n.Value.AppendSegment(text.NewSegment(line.Start, line.End))
	reader.AdvanceToEOL()
	return n, parser.NoChildren
}

// pipesInCode hides each "|" in a code span from the parser of tables, since Python-Markdown ends no cell there. It
// changes the parser's copy of the source, from which no text is taken.
type pipesInCode struct{}

func (pipesInCode) Transform(n *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for _, segment := range n.Source() {
		line := reader.Source()[segment.Start:segment.Stop]
		for at := 0; at < len(line) && len(n.Source()) > 1; at++ {
			switch line[at] {
			case '\\':
				at++
			case '`':
				ticks := line[at : len(line)-len(bytes.TrimLeft(line[at:], "`"))]
				code, _, closed := bytes.Cut(line[at+len(ticks):], ticks)
				meterOf(pc).Looked(segment.Start+at, segment.Start+at+len(code))
				if at += len(ticks) - 1; closed {
					copy(code, bytes.ReplaceAll(code, []byte("|"), []byte("/")))
					at += len(code) + len(ticks)
				}
			}
		}
	}
}
