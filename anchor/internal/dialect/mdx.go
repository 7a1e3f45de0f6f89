package dialect

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/sidenote-lsp/sidenote/anchor/internal/jsx"
)

// modules reads imports and exports, which start a line and are in no list or quote.
type modules struct{ verbatim }

func (modules) Trigger() []byte             { return []byte("ie") }
func (modules) CanInterruptParagraph() bool { return false }

func (p modules) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, at := reader.PeekLine()
	if parent.Kind() != ast.KindDocument || !bytes.HasPrefix(line, []byte("import ")) && !bytes.HasPrefix(line, []byte("export ")) {
		return nil, parser.NoChildren
	}
	end, ok := jsx.Module(reader.Source(), at.Start)
	if meterOf(pc).Looked(at.Start, end); !ok {
		return p.start(reader, Stray, func(line []byte, _ int) bool { return !util.IsBlank(line) })
	}
	return p.start(reader, Module, func(_ []byte, start int) bool { return start < end })
}

// scan reads the tag, expression or HTML comment at an offset. Docusaurus allows such a comment. It returns nil for none.
func scan(parent ast.Node, source []byte, at int, pc parser.Context) (n ast.Node, end int) {
	what, ok := Comment, false
	switch rest := source[at:]; {
	case bytes.HasPrefix(rest, []byte("<!--")):
		inside, _, closed := bytes.Cut(rest, []byte("-->"))
		end, ok = min(at+len(inside)+len("-->"), len(source)), closed
	case rest[0] == '{':
		end, ok = jsx.Expression(source, at)
		if inside := bytes.TrimSpace(source[at+1 : max(end-1, at+1)]); !bytes.HasPrefix(inside, []byte("/*")) || !bytes.HasSuffix(inside, []byte("*/")) {
			what = Expression
		}
	case rest[0] == '<':
		tag, isTag := jsx.ScanTag(source, at, quotesAround(parent))
		if end = tag.End; isTag {
			n = made(&Element{Tag: tag}, at)
			meterOf(pc).Made(len(tag.Props), at)
		}
	default:
		return nil, at
	}
	meterOf(pc).Made(1, at)
	if meterOf(pc).Looked(at, end); ok {
		n = made(&Verbatim{Span: Span{Start: at, End: end}, What: what}, at)
	}
	return n, end
}

func quotesAround(n ast.Node) (count int) {
	for ; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindBlockquote {
			count++
		}
	}
	return count
}

// flowTags reads lines that hold nothing but tags and expressions. As in MDX, a tag is no container: the blocks up to its
// end tag are its siblings, until [nesting] puts them inside it.
type flowTags struct{ verbatim }

func (flowTags) Trigger() []byte             { return []byte("<{") }
func (flowTags) CanAcceptIndentedLine() bool { return true }

func (p flowTags) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	var tags []ast.Node
	source, end := reader.Source(), 0
	for at := restOfLine(reader).Start; at < len(source) && source[at] != '\n'; at = len(source) - len(bytes.TrimLeft(source[end:], " \t")) {
		var n ast.Node
		if n, end = scan(parent, source, at, pc); n == nil {
			return nil, parser.NoChildren
		}
		tags = append(tags, n)
	}
	v, state := p.start(reader, Stray, func(_ []byte, start int) bool { return start < end })
	v.tags, v.end = tags, end
	return v, state
}

// inlineTags reads tags and expressions in a line. A "{" or "<" that starts neither is marked, since MDX stops at it.
type inlineTags struct{}

func (inlineTags) Trigger() []byte { return []byte("<{") }

func (inlineTags) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	at, source := restOfBlock(parent, reader)
	if all := reader.Source(); source[at] == '<' && at+1 < len(all) && util.IsSpace(all[at+1]) {
		return nil
	}
	n, end := scan(parent, source, at, pc)
	if n == nil {
		return inLine(reader, Stray, at, at+1)
	}
	skipTo(reader, end)
	return n
}
