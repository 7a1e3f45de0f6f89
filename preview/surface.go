package preview

import (
	"context"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A surface is what one page shows: an article or code, an HTML file, a change, an app or the index. Each kind has a
// file of its own, named surface_KIND.go.
//
// A value serves one request or one session, and remembers what it has pushed. It is not safe for concurrent use.
type surface interface {
	// kind names the code in web/main.js that shows it.
	kind() string
	// opening returns what the page can paint before its session starts, or nil.
	opening() (any, error)
	// greet adds what the page needs to the first message of its session.
	greet(welcome *welcomePush)
	// update pushes what a change to the workspace means for the page.
	update(tab *session, change event.Change) error
	// locate brings a draft's target up to date.
	locate(ctx context.Context, at where) (where, error)
	// place returns where a comment is to be stored.
	place(r addRequest) (view.Target, *queue.Page, error)
}

// A documentSurface is a surface that shows one file.
type documentSurface interface {
	surface
	// elementAt returns the block at an offset of the text that the page has, or nil.
	elementAt(offset int) *int
	// sourceOf returns the text and the range that one of the page's elements stands for.
	sourceOf(revision string, element int) (*document.Document, document.Range, bool)
	// whole returns the target of a comment on the file as a whole.
	whole() (view.Target, error)
}

// surfaceFor returns the surface of a page, whose file is "" for the app or the index. It reads nothing.
func (s *Server) surfaceFor(by visitor, file string, address changeAddress) surface {
	shown := shownFile{Server: s, file: file}
	switch {
	case address.diff != "":
		return &changeSurface{shownFile: shown, by: by, address: address}
	case file == "" && s.app != nil:
		return &appSurface{Server: s}
	case file == "":
		return &indexSurface{Server: s}
	case document.FormatOf(file) == document.HTML:
		return &htmlSurface{shownFile: shown}
	}
	return &articleSurface{shown}
}
