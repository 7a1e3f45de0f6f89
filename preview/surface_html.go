package preview

import (
	"html"
	"path"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

// An htmlSurface shows an HTML file. That is somebody's program, so it runs in a frame on the second origin (frame.go),
// and the page gets only its threads.
type htmlSurface struct{ shownFile }

// frameAddress tells the page where its HTML file is served.
type frameAddress struct {
	File          string `json:"file"` // with links resolved, as the picker reports it
	Port          int    `json:"port"`
	PagePort      int    `json:"pagePort"`
	Path          string `json:"path"`
	SandboxedPath string `json:"sandboxedPath"`
}

func (*htmlSurface) kind() string { return "html" }

func (*htmlSurface) opening() (any, error) { return nil, nil }

// greet also lets the file's scripts read the data beside it, now that a reviewer has opened it.
func (s *htmlSurface) greet(welcome *welcomePush) {
	if _, err := s.files.root.Stat(s.file); err == nil {
		s.programs.add(path.Dir(s.file))
	}
	welcome.Frame = &frameAddress{
		File: s.file, Port: s.frame.Port, PagePort: s.page.Port,
		Path: s.keys.frame + "/" + escapePath(s.file), SandboxedPath: s.keys.sandboxed + "/" + escapePath(s.file),
	}
}

func (s *htmlSurface) update(page *session, change event.Change) error {
	return s.refresh(page, change, func(threads threadsPush, _ bool) error { return page.push(threads) })
}

// excerpt is the element's text alone, since none of the file's markup may come into the page.
func (*htmlSurface) excerpt(doc *document.Document, element int) (first int, render func() string) {
	return element, func() string { return `<p data-sn="0">` + html.EscapeString(doc.ElementText(element)) + `</p>` }
}
