package preview

import (
	"context"
	"errors"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An indexSurface lists every thread of the review. The documents beside them come from documents.go.
type indexSurface struct {
	*Server
	listed map[string]bool // the files whose threads were pushed
}

// errNoApp answers a tab that was opened on an app, and has reconnected to a server that shows none.
var errNoApp = errors.New("this server shows no app: start it with --target")

func (*indexSurface) kind() string { return "index" }

func (*indexSurface) opening() (any, error) { return nil, nil }

func (*indexSurface) greet(*welcomePush) {}

func (s *indexSurface) update(tab *session, change event.Change) error {
	if !change.Runs && len(change.Files) == 0 {
		return nil
	}
	files, err := s.workspace.Store.Files()
	if err != nil {
		return tab.pushProblem(err)
	}
	next, listed := listingPush{Type: "listing", Files: map[string][]listedThread{}}, map[string]bool{}
	for _, file := range change.Files {
		if s.listed[file] {
			delete(s.listed, file)
			next.Files[file] = nil
		}
	}
	s.files.Expect(files)
	files = slices.DeleteFunc(files, func(file string) bool {
		listed[file] = s.mayList(tab.by, file)
		return !listed[file] || s.listed[file]
	})
	for file, was := range s.listed {
		if was && !listed[file] {
			next.Files[file] = nil
		}
	}
	read, _ := s.workspace.As(queue.Human).Views(files) // Opening a file says why it cannot be read.
	for i, file := range files {
		v := read[i]
		if listed[file] = v != nil; v == nil {
			continue
		}
		for i := range v.Threads {
			next.Files[file] = append(next.Files[file], s.listThread(v, &v.Threads[i]))
		}
	}
	if s.listed = listed; len(next.Files) == 0 {
		return nil
	}
	return tab.push(next)
}

func (*indexSurface) locate(_ context.Context, at where) (where, error) { return at, errNoApp }

func (*indexSurface) place(addRequest) (view.Target, *queue.Page, error) {
	return view.Target{}, nil, errNoApp
}

// listingPush replaces the threads of some files. See web/wire.js.
type listingPush struct {
	Type  string                    `json:"type"`
	Files map[string][]listedThread `json:"files"`
}

// A listedThread is a thread away from its document.
type listedThread struct {
	File   string     `json:"file"`
	Opens  bool       `json:"opens"` // its file has a page
	Thread threadJSON `json:"thread"`
	Place  place      `json:"place"`
}

func (s *Server) listThread(v *view.View, t *view.Thread) listedThread {
	_, err := s.files.Document(t.File)
	return listedThread{t.File, err == nil, describeThread(v.Doc, t), placeOf(v, t)}
}
