package preview

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An indexSurface lists the documents under review.
type indexSurface struct {
	*Server
	index indexPush // the last that was pushed
}

// errNoApp answers a tab that was opened on an app, and has reconnected to a server that shows none.
var errNoApp = errors.New("this server shows no app: start it with --target")

func (*indexSurface) kind() string { return "index" }

func (*indexSurface) opening() (any, error) { return nil, nil }

func (*indexSurface) greet(*welcomePush) {}

func (s *indexSurface) update(page *session, change event.Change) error {
	if !change.Runs && len(change.Files) == 0 {
		return nil
	}
	return pushChanged(page, &s.index, s.listDocuments())
}

func (*indexSurface) locate(_ context.Context, at where) (where, error) { return at, errNoApp }

func (*indexSurface) place(addRequest) (view.Target, *queue.Page, error) {
	return view.Target{}, nil, errNoApp
}

// indexPush lists the documents under review. See web/wire.js.
type indexPush struct {
	Type      string       `json:"type"`
	Documents []indexEntry `json:"documents"`
}

type indexEntry struct {
	File     string `json:"file"`
	Open     int    `json:"open"`
	Resolved int    `json:"resolved"`
}

func (s *Server) listDocuments() indexPush {
	entries := map[string]indexEntry{}
	for _, file := range s.files.List() {
		entries[file] = indexEntry{File: file}
	}
	// Send takes the whole workspace's comments, so a document with open ones is listed even if it was not named.
	commented, _ := s.workspace.Store.Files()
	for _, file := range commented {
		if _, err := s.files.Document(file); err != nil {
			continue
		}
		if entry := s.countThreads(file); entry.Open > 0 || entries[file].File != "" {
			entries[file] = entry
		}
	}
	index := indexPush{Type: "index", Documents: []indexEntry{}}
	for _, file := range slices.Sorted(maps.Keys(entries)) {
		index.Documents = append(index.Documents, entries[file])
	}
	return index
}

func (s *Server) countThreads(file string) indexEntry {
	entry := indexEntry{File: file}
	v, err := s.workspace.View(file)
	if err != nil {
		return entry
	}
	for i := range v.Threads {
		if v.Threads[i].Resolved {
			entry.Resolved++
		} else {
			entry.Open++
		}
	}
	return entry
}
