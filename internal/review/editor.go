package review

import (
	"context"
	"maps"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Editor is the editor that this process serves.
type Editor interface {
	// ApplyEdits makes the edits, as one undo step, in the buffer that v is a BufferView of.
	ApplyEdits(ctx context.Context, v *view.View, edits []document.Edit) error
	// Reveal shows a range of the view's file.
	Reveal(ctx context.Context, v *view.View, r document.Range) error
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
	w.resolveSaved(file)
	if edit.Before != edit.After && w.state.Exists() {
		// Without this record the edit is still found at Send, unless a run is on.
		w.state.Soon(func(tx *state.Tx) error { return w.Runs.Witness(tx, edit) })
	}
}

// CloseBuffer forgets a buffer, and with it any suggestion that was applied there but not saved.
func (w *Workspace) CloseBuffer(file string) {
	w.resolveSaved(file)
	w.views.changeApplied(file, func(applied view.Applications) { clear(applied) })
	w.Text.Close(file)
}

func (w *Workspace) applyInBuffer(ctx context.Context, editor Editor, by queue.Author, file string, ids []string) (*view.Plan, error) {
	v, err := w.BufferView(file)
	if err != nil {
		return nil, err
	}
	p := w.plan(by, v, ids)
	// They are marked first, since the editor reports the change before it answers.
	after := v.After(by, p)
	w.views.changeApplied(file, func(applied view.Applications) { maps.Copy(applied, after) })
	if len(p.Edits) > 0 {
		if err = editor.ApplyEdits(ctx, v, p.Edits); err != nil {
			w.views.changeApplied(file, func(applied view.Applications) {
				for id := range after {
					if delete(applied, id); v.Applied[id] != nil {
						applied[id] = v.Applied[id]
					}
				}
			})
		}
	}
	w.resolveSaved(file)
	w.Events.Publish(event.Change{Files: []string{file}})
	return p, err
}

// resolveSaved resolves the threads that this process applied in a buffer, once the disk has the
// result. One that cannot be resolved stays marked, and is tried again at the next save.
func (w *Workspace) resolveSaved(file string) {
	if !w.Text.IsOpen(file) {
		return
	}
	applied := w.views.applied(file)
	if len(applied) == 0 {
		return
	}
	v, err := w.view(file, text.OnDisk)
	if err != nil {
		return
	}
	for id, a := range applied {
		unmark := func() { w.views.changeApplied(file, func(applied view.Applications) { delete(applied, id) }) }
		if t, ok := v.Thread(id); !ok || t.Resolved {
			unmark()
		} else if a.StandsIn(v, t) {
			w.state.Soon(func(tx *state.Tx) error {
				err := w.resolveApplied(tx, a.By, t)
				if err == nil {
					unmark()
				}
				return err
			})
		}
	}
}
