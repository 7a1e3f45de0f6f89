package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/address"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

// appRevision stands in for a revision, which an app does not have. web/picker/app/source.js reports the same.
const appRevision = "app"

// An appWhere is a draft's target in an app. The picker gives Seen, and locate adds the addresses.
type appWhere struct {
	Seen    address.Element `json:"seen"`
	Located bool            `json:"located,omitempty"`
	Element *sourcePlace    `json:"element,omitempty"`
	Text    *sourcePlace    `json:"text,omitempty"`
}

type sourcePlace struct {
	File    string        `json:"file"`
	Address string        `json:"address"`
	Kind    string        `json:"kind"`
	Anchor  anchor.Anchor `json:"anchor"`
}

func describePlace(p *address.Place) *sourcePlace {
	if p == nil {
		return nil
	}
	described, err := anchor.Describe(p.Doc, p.Range)
	if err != nil {
		return nil
	}
	return &sourcePlace{p.File, p.String(), p.Kind, described}
}

// mapTimeout is how long saving a comment may wait for the dev server's source maps.
const mapTimeout = 3 * time.Second

// locateInApp finds a draft's source, once: the clues are about the files as they were at the pick.
func (s *Server) locateInApp(ctx context.Context, at where) (any, error) {
	if s.app == nil {
		return nil, errNoApp
	}
	if !at.App.Located {
		ctx, cancel := context.WithTimeout(ctx, mapTimeout)
		defer cancel()
		element, text := address.Find(ctx, s.workspace, s.app.Fetch, at.App.Seen)
		at.App.Located, at.App.Element, at.App.Text = true, describePlace(element), describePlace(text)
	}
	return at, nil
}

var errNoApp = errors.New("this server shows no app: start it with --target")

// placeFor returns where a comment is to be stored.
func (s *Server) placeFor(c call, r addRequest) (review.Target, *queue.Page, error) {
	at := r.Where.App
	if at == nil {
		target, err := s.targetOf(c.file, r.Where)
		return target, r.Locator.page(), err
	}
	if s.app == nil || r.Locator == nil {
		return review.Target{}, nil, errNoApp
	}
	page := r.Locator.page()
	page.Target, page.Route = s.app.origin(), r.Locator.Route
	page.Text = cmp.Or(at.Seen.Phrase, at.Seen.Text)
	source := at.Element
	if r.Type == queue.Text || at.Seen.Phrase != "" {
		source, page.Untraced = cmp.Or(at.Text, at.Element), at.Text == nil
	}
	if source == nil {
		return review.Target{}, page, nil
	}
	// If the source has gone since the pick, the comment still has its element.
	target, err := s.targetOf(source.File, where{Anchor: &source.Anchor})
	if err == nil {
		page.Address, page.AddressKind = source.Address, source.Kind
	}
	return target, page, nil
}

// appJSON is what a thread on an app has besides. See web/wire.js.
type appJSON struct {
	Target  string `json:"target"`
	Route   string `json:"route"`
	Address string `json:"address,omitempty"`
	Kind    string `json:"kind,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

func (s *session) showsApp() bool { return s.app != nil && s.file == "" }

func (s *session) pushApp() error {
	threads, err := s.workspace.AppThreads()
	if err != nil {
		return s.push(map[string]string{"type": "problem", "text": err.Error()})
	}
	next := threadsPush{Type: "threads", Revision: appRevision, Changed: []threadJSON{}, Places: []*place{}, Warnings: []string{}}
	for _, listed := range threads {
		view, t, err := s.workspace.Thread(listed.ID)
		if err != nil || !t.OnApp() {
			continue // It was deleted or moved just now.
		}
		described, at := describeThread(&t), place{ID: t.ID, State: anchor.Exact}
		described.App = &appJSON{Target: t.Page.Target, Route: t.Page.Route, Kind: t.Page.AddressKind}
		if t.File != "" {
			at = placeOf(view.Doc, &t)
			at.Spot, at.Near = nil, nil // They are about the source file, which the page does not show.
		}
		if t.Placed() {
			described.App.Address = fmt.Sprintf("%s:%d", t.File, at.Line)
		}
		if err := view.Applicable(t); err != nil && t.HasEdit() {
			described.App.Refusal = err.Error()
		}
		next.Changed, next.Places = append(next.Changed, described), append(next.Places, &at)
	}
	return pushChanged(s, &s.appThreads, next)
}

// sighted takes a page's word on which threads' elements are gone from the route that it shows.
func (s *Server) sighted(_ call, r struct{ Orphaned map[string]bool }) (any, error) {
	for id, orphaned := range r.Orphaned {
		if err := s.workspace.SetOrphaned(id, orphaned); err != nil && !errors.Is(err, review.ErrUnknownID) {
			return nil, err
		}
	}
	return nil, nil
}
