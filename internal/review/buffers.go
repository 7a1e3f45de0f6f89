package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// An Editor is the editor that this process serves.
type Editor interface {
	// ApplyEdits makes the edits, as one undo step, in the buffer that view is a BufferView of.
	ApplyEdits(ctx context.Context, view *View, edits []document.Edit) error
	// Reveal shows a range of the view's file.
	Reveal(ctx context.Context, view *View, r document.Range) error
}

// SetEditor says that this process serves an editor.
func (w *Workspace) SetEditor(e Editor) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.editor = e
}

// Editor returns the editor that this process serves, or nil.
func (w *Workspace) Editor() Editor {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.editor
}

const bom = "\ufeff"

// A buffer is a file that is open in the editor.
type buffer struct {
	text string
	// base is the text when the buffer last agreed with the disk. While text is still that, the
	// buffer has no edits of its own, however the disk has moved on.
	base string
}

// sameText compares texts as editors do: they drop a byte order mark, even out line ends, and may
// end the last line.
func sameText(a, b string) bool {
	trim := func(s string) string {
		return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(s, bom), "\n"), "\r")
	}
	a, b = trim(a), trim(b)
	i, j := 0, 0
	for a != b && i < len(a) && j < len(b) {
		switch {
		case a[i] == b[j]:
			i, j = i+1, j+1
		case a[i] == '\r':
			i++
		case b[j] == '\r':
			j++
		default:
			return false
		}
	}
	return a == b || i == len(a) && j == len(b)
}

func (s *source) isUnsaved() bool {
	return s.buffer != nil && !sameText(s.buffer.text, s.buffer.base) && !sameText(s.buffer.text, s.text)
}

func (s *source) bufferText() string {
	if strings.HasPrefix(s.text, bom) && !strings.HasPrefix(s.buffer.text, bom) {
		return bom + s.buffer.text
	}
	return s.buffer.text
}

// OpenBuffer records that the editor has a file open, with this text.
func (w *Workspace) OpenBuffer(file, text string) {
	w.updateBuffer(file, func(s *source) { s.buffer = &buffer{text: text, base: s.text} })
}

// ChangeBuffer records an edit in the editor. Nothing is parsed until a view is asked for.
func (w *Workspace) ChangeBuffer(file, text string) {
	w.updateBuffer(file, func(s *source) {
		if s.buffer == nil {
			s.buffer = &buffer{base: s.text}
		}
		s.buffer.text = text
		if sameText(text, s.text) {
			s.buffer.base = s.text // The editor reloaded the file.
		}
	})
}

// SaveBuffer records that the person saved: the edit is theirs, and what it applied is resolved.
func (w *Workspace) SaveBuffer(file string) {
	var before, after string
	w.updateBuffer(file, func(s *source) {
		if s.buffer != nil {
			before, after = s.buffer.base, s.text
			if s.buffer.base = s.text; !sameText(s.text, s.buffer.text) {
				s.buffer.base = s.buffer.text // Something else has written since.
			}
		}
	})
	w.resolveSaved(file)
	if before != after && w.state.Exists() {
		// Without this record the edit is still found at Send, unless a run is on.
		_ = w.state.Locked(func() error { return w.witness(w.User().Kind, file, before, after) })
	}
}

// CloseBuffer forgets a buffer, and with it any suggestion that was applied there but not saved.
func (w *Workspace) CloseBuffer(file string) {
	w.resolveSaved(file)
	w.updateBuffer(file, func(s *source) {
		s.buffer = nil
		clear(s.applied)
	})
}

func (w *Workspace) updateBuffer(file string, update func(*source)) {
	s, err := w.source(file)
	if err != nil {
		return // Not a document, so it has no comments.
	}
	s.mu.Lock()
	s.refresh()
	update(s)
	unsaved := s.isUnsaved()
	s.mu.Unlock()
	w.setUnsaved(file, unsaved)
	w.publish(Change{Files: []string{file}})
}

// noticeDisk reacts to a change of a file on disk.
func (w *Workspace) noticeDisk(file string) {
	w.mu.Lock()
	s, wasUnsaved := w.sources[file], w.unsaved[file]
	w.mu.Unlock()
	if s == nil {
		return
	}
	if wasUnsaved {
		w.updateBuffer(file, func(*source) {})
	}
	w.resolveSaved(file)
}

func (w *Workspace) setUnsaved(file string, unsaved bool) {
	w.mu.Lock()
	flipped := w.unsaved[file] != unsaved
	if delete(w.unsaved, file); unsaved {
		w.unsaved[file] = true
	}
	w.mu.Unlock()
	if flipped {
		_ = w.announce() // Where nothing can be written, nothing can be sent or applied either.
	}
}

// announce tells other processes of this one's previews and unsaved files. Editing alone creates
// nothing on disk: only a file under review is worth telling of.
func (w *Workspace) announce() error {
	return w.presence.Announce(func() state.Process {
		w.mu.Lock()
		me := state.Process{Servers: slices.Clone(w.servers), Unsaved: slices.Sorted(maps.Keys(w.unsaved))}
		closed := w.closed
		w.mu.Unlock()
		if closed || len(me.Servers) == 0 && !w.state.Exists() && !slices.ContainsFunc(me.Unsaved, w.hasThreads) {
			return state.Process{}
		}
		return me
	})
}

// checkSaved refuses a file that some editor holds with unsaved edits: agents see only the disk.
func (w *Workspace) checkSaved(files ...string) error {
	unsaved := w.state.Everyone().Unsaved
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range files {
		if w.unsaved[file] || slices.Contains(unsaved, file) {
			return fmt.Errorf("%s has unsaved changes in an editor; save it first", file)
		}
	}
	return nil
}
