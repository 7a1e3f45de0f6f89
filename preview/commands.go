package preview

import (
	"encoding/json"
	"errors"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A locator finds an element that has no source. See web/picker/protocol.js.
type locator struct {
	Selector string          `json:"selector"`
	Element  string          `json:"element"`
	Text     string          `json:"text"`
	Context  string          `json:"context,omitempty"`
	Route    string          `json:"route,omitempty"` // only in a running app
	Evidence json.RawMessage `json:"evidence,omitempty"`
}

// A fraction is a place on an element, 0..1 from its top left corner.
type fraction struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

type addRequest struct {
	ID, Comment string
	suggestion
	For     queue.Party
	Where   where
	Locator *locator
	Visual  *look
	// Viewport is the width of a frame, in CSS pixels.
	Viewport uint16
}

// page describes the element of a request that has a locator.
func (r addRequest) page() *queue.Page {
	l := r.Locator
	if l == nil {
		return nil
	}
	return &queue.Page{
		Selector: l.Selector, Element: l.Element, Text: l.Text, Context: shorten(l.Context), Evidence: l.Evidence, Viewport: int(r.Viewport),
	}
}

func (s *Server) add(c call, r addRequest) (any, error) {
	target, page, err := c.surface.place(r)
	if err != nil {
		return nil, err
	}
	draft, err := s.draftOf(c.by, r.suggestion, target, page)
	if err != nil {
		return nil, err
	}
	draft.ID, draft.Comment, draft.For, draft.Private = r.ID, r.Comment, r.For, c.inChange
	if draft.Visual, err = s.visualOf(r, target); err != nil {
		return nil, err
	}
	ids, err := s.workspace.Add(c.ctx, c.by.Author, draft)
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": ids[0]}, nil
}

type moveRequest struct {
	addRequest
	From string // the thread's document, if that is not the page's
}

func (s *Server) move(c call, r moveRequest) (_ any, err error) {
	key := c.key(r.ID)
	if r.From != "" {
		if key.File, err = s.files.DocumentFor(c.by, r.From); err != nil {
			return nil, err
		}
	}
	target, page, err := c.surface.place(r.addRequest)
	if err != nil {
		return nil, err
	}
	return nil, s.workspace.Move(c.ctx, c.by.Author, key, target, page)
}

func (s *Server) reply(c call, r struct{ ID, Comment string }) (any, error) {
	return nil, s.workspace.Threads.ReplyAndReopen(c.ctx, c.by.Author, c.key(r.ID), r.Comment)
}

type editRequest struct {
	ID string
	threads.Revise
	Suggestion *suggestion
}

func (s *Server) edit(c call, r editRequest) (any, error) {
	if err := s.checkOwn(c.by, c.key(r.ID)); err != nil {
		return nil, err
	}
	if r.Suggestion == nil {
		return nil, s.workspace.Threads.Edit(c.ctx, c.by.Author, c.key(r.ID), r.Revise)
	}
	places, err := s.placesOf(c.by, r.Suggestion.Places)
	if err != nil {
		return nil, err
	}
	r.After = &r.Suggestion.After
	return nil, s.workspace.Revise(c.ctx, c.by.Author, c.key(r.ID), r.Revise, r.Suggestion.Source, places)
}

func (s *Server) delete(c call, r struct{ ID string }) (any, error) {
	if err := s.checkOwn(c.by, c.key(r.ID)); err != nil {
		return nil, err
	}
	return nil, s.workspace.Threads.Delete(c.ctx, c.by.Author, c.key(r.ID))
}

type handRequest struct {
	ID  string
	For queue.Party
}

func (s *Server) hand(c call, r handRequest) (any, error) {
	return nil, s.workspace.Threads.HandTo(c.ctx, c.by.Author, c.key(r.ID), r.For)
}

func (s *Server) end(c call, _ struct{}) (any, error) {
	if c.by.guest {
		return nil, errors.New("only the person who opened the review can end it")
	}
	return nil, s.workspace.Runs.End(c.ctx)
}

// editorOf returns the editor that a visitor may steer, or nil.
func (s *Server) editorOf(by visitor) review.Editor {
	if by.guest {
		return nil
	}
	return s.workspace.Editor()
}

type revealRequest struct {
	ID string // a thread; else the element
	elementRequest
}

// reveal shows a thread or an element in the editor.
func (s *Server) reveal(c call, r revealRequest) (any, error) {
	editor := s.editorOf(c.by)
	if editor == nil {
		return nil, errors.New("this preview was not started from an editor")
	}
	file := c.file
	if r.ID != "" {
		_, thread, err := s.workspace.Thread(c.key(r.ID))
		if err != nil {
			return nil, err
		}
		r.ID, file = thread.ID, thread.File
	}
	view, err := s.workspace.BufferView(file)
	if err != nil {
		return nil, err
	}
	var at document.Range
	if thread, ok := view.Thread(r.ID); ok && thread.Placed() {
		at = thread.Place.Range
	} else if ok {
		at = document.Range{Start: thread.Offset(), End: thread.Offset()}
	} else if shown, ok := c.surface.(documentSurface); ok {
		if doc, source, ok := shown.sourceOf(r.Revision, r.Element); ok && doc.Revision() == view.Doc.Revision() {
			at = source
		}
	}
	return nil, editor.Reveal(c.ctx, view, at)
}
