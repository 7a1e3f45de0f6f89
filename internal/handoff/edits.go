package handoff

import (
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

// addEdits puts the human's edits with the blocks that they are in now. It returns a warning for
// those that cannot be shown.
func (ts *targets) addEdits(w *review.Workspace, v *review.View, spans []review.Span) (warnings []string) {
	for _, span := range spans {
		from, hasFrom := w.Revision(v.File, span.From)
		to, hasTo := w.Revision(v.File, span.To)
		if !hasFrom || !hasTo {
			warnings = append(warnings, v.File+": the reviewer also edited this file, but the snapshots that show how are gone")
			continue
		}
		changes, edits := editsBetween(from, to)
		anchors := make([]anchor.Anchor, len(changes))
		for i, change := range changes {
			r := document.Range{Start: change.At, End: change.At}
			if block, ok := to.Element(change.New); ok {
				r = block.Content
			}
			anchors[i], _ = anchor.Describe(to, r) // The zero anchor is detached, which is handled.
		}
		places := anchor.NewResolver(func(string) *document.Document { return to }).Resolve(v.Doc, anchors)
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
			target.HumanEdits = append(target.HumanEdits, edits[i])
		}
	}
	return warnings
}

// editsBetween returns the blocks that differ, and the first of each run that moved, each with its edit.
func editsBetween(from, to *document.Document) (changes []anchor.Change, edits []HumanEdit) {
	changes, moved := anchor.Changes(from, to)
	for _, change := range changes {
		edits = append(edits, excerpts(sourceOf(from, change.Old, change.Old), sourceOf(to, change.New, change.New)))
	}
	for _, run := range moved {
		if len(run) == 0 {
			continue
		}
		first, last := run[0], run[len(run)-1]
		edit := excerpts(sourceOf(from, first.Old, last.Old), sourceOf(to, first.New, last.New))
		block, _ := from.Element(first.Old)
		edit.MovedFromLine = from.Position(block.Range.Start).Line
		changes, edits = append(changes, first), append(edits, edit)
	}
	return changes, edits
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
	return HumanEdit{BeforeExcerpt: cut(before, from), AfterExcerpt: cut(after, from)}
}

// cut returns at most maxExcerpt characters of a text, from a character on if not all of it fits.
func cut(text string, from int) string {
	runes := []rune(text)
	if len(runes) <= maxExcerpt {
		return text
	}
	from = min(from, len(runes)-maxExcerpt)
	shown := runes[from : from+maxExcerpt]
	if from > 0 {
		shown[0] = '…'
	}
	if from+maxExcerpt < len(runes) {
		shown[maxExcerpt-1] = '…'
	}
	return string(shown)
}
