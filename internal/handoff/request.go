package handoff

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Request is a new comment as a program gives it: a line of `add --stdin`, or an MCP call.
type Request struct {
	File       string      `json:"file" jsonschema:"the document's path"`
	Range      []int       `json:"range,omitempty" jsonschema:"start and end in bytes, end exclusive. Give one of range, line and quote"`
	Line       *int        `json:"line,omitempty" jsonschema:"the innermost block on this line, from 1"`
	Quote      *string     `json:"quote,omitempty" jsonschema:"text as rendered, without markup; it must match once"`
	Whole      bool        `json:"whole,omitempty" jsonschema:"in place of range, line and quote: comment on the file as a whole"`
	Side       string      `json:"side,omitempty" jsonschema:"old for the text that a change's base has, such as a removed line; default new"`
	Base       string      `json:"base,omitempty" jsonschema:"with side old: a branch or commit; default the default branch"`
	Comment    string      `json:"comment,omitempty"`
	Suggest    *string     `json:"suggest,omitempty" jsonschema:"how the text should read; not source"`
	Source     *string     `json:"source,omitempty" jsonschema:"suggest this source, for the text with its markup, such as a whole link"`
	Everywhere bool        `json:"everywhere,omitempty" jsonschema:"with quote: make the suggestion at every whole-word match in the workspace's documents"`
	Remove     bool        `json:"remove,omitempty" jsonschema:"suggest removing the text"`
	For        queue.Party `json:"for,omitempty" jsonschema:"who must resolve it: agent (the default) or human"`
}

// Target finds the request's place in file, which is its File as the workspace names it.
func (r Request) Target(reader review.Reader, file string) (view.Target, error) {
	where := view.Where{Line: r.Line, Quote: r.Quote, Whole: r.Whole, First: r.Everywhere}
	if r.Range != nil {
		if len(r.Range) != 2 {
			return view.Target{}, errors.New("a range is two numbers: start and end")
		}
		where.Range = &document.Range{Start: r.Range[0], End: r.Range[1]}
	}
	switch {
	case r.Side == queue.SideOld:
		return reader.FindOld(file, r.Base, where)
	case r.Side != "" && r.Side != "new":
		return view.Target{}, fmt.Errorf("a side is old or new, not %q", r.Side)
	case r.Base != "":
		return view.Target{}, errors.New("a base goes with the side old")
	}
	return reader.Find(file, where)
}

// Draft turns the request into a comment on file.
func (r Request) Draft(w *review.Workspace, reader review.Reader, file string) (review.Draft, error) {
	draft := review.Draft{Comment: r.Comment, For: r.For}
	switch {
	case r.Suggest != nil && r.Remove:
		return draft, errors.New("give suggest or remove, not both")
	case r.Source != nil && (r.Suggest != nil || r.Remove):
		return draft, errors.New("source takes the place of suggest and remove; give one of them")
	case r.Everywhere && (r.Quote == nil || r.Suggest == nil && !r.Remove):
		return draft, errors.New("everywhere needs a quote, and suggest or remove")
	case r.Source != nil:
		draft.Type, draft.After, draft.Source = queue.Text, *r.Source, true
	case r.Suggest != nil:
		draft.Type, draft.After = queue.Text, *r.Suggest
	case r.Remove:
		draft.Type = queue.Remove
	}
	var err error
	if draft.Target, err = r.Target(reader, file); err != nil {
		return draft, err
	}
	// Whoever typed the quote plainly means the words that stay to keep their curly quotes and line breaks.
	if text := draft.Doc.Wording(draft.Range); r.Quote != nil && r.Suggest != nil && *r.Quote != text {
		draft.After = document.Typeset(text, draft.After)
	}
	if r.Everywhere {
		draft.Places, err = w.Matches(draft.Target)
	}
	return draft, err
}

// ToApply returns the threads that names stand for, or with no names all that have a suggestion or a proposal. in, if
// given, is their file.
func ToApply(w *review.Workspace, by queue.Author, names []string, in string) ([]store.Key, error) {
	if len(names) == 0 {
		keys, err := w.Edits.Pending(by)
		return slices.DeleteFunc(keys, func(key store.Key) bool { return in != "" && key.File != in }), err
	}
	keys := make([]store.Key, len(names))
	for i, name := range names {
		var err error
		if keys[i], err = w.Names.Lookup(name, in); err != nil {
			return nil, err
		}
	}
	return keys, nil
}
