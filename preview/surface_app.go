package preview

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/address"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An appSurface shows a running app, through the proxy on the second origin (app.go). Its threads lie in the source
// files that their elements were traced to.
type appSurface struct {
	*Server
	threads threadsPush // the last that was pushed
}

// appAddress tells the page where the app is served. See web/wire.js.
type appAddress struct {
	Target   string `json:"target"`
	Route    string `json:"route"` // where to start
	Port     int    `json:"port"`
	PagePort int    `json:"pagePort"`
	Entry    string `json:"entry,omitempty"`
}

func (*appSurface) kind() string { return "app" }

func (*appSurface) opening() (any, error) { return nil, nil }

func (s *appSurface) greet(welcome *welcomePush) {
	start := *s.app.target
	start.Scheme, start.Host = "", ""
	welcome.App = &appAddress{
		Target: s.app.origin(), Route: "/" + strings.TrimPrefix(start.String(), "/"), Port: s.frame.Port, PagePort: s.page.Port,
	}
	if s.options.Listen != "" {
		welcome.App.Entry = entryPath + "?key=" + s.keys.app
	}
}

// appRevision stands in for a revision, which an app does not have. web/picker/app/source.js reports the same.
const appRevision = "app"

// An appWhere is a draft's target in an app. The picker gives Seen, and locate adds the addresses.
type appWhere struct {
	Seen       address.Element `json:"seen"`
	Located    bool            `json:"located,omitempty"`
	Element    *sourcePlace    `json:"element,omitempty"`
	Text       *sourcePlace    `json:"text,omitempty"`
	Components []string        `json:"components,omitempty"`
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

// locate finds a draft's source, once: the clues are about the files as they were at the pick.
func (s *appSurface) locate(ctx context.Context, at where) (where, error) {
	if at.App == nil {
		return at, errStale
	}
	if !at.App.Located {
		ctx, cancel := context.WithTimeout(ctx, mapTimeout)
		defer cancel()
		found := address.Find(ctx, s.workspace, s.app.Fetch, at.App.Seen)
		at.App.Located, at.App.Element, at.App.Text = true, describePlace(found.Element), describePlace(found.Text)
		at.App.Components = found.Components
	}
	return at, nil
}

func (s *appSurface) place(r addRequest) (view.Target, *queue.Page, error) {
	at := r.Where.App
	if at == nil || r.Locator == nil {
		return view.Target{}, nil, errStale
	}
	page := r.page()
	page.Target, page.Route = s.app.origin(), r.Locator.Route
	page.Text, page.Components = cmp.Or(at.Seen.Phrase, at.Seen.Text), at.Components
	source := at.Element
	if r.Type == queue.Text || at.Seen.Phrase != "" {
		source, page.Untraced = cmp.Or(at.Text, at.Element), at.Text == nil
	}
	if source == nil {
		return view.Target{}, page, nil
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
}

func (s *appSurface) update(tab *session, change event.Change) error {
	if !change.App && len(change.Files) == 0 {
		return nil
	}
	threads, err := s.workspace.AppThreads()
	if err != nil {
		return tab.pushProblem(err)
	}
	next := threadsPush{Type: "threads", Revision: appRevision, Changed: []threadJSON{}, Places: []*place{}, Warnings: []string{}}
	for _, listed := range threads {
		v, t, err := s.workspace.Thread(listed.Key())
		if err != nil || !t.OnApp() {
			continue // It was deleted or moved just now.
		}
		described, at := describeThread(v.Doc, &t), placeOf(v, &t)
		described.App = &appJSON{Target: t.Page.Target, Route: t.Page.Route, Kind: t.Page.AddressKind}
		at.Spot, at.Near = nil, nil // They are about the source file, which the page does not show.
		if t.File == "" {
			at = place{ID: t.ID, State: anchor.Exact, Refusal: at.Refusal}
		}
		if t.Placed() {
			described.App.Address = fmt.Sprintf("%s:%d", t.File, at.Line)
		}
		next.Changed, next.Places = append(next.Changed, described), append(next.Places, &at)
	}
	return pushChanged(tab, &s.threads, next)
}

// sighted takes a page's word on what has become of the threads' elements on the route that it shows.
func (s *Server) sighted(c call, r struct{ Sightings map[string]capture.Sighting }) (any, error) {
	for id, sighting := range r.Sightings {
		if t, ok := s.workspace.Store.Get(c.key(id)); ok {
			if err := s.workspace.Captures.SetSighting(c.ctx, t.Thread, sighting); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}
