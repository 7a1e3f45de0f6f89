package document

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/parser"
)

// A few of goldmark's steps cost as much as the block they are in, so a hostile
// block can make a parse quadratic. The parsers in meters.go add up those steps and stop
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

// Unpaired notes an MDX tag without a partner. An edit anywhere could give it one, so each edit then takes a whole parse.
func (b *budget) Unpaired() { b.unpaired = true }
