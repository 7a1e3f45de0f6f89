package document

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// A few of goldmark's steps cost as much as the block they are in, so a hostile
// block can make a parse quadratic. The hooks here add up those steps and stop
// the parse at a budget that is linear in the source. Counting steps, and not
// time, gives every machine the same answer.

// A step is roughly a nanosecond. No document that a person wrote comes near these.
const (
	baseSteps    = 300e6
	stepsPerByte = 100
	stepsPerCell = 2000 // it is the memory that matters
)

// A refusal is the panic that stops a parse.
type refusal struct {
	at     int
	reason string
}

func tooDeep(at int) refusal {
	return refusal{at, fmt.Sprintf("elements nest more than %d deep", maxDepth)}
}

func tooMany(at int) refusal {
	return refusal{at, "there are more than a million lines, cells, elements and marks; split the file"}
}

// A cost is the time and the memory that a parse has taken, in steps and in pieces that become nodes.
type cost struct{ steps, pieces int }

func (c cost) plus(more cost) cost { return cost{c.steps + more.steps, c.pieces + more.pieces} }

// isWithin reports whether a source of some size is allowed a cost. Its CRs, which do not count, may be half of it.
func (c cost) isWithin(size int) bool {
	return c.steps <= allowedSteps(size/2) && c.pieces <= MaxElements
}

func allowedSteps(size int) int { return baseSteps + stepsPerByte*size }

type budget struct {
	cost
	allowed  int
	brackets int // those open in the current block

	looks    []Range // where parsers have looked ahead, in order
	unpaired bool
}

var budgetKey = parser.NewContextKey()

func newBudget(size int) *budget { return &budget{allowed: allowedSteps(size)} }

func budgetOf(pc parser.Context) *budget { return pc.Get(budgetKey).(*budget) }

func (b *budget) spend(steps, at int, what string) {
	if b.steps += steps; b.steps > b.allowed {
		panic(refusal{at, "too many " + what})
	}
}

func (b *budget) count(pieces, at int) {
	if b.pieces += pieces; b.pieces > MaxElements {
		panic(tooMany(at))
	}
}

// Made charges for the nodes that a dialect's parser makes.
func (b *budget) Made(count, at int) { b.count(count, at) }

func (b *budget) countLines(source string) {
	at := 0
	for line := range strings.Lines(source) {
		b.count(1, at)
		at += len(line)
	}
}

// markMeter reads nothing: it charges for each character that may start an inline node.
type markMeter struct{}

func (markMeter) Trigger() []byte { return []byte("*_~`$[<{@") }

func (markMeter) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	_, position := reader.Position()
	budgetOf(pc).count(1, position.Start)
	return nil
}

// Looked charges for a dialect's search for the end of a tag or an expression.
func (b *budget) Looked(from, to int) {
	b.spend(24*(to-from), from, "tags, braces or backticks that are never closed")
	switch last := len(b.looks) - 1; {
	case last < 0 || from > b.looks[last].End:
		b.looks = append(b.looks, Range{from, to})
	case to > b.looks[last].End:
		b.looks[last].End = to
	}
}

// Unpaired costs nothing, but leaves the document without seams.
func (b *budget) Unpaired() { b.unpaired = true }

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
