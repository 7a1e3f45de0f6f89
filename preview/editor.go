package preview

import (
	"errors"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/queue"
)

// editorOf returns the editor that a visitor may steer, or nil.
func (s *Server) editorOf(by visitor) review.Editor {
	if by.guest {
		return nil
	}
	return s.workspace.Editor()
}

type revealRequest struct {
	ID string // a thread; else the element
	elementRequest
}

// reveal shows a thread or an element in the editor.
func (s *Server) reveal(c call, r revealRequest) (any, error) {
	editor := s.editorOf(c.by)
	if editor == nil {
		return nil, errors.New("this preview was not started from an editor")
	}
	file := c.file
	if r.ID != "" {
		_, thread, err := s.workspace.Thread(c.key(r.ID))
		if err != nil {
			return nil, err
		}
		r.ID, file = thread.ID, thread.File
	}
	view, err := s.workspace.As(queue.Human).BufferView(file)
	if err != nil {
		return nil, err
	}
	var at document.Range
	if thread, ok := view.Thread(r.ID); ok && thread.Placed() {
		at = thread.Place.Range
	} else if ok {
		at = document.Range{Start: thread.Offset(), End: thread.Offset()}
	} else if shown, ok := c.surface.(documentSurface); ok {
		if doc, source, ok := shown.sourceOf(r.Revision, r.Element); ok && doc.Revision() == view.Doc.Revision() {
			at = source
		}
	}
	return nil, editor.Reveal(c.ctx, view, at)
}

func (s *session) pushFocus(focus event.Focus) error {
	// The page follows the cursor within code, but not into it: that would show every file that is glanced at.
	if document.FormatOf(focus.File) == document.Plain && focus.File != s.file && focus.Thread == "" {
		return nil
	}
	s.files.Admit(focus.File)
	message := map[string]any{"type": "focus", "file": focus.File, "thread": focus.Thread}
	if focus.File == s.file {
		s.unseen.Take()
	}
	if shown, ok := s.surface.(documentSurface); ok && focus.File == s.file && focus.Offset >= 0 {
		if element := shown.elementAt(focus.Offset); element != nil {
			message["element"] = *element
		}
	}
	return s.push(message)
}
