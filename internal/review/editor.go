package review

import (
	"context"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Editor is the editor that this process serves.
type Editor interface {
	edits.Editor
	// Reveal shows a range of the view's file.
	Reveal(ctx context.Context, v *view.View, r document.Range) error
}

// A SavingEditor is an editor that can be asked to save.
type SavingEditor interface {
	Editor
	// Save returns once the file on disk is what the editor shows.
	Save(ctx context.Context, file string) error
}

// SetEditor says that this process serves an editor.
func (w *Workspace) SetEditor(e Editor) { w.editor.Store(&e) }

// Editor returns the editor that this process serves, or nil.
func (w *Workspace) Editor() Editor {
	if e := w.editor.Load(); e != nil {
		return *e
	}
	return nil
}

// SaveBuffer records that the person saved: the edit is theirs, and what it applied is resolved. It never waits for
// the lock.
func (w *Workspace) SaveBuffer(file string) {
	edit := runs.Edit{By: queue.Human, File: file, At: w.now()}
	edit.Before, edit.After = w.Text.Saved(file)
	w.Edits.ResolveSaved(file)
	if edit.Before != edit.After && w.state.Exists() {
		// Without this record the edit is still found at Send, unless a run is on.
		w.state.Soon(func(tx *state.Tx) error { return w.Runs.Witness(tx, edit) })
	}
}

// CloseBuffer forgets a buffer, and with it any suggestion that was applied there but not saved.
func (w *Workspace) CloseBuffer(file string) {
	w.Edits.ResolveSaved(file)
	w.views.ChangeApplied(file, func(applied view.Applications) { clear(applied) })
	w.Text.Close(file)
}
