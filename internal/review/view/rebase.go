package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Aim returns the part of a new target that a moved suggestion is for. A wording for one word must
// never take the place of the paragraph that was picked.
func Aim(t *queue.Thread, doc *document.Document, r document.Range) (document.Range, error) {
	text := doc.Wording(r)
	switch {
	case !t.Type.IsSuggestion() || t.Page != nil:
		return r, nil
	case t.Type == queue.Text && t.Before == "" && t.Markup == nil:
		return document.Range{Start: r.End, End: r.End}, nil
	case t.Before == "" || doc.Reads(r, t.Before):
		return r, nil
	}
	outside := func(found document.Range) bool { return found.Start < r.Start || found.End > r.End }
	if inside := slices.DeleteFunc(doc.SearchWords(t.Before), outside); len(inside) == 1 {
		return inside[0], nil
	}
	if !alike(t.Before, text) {
		return r, fmt.Errorf("the suggestion is for %q; choose just the words that it should replace", t.Before)
	}
	return r, nil
}

// Rebase fits a wording that was written for one text to another, which the reviewer has moved it
// to. lead is how much of the wider of the two comes before the narrower, or -1 if that is not known.
//
// A change to one word stays a change to that word when the target grows to its paragraph.
func Rebase(before, after, text string, lead int) (string, bool) {
	if i := within(text, before, lead); i >= 0 {
		return text[:i] + after + text[i+len(before):], true
	}
	if i := within(before, text, lead); i >= 0 {
		rest, starts := strings.CutPrefix(after, before[:i])
		rest, ends := strings.CutSuffix(rest, before[i+len(text):])
		return rest, starts && ends
	}
	if merged, ok := merge(before, after, text); ok {
		return merged, true
	}
	return after, alike(before, text)
}

// Lead returns the lead for [Rebase] of two ranges of which one holds the other, in their wording or their source.
func Lead(doc *document.Document, a, b document.Range, source bool) int {
	if source {
		a, b = doc.WithMarkup(a), doc.WithMarkup(b)
	}
	if a.End-a.Start > b.End-b.Start {
		a, b = b, a
	}
	switch upTo := (document.Range{Start: b.Start, End: a.End}); {
	case a.Start < b.Start || a.End > b.End:
		return -1
	case source:
		return len(doc.Excerpt(upTo)) - len(doc.Excerpt(a))
	default:
		return len(doc.Wording(upTo)) - len(doc.Wording(a))
	}
}

// within returns where part is in whole: at lead, or else at its only place. It is -1 if neither holds.
func within(whole, part string, lead int) int {
	switch {
	case part == "":
		return -1
	case lead >= 0 && lead <= len(whole) && strings.HasPrefix(whole[lead:], part):
		return lead
	case strings.Count(whole, part) == 1:
		return strings.Index(whole, part)
	}
	return -1
}

// merge makes in text the edits that turn before into after, if text has not changed at those words.
func merge(before, after, text string) (string, bool) {
	doc, err := document.Parse(document.Plain, before)
	if err != nil {
		return "", false
	}
	edits, err := doc.Replace(document.Range{End: len(before)}, after)
	delta, ok := anchor.NewDelta(before, text), err == nil
	for i := 0; i < len(edits) && ok; i++ {
		edits[i].Range, ok = delta.Carry(edits[i].Range)
	}
	if !ok {
		return "", false
	}
	return document.Apply(text, edits), true
}

// slack is how many letters short texts may differ by and still be alike: "5" and "fifteen" are.
const slack = 8

// alike reports whether two texts are so near in length that a wording for one could be meant for the other.
func alike(a, b string) bool {
	x, y := utf8.RuneCountInString(a)+slack, utf8.RuneCountInString(b)+slack
	return x <= 2*y && y <= 2*x
}
