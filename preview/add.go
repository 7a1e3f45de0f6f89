package preview

import (
	"encoding/json"
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/review"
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

// addWhole comments on the page's document as a whole.
func (s *Server) addWhole(c call, r struct{ Comment string }) (any, error) {
	shown, ok := c.surface.(documentSurface)
	if !ok {
		return nil, errors.New("the page shows no file")
	}
	target, err := shown.whole()
	if err == nil {
		_, err = s.workspace.Add(c.ctx, c.by.Author, review.Draft{Comment: r.Comment, For: s.audience(), Target: target, Private: c.inChange})
	}
	return nil, err
}
