package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// addEdits puts the human's edits with the blocks that they are in now. It returns a warning for
// those that cannot be shown.
func (ts *targets) addEdits(w *review.Workspace, v *view.View, spans []runs.Span) (warnings []string) {
	for _, span := range spans {
		from, hasFrom := w.Text.Revision(v.File, span.From)
		to, hasTo := w.Text.Revision(v.File, span.To)
		if !hasFrom || !hasTo {
			warnings = append(warnings, v.File+": this file was also edited, but the snapshots that show how are gone")
			continue
		}
		resolver := anchor.NewResolver(func(string) *document.Document { return to })
		changes := withoutBrought(w, v.File, span, editsBetween(resolver, from, to))
		anchors := make([]anchor.Anchor, len(changes))
		for i, change := range changes {
			r := document.Range{Start: change.At, End: change.At}
			if block, ok := to.Element(change.New); ok {
				r = block.Content
			}
			anchors[i], _ = resolver.Describe(to, r) // The zero anchor is detached, which is handled.
		}
		places := resolver.Resolve(v.Doc, anchors)
		for i, change := range changes {
			var target *Target
			place, found := places[i], places[i].State.Placed()
			if found {
				place.Near = place.Range.Start
			}
			if found && change.New >= 0 {
				target = ts.block(v, place.Range)
			} else {
				target = ts.at(fmt.Sprint(v.File, " near ", place.Near), Target{
					Path: v.File, NearLine: v.Doc.Position(place.Near).Line, Section: section(to.Headings(change.At)), offset: place.Near,
				})
			}
			if change.By = byUnknown; span.Witnessed {
				change.By = byReviewer
			}
			target.HumanEdits = append(target.HumanEdits, change.HumanEdit)
		}
	}
	return warnings
}

// Who made a [HumanEdit].
const (
	byReviewer = "reviewer"
	byUnknown  = "unknown"
)

// A blockEdit is one block's change between two revisions.
type blockEdit struct {
	anchor.Change
	HumanEdit
	// outcome is the same for all edits that leave, remove or move the same text, whatever stood there before.
	outcome string
}

// editsBetween returns the blocks that differ, and the first of each run that moved.
func editsBetween(resolver *anchor.Resolver, from, to *document.Document) (edits []blockEdit) {
	changes, moved := resolver.Changes(from, to)
	add := func(first, last anchor.Change, verb string) *blockEdit {
		before, after := sourceOf(from, first.Old, last.Old), sourceOf(to, first.New, last.New)
		if after == "" {
			verb = "remove "
		}
		edits = append(edits, blockEdit{first, excerpts(before, after), verb + strings.ReplaceAll(cmp.Or(after, before), "\r", "")})
		return &edits[len(edits)-1]
	}
	for _, change := range changes {
		add(change, change, "write ")
	}
	for _, run := range moved {
		if len(run) > 0 {
			block, _ := from.Element(run[0].Old)
			add(run[0], run[len(run)-1], "move ").MovedFromLine = from.Position(block.Range.Start).Line
		}
	}
	return edits
}

// withoutBrought drops the edits that git made during a span, as by a merge.
func withoutBrought(w *review.Workspace, file string, span runs.Span, edits []blockEdit) []blockEdit {
	brought := map[string]bool{}
	for _, step := range span.Brought {
		if from, to := w.Text.Snapshot(file, step.From), w.Text.Snapshot(file, step.To); from != nil && to != nil {
			for _, edit := range editsBetween(anchor.NewResolver(nil), from, to) {
				brought[edit.outcome] = true
			}
		}
	}
	return slices.DeleteFunc(edits, func(edit blockEdit) bool { return brought[edit.outcome] })
}

func sourceOf(doc *document.Document, first, last int) string {
	a, _ := doc.Element(first) // No block has the empty range.
	b, _ := doc.Element(last)
	return doc.Source()[a.Range.Start:max(a.Range.End, b.Range.End)]
}

// excerpts shows both sides of an edit, from shortly before their first difference.
func excerpts(before, after string) HumanEdit {
	old, edited := []rune(before), []rune(after)
	same := 0
	for same < len(old) && same < len(edited) && old[same] == edited[same] {
		same++
	}
	from := max(0, same-maxExcerpt/4)
	return HumanEdit{BeforeExcerpt: excerptFrom(before, from), AfterExcerpt: excerptFrom(after, from)}
}
