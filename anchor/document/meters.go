package document

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// These parsers charge a parse's budget for what goldmark is about to do.

// markMeter reads nothing: it charges for each character that may start an inline node.
type markMeter struct{}

func (markMeter) Trigger() []byte { return []byte("*_~`$[<{@") }

func (markMeter) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	_, position := reader.Position()
	budgetOf(pc).count(1, position.Start)
	return nil
}

// depthGuard opens no block: it only stops quotes, lists, footnotes and boxes from nesting without end.
type depthGuard struct{ parser.BlockParser }

func (depthGuard) Trigger() []byte             { return []byte(">-+*0123456789[:/!?=") }
func (depthGuard) CanInterruptParagraph() bool { return true }
func (depthGuard) CanAcceptIndentedLine() bool { return true }

func (depthGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, position := reader.Position()
	budgetOf(pc).count(1, position.Start)
	for depth := 0; parent != nil; parent, depth = parent.Parent(), depth+1 {
		if depth > maxDepth {
			panic(tooDeep(position.Start))
		}
	}
	return nil, parser.NoChildren
}

// paragraphMeter charges for the link definitions and table cells that a paragraph is about to become.
type paragraphMeter struct{}

func (paragraphMeter) Transform(n *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, source := n.Source(), reader.Source()
	if len(lines) < 2 {
		return
	}
	start, definitions, isTable := lines[0].Start, 0, false
	for i, segment := range lines {
		line := source[segment.Start:segment.Stop]
		switch {
		case len(line) == 0:
		case line[0] == '[' && source[start] == '[' && bytes.Contains(line, []byte("]:")):
			definitions++
		case i > 0 && len(bytes.TrimLeft(line, "-|: \t\n")) == 0:
			unwritten := bytes.Count(line, []byte("|"))*(len(lines)-i) - (lines[len(lines)-1].Stop - start)
			budgetOf(pc).spend(stepsPerCell*max(unwritten, 0), start, "table cells are left out")
			if !isTable {
				budgetOf(pc).count((bytes.Count(bytes.Trim(line, "| \t\n"), []byte("|"))+1)*(len(lines)-i), start)
			}
			isTable = true
		}
	}
	budgetOf(pc).spend(definitions*len(lines), start, "link definitions without a blank line between them")
}

// meteredLinks charges for looking up labels, and for links inside open brackets.
type meteredLinks struct{ parser.InlineParser }

func (m meteredLinks) CloseBlock(parent ast.Node, reader text.Reader, pc parser.Context) {
	m.InlineParser.(parser.CloseBlocker).CloseBlock(parent, reader, pc)
	budgetOf(pc).brackets = 0
}

func (m meteredLinks) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	b, closing := budgetOf(pc), reader.Peek() == ']'
	line, position := reader.Position()
	n := m.InlineParser.Parse(parent, reader, pc)
	steps := line
	switch n := n.(type) {
	case *ast.Link:
		if steps += 4 * b.brackets; n.Reference == nil {
			steps -= line
		}
	case *ast.Image:
		if n.Reference == nil {
			steps = 0
		}
	case nil:
		if !closing {
			steps = 0
		}
	default:
		b.brackets++
	}
	if closing {
		b.brackets = max(b.brackets-1, 0)
	}
	b.spend(steps, position.Start, "brackets in one block")
	return n
}

// meteredCode charges for each search for closing backticks that fails.
type meteredCode struct{ parser.InlineParser }

func (m meteredCode) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	n := m.InlineParser.Parse(parent, reader, pc)
	if n.Kind() == ast.KindText {
		lines := parent.(ast.BlockNode).Source()
		budgetOf(pc).spend(2*(lines[len(lines)-1].Stop-n.Pos()), n.Pos(), "unclosed backticks in one block")
	}
	return n
}

// meteredEmphasis charges for the search for an opener that a marker inside a word starts.
type meteredEmphasis struct{ parser.InlineParser }

func (m meteredEmphasis) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if d := pc.FirstDelimiter(); d != nil && reader.PrecedingCharacter() > ' ' {
		steps, marker := 0, reader.Peek()
		for ; d != nil && (d.Char != marker || !d.CanOpen); d = d.NextDelimiter {
			steps += 16
		}
		_, position := reader.Position()
		budgetOf(pc).spend(steps, position.Start, "emphasis markers in one block")
	}
	return m.InlineParser.Parse(parent, reader, pc)
}
