package dialect

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// restOfBlock returns where an inline reader is, and the source up to the end of its block.
func restOfBlock(parent ast.Node, reader text.Reader) (at int, source []byte) {
	lines := parent.(ast.BlockNode).Source()
	_, position := reader.Position()
	return position.Start, reader.Source()[:lines[len(lines)-1].Stop]
}

// skipTo reads up to an offset in the block, which may be on a later line.
func skipTo(reader text.Reader, offset int) {
	for _, at := reader.Position(); at.Stop < offset; _, at = reader.Position() {
		reader.AdvanceLine()
	}
	advanceTo(reader, offset)
}

// inLine reads a [Verbatim] that stands in a line.
func inLine(reader text.Reader, what What, start, end int) ast.Node {
	skipTo(reader, end)
	return made(&Verbatim{Span: Span{Start: start, End: end}, What: what}, start)
}

// templates reads "{{ value }}" and, if asked, "{% statement %}" and "{# comment #}".
type templates struct{ statements bool }

func (templates) Trigger() []byte { return []byte{'{'} }

func (p templates) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	at, source := restOfBlock(parent, reader)
	var closer string
	switch opener := string(source[at:min(at+2, len(source))]); {
	case opener == "{{":
		closer = "}}"
	case p.statements && (opener == "{%" || opener == "{#"):
		closer = opener[1:] + "}"
	default:
		return nil
	}
	inside, _, closed := bytes.Cut(source[at+2:], []byte(closer))
	if meterOf(pc).Looked(at, at+len(inside)); !closed {
		return nil
	}
	return inLine(reader, Template, at, at+len(inside)+4)
}

// icons reads the names of the icons that come with Material for MkDocs, as in ":material-check:{ .green }".
type icons struct{}

var icon = ruleOf(`^:(?:material|octicons|fontawesome|simple)-[\w-]+:(?:\{[ :.#][^}]*\})?`)

func (icons) Trigger() []byte { return []byte{':'} }

func (icons) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	const maxName = 200
	line, at := reader.PeekLine()
	if name := icon().Find(line[:min(len(line), maxName)]); name != nil {
		meterOf(pc).Made(1, at.Start)
		return inLine(reader, Icon, at.Start, at.Start+len(name))
	}
	return nil
}

// attributeLists reads "{#id}" at the end of a heading. With everywhere it reads any attribute list where Python-Markdown
// does: right after an element, at the end of a heading, term or cell, and as the last line of a paragraph.
type attributeLists struct{ everywhere bool }

var (
	// A list needs a colon, or to start with an id, a class or a key, so that the heading "GET /users {id}" stays whole.
	attributeList = ruleOf(`^\{(?::| *[#.][\w-]| *[\w-]+=)[^}\n]*\}`)
	idInList      = ruleOf(`[{: ]#([^\s}]+)`)
)

func (attributeLists) Trigger() []byte { return []byte{'{'} }

func (p attributeLists) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	const maxList = 1000
	at, source := restOfBlock(parent, reader)
	end := at + bytes.IndexAny(source[at:min(at+maxList, len(source))], "}\n") + 1
	meterOf(pc).Looked(at, max(end-1, at))
	match := attributeList.find(source, Span{Start: at, End: end})
	if match == nil || !parent.HasChildren() {
		return nil
	}
	list := made(&Attributes{Span: match[0]}, at)
	if id := idInList.find(source, list.Span); id != nil {
		list.ID = textOf(reader, id[1])
	}
	before, afterText := parent.LastChild().(*ast.Text)
	if afterText && util.IsBlank(source[list.End:]) {
		switch parent.(type) {
		case *ast.Heading, *Term, *gfm.TableCell:
			list.OfBlock = source[at-1] == ' ' && (p.everywhere || list.ID != "" && parent.Kind() == ast.KindHeading)
		case *ast.Paragraph:
			list.OfBlock = p.everywhere && before.SoftLineBreak()
		}
	}
	if !list.OfBlock && (afterText || !p.everywhere) {
		return nil
	}
	if list.OfBlock {
		trimEnd(before, source)
	}
	skipTo(reader, list.End)
	return list
}

// trimEnd takes the white space and the line end off some text.
func trimEnd(t *ast.Text, source []byte) {
	at := t.Value.Index()
	t.Value = t.Value.WithStop(at.Start + len(bytes.TrimRight(source[at.Start:at.Stop], " \t\n")))
	t.SetSoftLineBreak(false)
	t.SetHardLineBreak(false)
}
