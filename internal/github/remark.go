package github

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// A remark is the body of a comment on GitHub. One that Sidenote wrote has all four parts, in this order:
//
//	> `in spring`
//
//	<!-- sidenote {"id":"3f2a…","trim":[8,12]} -->
//
//	Which month?
//
//	```suggestion
//	We ship in March, with luck.
//	```
type remark struct {
	quote string // Markdown: a block quote
	marker
	comment string
	// suggestion replaces the thread's lines. Each of its own has a line end.
	suggestion *string
}

// A marker is what GitHub does not show and another Sidenote needs. Anybody can write one.
type marker struct {
	// Local is the id of the thread, or the rid of the reply.
	Local string `json:"id,omitempty"`
	// Trim is how many bytes of the thread's lines come before the commented text, and after it.
	Trim *[2]int `json:"trim,omitempty"`
	// Side and Lines are for a thread that had to go on its file.
	Side  string `json:"side,omitempty"`
	Lines [2]int `json:"lines,omitzero"`
}

const markerStart, markerEnd = "<!-- sidenote ", " -->"

func (m marker) html() string {
	data, _ := json.Marshal(m) // It is plain. The encoder escapes ">", so no id can end the comment.
	return markerStart + string(data) + markerEnd
}

// shown returns the remark as GitHub shows it.
func (r remark) shown() string { return r.with("") }

func (r remark) body() string { return r.with(r.html()) }

func (r remark) with(marker string) string {
	if r.suggestion == nil {
		return paragraphs(r.quote, marker, r.comment)
	}
	fence := handoff.Fenced("suggestion", *r.suggestion)
	if _, found := cutSuggestion(paragraphs(r.comment, fence)); found == nil || *found != *r.suggestion {
		return paragraphs(r.quote, marker, fence, r.comment) // The comment leaves a fence open, or has a suggestion of its own.
	}
	return paragraphs(r.quote, marker, r.comment, fence)
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// maxQuote bounds a quote, in characters.
const maxQuote = 600

// quoted writes the start of a document's text as code.
func quoted(text string) string { return handoff.Code(plaintext.Shorten(text, maxQuote)) }

func blockQuote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

// parseRemark takes a body apart. Its comment still holds any suggestion.
func parseRemark(body string) (r remark) {
	r.comment = strings.TrimSpace(plaintext.CRLFToLF(body))
	before, rest, _ := strings.Cut("\n"+r.comment, "\n"+markerStart)
	data, after, isMarked := strings.Cut(rest, markerEnd)
	if isMarked && json.Unmarshal([]byte(data), &r.marker) == nil {
		before, after = strings.TrimSpace(before), strings.Trim(after, "\n")
		if slices.ContainsFunc(strings.Split(before, "\n"), func(line string) bool { return !strings.HasPrefix(line, ">") }) {
			r.comment = paragraphs(before, after) // Somebody has written above the marker.
		} else {
			r.quote, r.comment = before, after
		}
	} else {
		r.marker = marker{}
	}
	_, r.suggestion = cutSuggestion(r.comment)
	return r
}

// cutSuggestion returns a comment without its first suggestion, and that. One in a quote or a list is not its own.
func cutSuggestion(comment string) (rest string, suggestion *string) {
	if !strings.Contains(comment, "suggestion") {
		return comment, nil
	}
	doc, err := document.Parse(document.Markdown, "\n"+comment) // With the blank line, no rule opens front matter.
	if err != nil {
		return comment, nil
	}
	for e, ok := doc.Element(0); ok; e, ok = doc.Element(e.ID + 1) {
		if e.Parent < 0 && doc.Attribute(e.ID, "language") == "suggestion" {
			source := doc.Source()
			return paragraphs(strings.TrimSpace(source[:e.Range.Start]), strings.TrimSpace(source[e.Range.End:])), new(doc.ElementText(e.ID))
		}
	}
	return comment, nil
}

// gist returns a comment's first line of words, or else that of its suggestion.
func gist(comment string) string {
	words, suggestion := cutSuggestion(comment)
	if words == "" && suggestion != nil {
		words = "Change to: " + cmp.Or(strings.TrimSpace(*suggestion), "nothing")
	}
	line, _, _ := strings.Cut(words, "\n")
	return line
}

// storable returns as much of a fetched text as a record holds.
func storable(text string) string {
	const more = "\n\n(The rest is on GitHub.)"
	if text = strings.ReplaceAll(text, "\x00", "\ufffd"); len(text) > store.MaxText {
		text = strings.ToValidUTF8(text[:store.MaxText-len(more)], "") + more
	}
	return text
}
