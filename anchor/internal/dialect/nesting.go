package dialect

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// nesting pairs MDX's tags, and puts what stands between two of them inside one [Element].
type nesting struct{ isBlock func(name string) bool }

func (p nesting) Transform(root *ast.Document, reader text.Reader, pc parser.Context) {
	(&tree{p, reader, pc}).nest(root, false)
}

type tree struct {
	nesting
	reader text.Reader
	pc     parser.Context
}

func (t *tree) nameOf(e *Element) string { return textOf(t.reader, e.Name) }

// nest does its work below a node. Tags pair up only among siblings.
func (t *tree) nest(parent ast.Node, inline bool) {
	for child := parent.FirstChild(); child != nil; {
		next := child.NextSibling()
		if v, ok := child.(*Verbatim); ok && v.tags != nil && v.End >= v.end {
			replace(v, v.tags)
		} else if b, ok := child.(ast.BlockNode); child.HasChildren() {
			t.nest(child, inline || ok && len(b.Source()) > 0)
		}
		if p, ok := child.(*ast.Paragraph); ok && t.holdsBlocks(p) {
			replace(p, t.blocksOf(p, p.Source(), Span{End: len(t.reader.Source())}, 0))
		}
		child = next
	}
	t.pair(parent, inline)
}

func replace(old ast.Node, others []ast.Node) {
	for _, n := range others {
		old.Parent().InsertBefore(old, n)
	}
	old.Parent().RemoveChild(old)
}

func (t *tree) pair(parent ast.Node, inline bool) {
	var open []*Element
	var waiting map[string]int // how many of open have each name
	pop := func() *Element {
		e := open[len(open)-1]
		open = open[:len(open)-1]
		waiting[t.nameOf(e)]--
		return e
	}
	for child := parent.FirstChild(); child != nil; {
		e, ok := child.(*Element)
		switch child = child.NextSibling(); {
		case !ok || e.SelfClosing || !isEmpty(e.Closer):
		case !e.Closing:
			if waiting == nil {
				waiting = map[string]int{}
			}
			open = append(open, e)
			waiting[t.nameOf(e)]++
		case waiting[t.nameOf(e)] == 0:
			t.strand(e, inline)
		default:
			opener := pop()
			for ; t.nameOf(opener) != t.nameOf(e); opener = pop() {
				t.strand(opener, inline)
			}
			for opener.NextSibling() != ast.Node(e) {
				opener.AppendChild(opener.NextSibling())
			}
			opener.Closer, opener.Inline = e.Span, inline
			parent.RemoveChild(e)
		}
	}
	for _, e := range open {
		t.strand(e, inline)
	}
}

// strand marks a tag that has no partner. For one that is a block, that depends on all the rest of the document.
func (t *tree) strand(e *Element, inline bool) {
	if !inline && e.Parent().Kind() == ast.KindDocument {
		meterOf(t.pc).Unpaired()
	}
	replace(e, []ast.Node{made(&Verbatim{Span: e.Span, What: Stray}, e.Start)})
}

func (t *tree) isBlank(n ast.Node) bool {
	words, ok := n.(*ast.Text)
	return ok && util.IsBlank(words.Value.Bytes(t.reader.Source()))
}

// blockTest returns the test for those inline children of a node that are blocks: HTML's own, and also components if
// nothing else stands beside them, as in the line "<Card>Text</Card>".
func (t *tree) blockTest(parent ast.Node) func(ast.Node) bool {
	alone := true
	for child := range parent.Children() {
		_, isElement := child.(*Element)
		alone = alone && (isElement || t.isBlank(child))
	}
	return func(n ast.Node) bool {
		e, ok := n.(*Element)
		return ok && (t.isBlock(t.nameOf(e)) || alone && isComponent(t.nameOf(e)))
	}
}

// isComponent goes by JSX's rule: the name of an HTML element starts in lower case.
func isComponent(name string) bool { return name == "" || name[0] < 'a' || name[0] > 'z' }

func (t *tree) holdsBlocks(parent ast.Node) bool {
	isBlock := t.blockTest(parent)
	for child := range parent.Children() {
		if isBlock(child) {
			return true
		}
	}
	return false
}

// maxNesting ends the recursion. Package document refuses a source that nests half as deep.
const maxNesting = 1000

// blocksOf takes the inline children out of a node, which stand within a span of some lines, and returns them as blocks.
func (t *tree) blocksOf(parent ast.Node, lines []text.Segment, within Span, depth int) (blocks []ast.Node) {
	var words []ast.Node
	endParagraph := func(end int) {
		if words = t.trimmed(words); len(words) > 0 {
			p := ast.NewParagraph()
			p.SetSource(t.cut(lines, Span{Start: within.Start, End: end}))
			for _, n := range words {
				p.AppendChild(n)
			}
			blocks, words = append(blocks, p), nil
		}
	}
	isBlock, children := t.blockTest(parent), slices.Collect(parent.Children())
	parent.RemoveChildren()
	for _, child := range children {
		if !isBlock(child) {
			words = append(words, child)
			continue
		}
		e := child.(*Element)
		endParagraph(e.Start)
		if depth < maxNesting && (isComponent(t.nameOf(e)) || t.holdsBlocks(e)) {
			for _, inner := range t.blocksOf(e, lines, Span{Start: e.End, End: e.Closer.Start}, depth+1) {
				e.AppendChild(inner)
			}
			e.Inline = false
		}
		blocks, within.Start = append(blocks, e), max(e.End, e.Closer.End)
	}
	endParagraph(within.End)
	return blocks
}

// trimmed takes the white space off both ends of some inline nodes.
func (t *tree) trimmed(words []ast.Node) []ast.Node {
	for len(words) > 0 && t.isBlank(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && t.isBlank(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return nil
	}
	source := t.reader.Source()
	if first, ok := words[0].(*ast.Text); ok {
		at := first.Value.Index()
		at.Start = at.Stop - len(bytes.TrimLeft(source[at.Start:at.Stop], " \t"))
		first.Value = text.NewSingleLineValueFromIndex(at, t.reader.Decoder())
	}
	if last, ok := words[len(words)-1].(*ast.Text); ok {
		trimEnd(last, source)
	}
	return words
}

// cut returns the parts of some lines that are within a span and not blank.
func (t *tree) cut(lines []text.Segment, within Span) (parts []text.Segment) {
	first, _ := slices.BinarySearchFunc(lines, within.Start, func(line text.Segment, start int) int { return line.Stop - start })
	for _, line := range lines[first:] {
		if line.Start >= within.End {
			break
		}
		if part := text.NewSegment(max(line.Start, within.Start), min(line.Stop, within.End)); !part.IsBlank(t.reader.Source()) {
			parts = append(parts, part.TrimLeftSpace(t.reader.Source()))
		}
	}
	return parts
}
