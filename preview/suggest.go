package preview

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A suggestion is what a form asks for. See web/wire.js.
type suggestion struct {
	Type           queue.Type
	After          string
	Source, Spaced bool
	Places         []match
}

// draftOf returns a suggestion as a draft on a target.
func (s *Server) draftOf(by visitor, asked suggestion, target view.Target, page *queue.Page) (review.Draft, error) {
	d := review.Draft{Target: target, Type: asked.Type, After: asked.After, Source: asked.Source, Page: page}
	if asked.Spaced && target.Doc != nil {
		d.After = target.Doc.Spaced(target.Range.Start, d.After)
	}
	var err error
	d.Places, err = s.placesOf(by, asked.Places)
	return d, err
}

// A subject is a thread, or else a draft's target, with what a form now suggests for it.
type subject struct {
	ID         string
	Where      where
	Locator    *locator
	Suggestion *suggestion
}

func (s *Server) targetFor(c call, r subject) (view.Target, *queue.Page, error) {
	if r.ID == "" {
		return c.surface.place(addRequest{suggestion: suggestion{Type: queue.Text}, Where: r.Where, Locator: r.Locator})
	}
	v, t, err := s.workspace.Thread(c.key(r.ID))
	if err == nil && (!t.Placed() || t.Type == queue.Text && t.Place.State != anchor.Exact) {
		err = errors.New("its text is not there as it was")
	}
	if err != nil {
		return view.Target{}, nil, err
	}
	return view.Target{File: t.File, Doc: v.Doc, Range: t.Place.Range}, t.Page, nil
}

type trialJSON struct {
	view.Trial
	HTML string `json:"html"`
}

// try says what accepting a thread would do, or a suggestion that is being written.
func (s *Server) try(c call, r subject) (any, error) {
	if r.Suggestion == nil {
		trial, err := s.workspace.Edits.Try(c.key(r.ID))
		for _, site := range trial.Sites {
			if site.File != c.file && c.file != "" && !s.mayList(c.by, site.File) {
				return nil, errors.New("it also changes a file that is not part of this review")
			}
		}
		return trialJSON{Trial: trial}, err
	}
	target, page, err := s.targetFor(c, r)
	if err != nil {
		return nil, err
	}
	draft, err := s.draftOf(c.by, *r.Suggestion, target, page)
	if err != nil {
		return nil, err
	}
	trial, err := s.workspace.TryDraft(draft)
	var html strings.Builder
	if doc := trial.Result; doc != nil && draft.Source && (doc.Format() == document.Markdown || doc.Format() == document.Notebook) {
		for _, chunk := range doc.Chunks() {
			if chunk.Range.Start <= trial.Edited.End && trial.Edited.Start <= chunk.Range.End {
				html.WriteString(s.renderer(target.File)(chunk))
			}
		}
	}
	return trialJSON{trial, html.String()}, err
}

// startingText is what a suggestion starts from, in each of its forms.
type startingText struct {
	Wording *string `json:"wording,omitempty"`
	Markup  *string `json:"markup,omitempty"`
	// TooLong takes their place when no suggestion could hold the text.
	TooLong bool `json:"tooLong,omitempty"`
}

func startingTextOf(doc *document.Document, r document.Range) startingText {
	markup := doc.Excerpt(doc.WithMarkup(r))
	if len(markup) > store.MaxText {
		return startingText{TooLong: true}
	}
	return startingText{Wording: new(doc.Wording(r)), Markup: &markup}
}

// text returns what a suggestion on a thread's text starts from.
func (s *Server) text(c call, r subject) (any, error) {
	target, page, err := s.targetFor(c, r)
	if err != nil || page != nil {
		return startingText{}, err
	}
	return startingTextOf(target.Doc, target.Range), nil
}

type rebaseRequest struct {
	From, To          where
	Base, After, Text string // the old target's text, the wording for that, and the new target's text
	Source            bool
}

// rebase fits a draft's wording to its new target. It answers with none if the wording was for other text.
func (s *Server) rebase(c call, r rebaseRequest) (any, error) {
	lead := -1
	from, unknownFrom := s.targetOf(c.file, r.From)
	to, unknownTo := s.targetOf(c.file, r.To)
	if unknownFrom == nil && unknownTo == nil && from.Doc.Revision() == to.Doc.Revision() {
		lead = view.Lead(to.Doc, from.Range, to.Range, r.Source)
	}
	if after, ok := view.Rebase(r.Base, r.After, r.Text, lead); ok {
		return map[string]string{"after": after}, nil
	}
	return nil, nil
}
