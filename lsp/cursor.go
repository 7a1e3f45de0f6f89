package lsp

import (
	"encoding/json"
	"errors"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

// methodCursor is the notification by which an editor says where its cursor is: a TextDocumentPositionParams.
const methodCursor = "sidenote/cursor"

// A cursor is where the person is in the editor. Without a position, only the document is known.
type cursor struct {
	file     string
	position *protocol.Position
}

func (s *server) cursorMoved(params protocol.LSPAny) error {
	var p protocol.TextDocumentPositionParams
	if err := json.Unmarshal(params, &p); err != nil {
		return err
	}
	s.reportsCursor = true
	s.mu.Lock()
	defer s.mu.Unlock()
	s.moveCursor(s.buffers[p.TextDocument.URI], &p.Position)
	return nil
}

// guessCursor takes the place of an edit or a request for the cursor, in an editor that does not report it.
// s.mu is held.
func (s *server) guessCursor(b *buffer, position *protocol.Position) {
	if !s.reportsCursor && !s.settings.Plugin {
		s.moveCursor(b, position)
	}
}

// moveCursor ignores a nil buffer. s.mu is held.
func (s *server) moveCursor(b *buffer, position *protocol.Position) {
	if b == nil {
		return
	}
	s.active = b.uri
	if w := b.workspace; w.preview != nil || document.FormatOf(b.file) != document.Plain {
		w.cursor = &cursor{b.file, position}
		wake(w.work)
	}
}

// focus has the preview follow the cursor.
func (w *workspace) focus(c cursor) error {
	offset := -1
	if c.position != nil {
		snap, err := w.snapshot(c.file)
		if errors.Is(err, protocol.ErrContentModified) {
			return nil // the cursor has moved on too
		} else if err != nil {
			return err
		}
		offset = snap.positionOffset(*c.position)
	}
	w.Events.SetFocus(event.Focus{File: c.file, Offset: offset})
	return nil
}
