package preview

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A session is what one connected page shows, and so what must be pushed to it when the workspace changes.
type session struct {
	*Server
	by   visitor
	file string // "" on the index
	push func(message any) error

	view    *review.View
	have    []string // chunk keys
	threads sentThreads
	assets  map[string]int // versions
	status  statusPush
	index   indexPush

	appThreads threadsPush
}

type welcomePush struct {
	Type      string          `json:"type"`
	User      queue.Author    `json:"user"`
	Guest     bool            `json:"guest"`
	Editor    bool            `json:"editor"`
	Workspace string          `json:"workspace"`
	Libraries map[string]bool `json:"libraries"`
	Frame     *frameAddress   `json:"frame,omitempty"`
	App       *appAddress     `json:"app,omitempty"`
}

func (s *session) run(ctx context.Context) error {
	changes := s.workspace.Subscribe()
	defer changes.Close()
	s.assets = s.files.versions()
	welcome := welcomePush{
		Type: "welcome", User: s.by.Author, Guest: s.by.guest, Editor: s.editorOf(s.by) != nil,
		Workspace: filepath.Base(s.workspace.Root()), Libraries: Libraries(),
	}
	if document.FormatOf(s.file) == document.HTML {
		welcome.Frame = s.openFrame(s.file)
	} else if s.showsApp() {
		welcome.App = s.appAddress()
	}
	if err := s.push(welcome); err != nil {
		return err
	}
	first := review.Change{Files: []string{s.file}, Runs: true}
	if focus := s.unseen.Take().Focus; focus != nil && focus.File == s.file {
		first.Focus = focus
	}
	if err := s.update(first); err != nil {
		return err
	}
	if s.file != "" {
		s.workspace.Look(s.file)
	}
	for {
		select {
		case <-changes.Ready():
			if err := s.update(changes.Take()); err != nil {
				return err
			}
		case <-ctx.Done():
			return s.pushStatus()
		}
	}
}

// update pushes what a change means for this page, the document first.
func (s *session) update(change review.Change) (err error) {
	switch {
	case s.showsApp() && (change.App || len(change.Files) > 0):
		err = s.pushApp()
	case s.file == "" && s.app == nil && (change.Runs || len(change.Files) > 0):
		err = pushChanged(s, &s.index, s.listDocuments())
	case slices.Contains(change.Files, s.file):
		err = s.pushDocument()
	}
	if err == nil {
		err = s.pushAssets(change.Files)
	}
	if err == nil && change.Focus != nil && !s.by.guest {
		err = s.pushFocus(*change.Focus)
	}
	if err == nil && change.Runs {
		err = s.pushStatus()
	}
	return err
}

// pushChanged pushes a message unless it is the same as the last of its kind.
func pushChanged[Message any](s *session, last *Message, next Message) error {
	if reflect.DeepEqual(*last, next) {
		return nil
	}
	*last = next
	return s.push(next)
}

func (s *session) pushDocument() error {
	view, err := s.workspace.View(s.file)
	if err != nil {
		s.view = nil
		return s.push(map[string]string{"type": "problem", "text": err.Error()})
	}
	if view == s.view {
		return nil
	}
	redraw := view.Doc.Format() == document.Markdown && (s.view == nil || s.view.Doc != view.Doc)
	s.view = view
	threads := s.threads.update(view.Doc, view.Threads)
	threads.Unsaved = view.Unsaved
	if view.Problem != nil {
		threads.Warnings = append(threads.Warnings, view.Problem.Error())
	}
	threads.Warnings = append(threads.Warnings, view.Warnings[:min(len(view.Warnings), maxWarnings)]...)
	if !redraw {
		return s.push(threads)
	}
	// The threads go with the first patch: marks never flicker, and a long document's top can be worked on at once.
	chunks := view.Doc.Chunks()
	p := s.nextPatch(chunks)
	for err = s.push([]any{p, threads}); err == nil && p.More; err = s.push(p) {
		p = s.nextPatch(chunks)
	}
	return err
}

// maxWarnings keeps a badly damaged queue from covering the page. The CLI lists every line.
const maxWarnings = 3

// nextPatch returns the next patch for the page, which is then taken to have it.
func (s *session) nextPatch(chunks []document.Chunk) patch {
	p := nextPatch(s.have, chunks, sliceSize, s.renderer(s.file))
	p.Revision = s.view.Doc.Revision()
	keys := make([]string, len(p.Chunks))
	for i, c := range p.Chunks {
		keys[i] = c.Key
	}
	s.have = slices.Replace(s.have, p.Start, p.Start+p.Remove, keys...)
	return p
}

func (s *session) pushAssets(files []string) error {
	var changed []string
	for _, file := range files {
		if version := s.files.version(file); version > s.assets[file] {
			s.assets[file], changed = version, append(changed, file)
		}
	}
	if changed == nil {
		return nil
	}
	return s.push(map[string]any{"type": "assets", "files": changed})
}

func (s *session) pushFocus(focus review.Focus) error {
	if document.FormatOf(focus.File) == document.Plain {
		return nil
	}
	s.files.admit(focus.File)
	message := map[string]any{"type": "focus", "file": focus.File, "thread": focus.Thread}
	if focus.File == s.file {
		s.unseen.Take()
	}
	if focus.File == s.file && focus.Offset >= 0 && s.view != nil {
		if element := elementAt(s.view.Doc, focus.Offset); element != nil {
			message["element"] = *element
		}
	}
	return s.push(message)
}
