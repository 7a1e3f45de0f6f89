package view

import "github.com/sidenote-lsp/sidenote/anchor/document"

// compose returns one list of edits that does first and then second. between is the text that first leaves, and second
// is made in it.
func compose(first, second []document.Edit, between string) (both []document.Edit) {
	shift := 0 // how much longer between is than the original, up to the edit in hand
	made := func(e document.Edit) document.Range {
		return document.Range{Start: e.Range.Start + shift, End: e.Range.Start + shift + len(e.Text)}
	}
	for len(first)+len(second) > 0 {
		// Edits that touch in between become one.
		var span document.Range
		if len(second) == 0 || len(first) > 0 && made(first[0]).Start <= second[0].Range.Start {
			span.Start = made(first[0]).Start
		} else {
			span.Start = second[0].Range.Start
		}
		span.End = span.Start
		start := span.Start - shift
		var inside []document.Edit
		for grew := true; grew; {
			switch {
			case len(first) > 0 && made(first[0]).Start <= span.End:
				span.End = max(span.End, made(first[0]).End)
				shift += len(first[0].Text) - (first[0].Range.End - first[0].Range.Start)
				first = first[1:]
			case len(second) > 0 && second[0].Range.Start <= span.End:
				r := second[0].Range
				span.End = max(span.End, r.End)
				inside = append(inside, document.Edit{Range: document.Range{Start: r.Start - span.Start, End: r.End - span.Start}, Text: second[0].Text})
				second = second[1:]
			default:
				grew = false
			}
		}
		both = append(both, document.Edit{Range: document.Range{Start: start, End: span.End - shift}, Text: document.Apply(between[span.Start:span.End], inside)})
	}
	return both
}
