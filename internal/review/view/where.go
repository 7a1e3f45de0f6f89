package view

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Where names a place in a file in the words of the CLI and MCP. Exactly one field is set.
type Where struct {
	Range *document.Range
	Line  *int
	Quote *string
	Whole bool
	// First takes the first match of Quote as whole words, where it would else have to be the only one.
	First bool
}

// maxListed bounds the matches that an error names.
const maxListed = 20

// Find turns a place into a target in the view's text.
func (v *View) Find(where Where) (Target, error) {
	if v.Problem != nil {
		return Target{}, v.Problem
	}
	if where.Whole {
		if where != (Where{Whole: true}) {
			return Target{}, errors.New("a comment on the whole file takes no range, line or quote")
		}
		return Target{File: v.File, Doc: v.Doc, Whole: true}, nil
	}
	r, err := where.in(v)
	if err != nil {
		return Target{}, fmt.Errorf("%s: %w", v.File, err)
	}
	return Target{File: v.File, Doc: v.Doc, Range: r}, nil
}

func (where Where) in(v *View) (document.Range, error) {
	switch hasRange, hasLine, hasQuote := where.Range != nil, where.Line != nil, where.Quote != nil; {
	case hasRange && !hasLine && !hasQuote:
		return v.fromDisk(*where.Range)
	case hasLine && !hasRange && !hasQuote:
		return v.Doc.LineRange(*where.Line)
	case hasQuote && !hasRange && !hasLine:
		return v.findQuote(*where.Quote, where.First)
	}
	return document.Range{}, errors.New("give exactly one of range, line and quote")
}

// OnDisk returns the bytes of the file that hold a range of the view's text. They differ if the file is not UTF-8.
func (v *View) OnDisk(r document.Range) document.Range {
	start := v.Charset.Size(v.Doc.Source()[:r.Start])
	return document.Range{Start: start, End: start + v.Charset.Size(slice(v.Doc, r))}
}

// fromDisk is the inverse of OnDisk.
func (v *View) fromDisk(r document.Range) (document.Range, error) {
	if v.Charset == charset.UTF8 {
		return r, v.Doc.Check(r)
	}
	start, startErr := v.Charset.Offset(v.Doc.Source(), r.Start)
	end, endErr := v.Charset.Offset(v.Doc.Source(), r.End)
	if err := cmp.Or(startErr, endErr); err != nil {
		return r, fmt.Errorf("range %d:%d: %w", r.Start, r.End, err)
	}
	inText := document.Range{Start: start, End: end}
	if v.Doc.Check(inText) != nil {
		return r, fmt.Errorf("range %d:%d ends before it starts, or inside a CRLF line end", r.Start, r.End)
	}
	return inText, nil
}

func (v *View) findQuote(quote string, first bool) (document.Range, error) {
	doc := v.Doc
	if err := store.CheckText("quote", quote); err != nil {
		return document.Range{}, err
	}
	if strings.TrimSpace(quote) == "" {
		return document.Range{}, errors.New("the quote is empty")
	}
	matches := doc.Find(quote)
	if len(matches) == 0 {
		matches = doc.Search(quote)
	}
	switch {
	case len(matches) == 0 && doc.Format() != document.Plain && strings.ContainsAny(quote, "*_`[<#\\&~|$"):
		return document.Range{}, fmt.Errorf("no text reads %q; a quote is the text as rendered, without markup", quote)
	case len(matches) == 0:
		return document.Range{}, fmt.Errorf("no text reads %q", quote)
	case first:
		if matches = doc.SearchWords(quote); len(matches) == 0 {
			return document.Range{}, fmt.Errorf("%q is there only as part of a longer word", quote)
		}
		return matches[0], nil
	case len(matches) == 1:
		return matches[0], nil
	}
	var places []string
	for _, match := range matches[:min(len(matches), maxListed)] {
		at, bytes := doc.Position(match.Start), v.OnDisk(match)
		places = append(places, fmt.Sprintf("%d:%d (range %d:%d)", at.Line, at.Column, bytes.Start, bytes.End))
	}
	if len(matches) > maxListed {
		places = append(places, "...")
	}
	return document.Range{}, fmt.Errorf("%q has %d matches, at %s; quote more, or give a range", quote, len(matches), strings.Join(places, ", "))
}

// A Target is a range of a file.
type Target struct {
	File  string
	Doc   *document.Document // the revision that Range is in; nil for the current one
	Range document.Range
	// Whole is for a comment on the file as a whole. Range is then not used.
	Whole bool
	// Old is set if Doc is the file as a change's base has it. Its OldLine is filled in when the comment is stored.
	queue.Old
}
