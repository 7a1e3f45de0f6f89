package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

// A change is one row of "what changed": a chunk with the blocks in it that differ or moved, or blocks that are gone.
// The page works out the words. See web/threads/changes.js.
type change struct {
	Section string   `json:"section"`
	HTML    string   `json:"html"`
	Edits   []edit   `json:"edits"`
	Removed []string `json:"removed"`
	Threads []string `json:"threads"`
	Moved   []int    `json:"moved"` // elements, counted as in Edits
	Moves   []move   `json:"moves"` // those that start in this row
	// Continues is set if the row holds more of the move in the row before.
	Continues bool `json:"continues"`

	old, new []document.Range // what it covers before and after the round
	path     [2]int           // where a moved block in it started, before and after
}

// A move is the first line of a run of blocks, before and after the round.
type move struct {
	From int `json:"from"`
	To   int `json:"to"`
}

type edit struct {
	Element int    `json:"element"` // counted from the chunk's first
	Before  string `json:"before"`
}

// changes compares a document before and after one of its rounds, counted from 1.
func (s *Server) changes(c call, r struct{ Round int }) (any, error) {
	closed, err := s.workspace.Runs.Rounds(c.file)
	if err != nil {
		return nil, err
	}
	if r.Round < 1 || r.Round > len(closed) {
		return nil, fmt.Errorf("%s has had no round %d", c.file, r.Round)
	}
	run := closed[r.Round-1]
	round := run.Rounds[slices.IndexFunc(run.Rounds, func(round runs.Round) bool { return round.File == c.file })]
	before, hasBefore := s.workspace.Text.Revision(c.file, round.Before)
	after, hasAfter := s.workspace.Text.Revision(c.file, round.After)
	view, err := s.workspace.View(c.file)
	if err != nil {
		return nil, err
	}
	if !hasBefore || !hasAfter {
		return nil, errors.New("the text of that round is no longer kept")
	}

	rows := changeRows(before, after, s.documentSurfaceFor(c.file))
	var ids []string
	var anchors []anchor.Anchor
	done := map[string]bool{}
	for _, mark := range run.Marks {
		if thread, ok := view.Thread(mark.Thread); ok {
			ids, anchors = append(ids, thread.ID), append(anchors, thread.Anchor)
			done[thread.ID] = mark.State == runs.MarkApplied
		}
	}
	resolver := s.resolver(c.file)
	was, is := resolver.Resolve(before, anchors), resolver.Resolve(after, anchors)
	rowOf, claimed := make([]*change, len(ids)), map[*change]bool{}
	for i, id := range ids {
		if rowOf[i] = rowFor(rows, was[i], is[i], after); done[id] {
			rowOf[i] = cmp.Or(rowOf[i], rowThatPassed(rows, was[i], is[i]))
			claimed[rowOf[i]] = true
		}
	}
	unanswered := []string{}
	for i, id := range ids {
		// A change that the agent reported for one comment is not the answer to another on the same block.
		if row := rowOf[i]; row != nil && (done[id] || !claimed[row]) {
			row.Threads = append(row.Threads, id)
		} else {
			unanswered = append(unanswered, id)
		}
	}
	return map[string]any{"round": round.Number, "changes": rows, "unanswered": unanswered}, nil
}

// A touch is a block that differs or, if run is not 0, one in that run of moved blocks.
type touch struct {
	anchor.Change
	run int
}

func touches(before, after *document.Document) []touch {
	var all []touch
	edited, moved := anchor.Changes(before, after)
	for _, c := range edited {
		all = append(all, touch{c, 0})
	}
	for i, run := range moved {
		for _, c := range run {
			all = append(all, touch{c, i + 1})
		}
	}
	slices.SortStableFunc(all, func(a, b touch) int { return a.At - b.At })
	return all
}

func changeRows(before, after *document.Document, shown documentSurface) []*change {
	rows := []*change{}
	addRow := func(offset int, rendered string) *change {
		rows = append(rows, &change{
			Section: strings.Join(after.Headings(offset), " › "), HTML: rendered,
			Edits: []edit{}, Removed: []string{}, Threads: []string{}, Moved: []int{}, Moves: []move{},
		})
		return rows[len(rows)-1]
	}
	byFirst := map[int]*change{}
	// rowOf returns the row that shows an element, and the element's number in it.
	rowOf := func(c touch) (*change, int) {
		first, content := shown.excerpt(after, c.New)
		if byFirst[first] == nil {
			byFirst[first] = addRow(c.At, content())
		}
		return byFirst[first], c.New - first
	}
	latest := map[int]*change{} // of each run
	for _, c := range touches(before, after) {
		old, hadOld := before.Element(c.Old)
		now, hasNew := after.Element(c.New)
		var row *change
		var element int
		switch {
		case !hasNew:
			// Blocks that were removed together, such as the cells of a row, make one row here.
			if last := len(rows) - 1; last >= 0 && rows[last].HTML == "" && rows[last].new[0].Start == c.At {
				row = rows[last]
			} else {
				row = addRow(c.At, "")
			}
			row.Removed, now.Range = append(row.Removed, before.ElementText(c.Old)), document.Range{Start: c.At, End: c.At}
		case c.run == 0:
			row, element = rowOf(c)
			row.Edits = append(row.Edits, edit{element, before.ElementText(c.Old)})
		default:
			row, element = rowOf(c)
			switch {
			case latest[c.run] == row:
			case len(rows) > 1 && latest[c.run] == rows[len(rows)-2]:
				row.Continues = true
			default:
				row.Moves = append(row.Moves, move{before.Position(old.Range.Start).Line, after.Position(now.Range.Start).Line})
			}
			row.Moved, latest[c.run] = append(row.Moved, element), row
			row.path = [2]int{old.Range.Start, now.Range.Start}
		}
		if row.new = append(row.new, now.Range); hadOld {
			row.old = append(row.old, old.Range)
		}
	}
	return rows
}

// rowThatPassed returns a move that took other blocks past a comment's text: to move the text is the same thing.
func rowThatPassed(rows []*change, was, is anchor.Result) *change {
	for _, row := range rows {
		if len(row.Moved) > 0 && was.State.Placed() && is.State.Placed() && (row.path[0] < was.Range.Start) != (row.path[1] < is.Range.Start) {
			return row
		}
	}
	return nil
}

// rowFor returns the change that a comment asked for: one to its own text, else a new block right beside it.
func rowFor(rows []*change, was, is anchor.Result, after *document.Document) *change {
	for _, row := range rows {
		if was.State.Placed() && slices.ContainsFunc(row.old, func(r document.Range) bool { return r.Start <= was.Range.End && was.Range.Start <= r.End }) {
			return row
		}
	}
	block, ok := after.BlockAt(is.Range)
	if !ok || !is.State.Placed() {
		return nil
	}
	isBeside := func(r document.Range) bool {
		start, end := min(r.End, block.Range.End), max(r.Start, block.Range.Start)
		return start >= end || strings.Trim(after.Source()[start:end], " \t\r\n|>") == ""
	}
	for _, row := range slices.Backward(rows) {
		if len(row.old) < len(row.new) && slices.ContainsFunc(row.new, isBeside) {
			return row
		}
	}
	return nil
}
