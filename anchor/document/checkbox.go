package document

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

var kindCheckbox = ast.NewNodeKind("Checkbox")

// checkbox is the "[x]" of a task. Unlike goldmark's, it has a place in the
// source and needs a space after it, so "[x](address)" stays a link.
type checkbox struct {
	ast.BaseInline
	end int // after the spaces that follow it
}

func (*checkbox) Kind() ast.NodeKind { return kindCheckbox }

func (n *checkbox) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type checkboxParser struct{}

func (checkboxParser) Trigger() []byte { return []byte{'['} }

func (checkboxParser) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if parent.HasChildren() || parent.PreviousSibling() != nil || !ast.IsParagraph(parent) || parent.Parent().Kind() != ast.KindListItem {
		return nil
	}
	line, segment := reader.PeekLine()
	if len(line) < 3 || line[2] != ']' || line[1] != ' ' && line[1]|0x20 != 'x' || len(line) > 3 && !util.IsSpace(line[3]) {
		return nil
	}
	length := len(line) - len(bytes.TrimLeft(line[3:], " \t"))
	reader.Advance(length)
	n := &checkbox{end: segment.Start + length}
	n.Init(n)
	return n
}
