package preview

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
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

// A match is another place with a suggestion's words, and the words around it.
type match struct {
	File     string `json:"file"`
	Revision string `json:"revision"`
	document.Range
	Line   int    `json:"line"`
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
	Ticked bool   `json:"ticked,omitempty"`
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

func (s *Server) placesOf(by visitor, matches []match) (places []view.Target, err error) {
	if matches != nil {
		places = []view.Target{} // None is not the same as not said.
	}
	docs := map[string]*document.Document{}
	for _, m := range matches {
		file, err := s.files.DocumentFor(by, m.File)
		if err != nil {
			return nil, err
		}
		if docs[file] == nil || docs[file].Revision() != m.Revision {
			var known bool
			if docs[file], known = s.workspace.Text.Revision(file, m.Revision); !known {
				return nil, fmt.Errorf("%s has changed: tick its places again", file)
			}
		}
		places = append(places, view.Target{File: file, Doc: docs[file], Range: m.Range})
	}
	return places, nil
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

const (
	// maxPhrase is the longest text, in bytes, that is looked for elsewhere. Longer ones do not recur.
	maxPhrase = 300
	// matchContext is about how many bytes of source are read on each side of a match.
	matchContext = 60
)

// matches lists the other places with a subject's words. Those that it changes already are ticked.
func (s *Server) matches(c call, r subject) (any, error) {
	all := []match{}
	target, page, err := s.targetFor(c, r)
	if err != nil || page != nil || len(target.Doc.Wording(target.Range)) > maxPhrase {
		return map[string]any{"matches": all}, err
	}
	var ticked []match
	if r.Suggestion != nil {
		ticked = r.Suggestion.Places
	}
	if _, t, err := s.workspace.Thread(c.key(r.ID)); err == nil && ticked == nil {
		others, _ := view.Elsewhere(s.workspace.View, t) // One that cannot be found cannot be ticked.
		for _, at := range others {
			ticked = append(ticked, match{File: at.File, Range: at.Place.Range})
		}
	}
	found, err := s.workspace.Matches(target)
	if len(found) > review.MaxPlaces {
		return map[string]any{"matches": all, "tooMany": len(found)}, err
	}
	for _, at := range found {
		if _, hidden := s.files.DocumentFor(c.by, at.File); hidden != nil {
			continue
		}
		m := match{File: at.File, Revision: at.Doc.Revision(), Range: at.Range, Line: at.Doc.Position(at.Range.Start).Line, Text: at.Doc.Wording(at.Range)}
		m.Before, m.After = around(at.Doc, at.Range)
		m.Ticked = slices.ContainsFunc(ticked, func(other match) bool { return other.File == m.File && other.Range == m.Range })
		all = append(all, m)
	}
	return map[string]any{"matches": all}, err
}

// around returns a few words of the block on each side of a range, with the space next to it.
func around(doc *document.Document, r document.Range) (before, after string) {
	block, _ := doc.BlockAt(r)
	from, to := max(block.Range.Start, r.Start-matchContext), min(block.Range.End, r.End+matchContext)
	read := func(start, end int) string {
		return strings.ReplaceAll(strings.ToValidUTF8(doc.Text(document.Range{Start: start, End: end}), ""), "\n", " ")
	}
	if before = read(from, r.Start); from > block.Range.Start {
		before = "…" + before[max(strings.Index(before, " "), 0):]
	}
	if after = read(r.End, to); to < block.Range.End {
		if space := strings.LastIndex(after, " "); space > 0 {
			after = after[:space]
		}
		after += "…"
	}
	return before, after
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

type acceptRequest struct{ ID, Wording, Revision, Elsewhere string }

func (s *Server) accept(c call, r acceptRequest) (any, error) {
	shown := edits.Shown{Key: c.key(r.ID), Wording: r.Wording, Revision: textRevision(r.Revision), Elsewhere: r.Elsewhere}
	switch {
	case r.Wording == "":
		return nil, errors.New("not applied: the request does not say what was shown")
	case c.file == "":
		shown.Revision = "" // An app's page shows no revision of a file.
	}
	outcome, err := s.workspace.Edits.Accept(c.ctx, c.by.Author, shown)
	if err == nil && len(outcome.Refused) > 0 {
		err = fmt.Errorf("not applied: %s", outcome.Refused[0].Reason)
	}
	return nil, err
}
