package preview

import "github.com/sidenote-lsp/sidenote/internal/review/event"

// An htmlSurface shows an HTML file. That is somebody's program, so it runs in a frame on the second origin (frame.go),
// and the page gets only its threads.
type htmlSurface struct {
	shownFile
	wanted wantedPush
}

// wantedPush names the data that the file has asked for and may not read. See web/wire.js.
type wantedPush struct {
	Type  string   `json:"type"`
	Files []string `json:"files"`
}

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

// greet gives the file its keys, now that a reviewer has opened it.
func (s *htmlSurface) greet(welcome *welcomePush) {
	pathOf := func(sandboxed bool) string {
		return s.programs.open(s.keys, program{s.file, sandboxed}) + "/" + escapePath(s.file)
	}
	welcome.Frame = &frameAddress{File: s.file, Port: s.frame.Port, PagePort: s.page.Port, Path: pathOf(false), SandboxedPath: pathOf(true)}
}

func (s *htmlSurface) update(tab *session, change event.Change) error {
	if err := s.refresh(tab, change, func(threads threadsPush, _ bool) error { return tab.push(threads) }); err != nil {
		return err
	}
	return pushChanged(tab, &s.wanted, wantedPush{"wanted", s.stillWanted(s.file)})
}
