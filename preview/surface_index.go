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
	views map[string]*view.View // those whose threads were pushed, by file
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
	files, err := s.workspace.Store.Files()
	if err != nil {
		return page.pushProblem(err)
	}
	next, views := listingPush{Type: "listing", Files: map[string][]listedThread{}}, map[string]*view.View{}
	for file := range s.views {
		next.Files[file] = nil
	}
	s.files.Expect(files)
	files = slices.DeleteFunc(files, func(file string) bool { return !s.mayList(page.by, file) })
	read, _ := s.workspace.As(queue.Human).Views(files) // Opening a file says why it cannot be read.
	for i, file := range files {
		v := read[i]
		if v == nil {
			continue
		}
		if views[file] = v; v == s.views[file] {
			delete(next.Files, file)
			continue
		}
		for i := range v.Threads {
			next.Files[file] = append(next.Files[file], s.listThread(v, &v.Threads[i]))
		}
	}
	if s.views = views; len(next.Files) == 0 {
		return nil
	}
	return page.push(next)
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

// mayList reports whether a visitor may read a file's threads, which quote it. A guest reads only what has a page.
func (s *Server) mayList(by visitor, file string) bool {
	_, err := s.files.DocumentFor(by, file)
	return !by.guest || err == nil
}
