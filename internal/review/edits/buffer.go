package edits

import (
	"context"
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// editBuffer notes what a patch applies, and has the editor make its edits.
func (e *Edits) editBuffer(ctx context.Context, editor Editor, p *view.Patch, standing view.Applications) error {
	if v := p.View; v.Charset.IsMisread(v.Doc.Source()) {
		return fmt.Errorf("the editor has misread %s, and saving it would damage it; reopen it with the encoding %s", v.File, v.Charset)
	}
	// They are noted first, since the editor reports the change before it answers.
	e.noteApplied(p.View.File, standing)
	if len(p.Edits) == 0 {
		return nil
	}
	err := editor.ApplyEdits(ctx, p.View, p.Edits)
	if err != nil {
		for id := range standing {
			standing[id] = p.View.Applied[id]
		}
		e.noteApplied(p.View.File, standing)
		e.deps.Events.Publish(event.Change{Files: []string{p.View.File}})
	}
	return err
}

// restoreBuffer takes a patch out of a buffer again, unless the person has typed since. Then they can undo it.
func (e *Edits) restoreBuffer(ctx context.Context, editor Editor, p *view.Patch) {
	if v, err := e.deps.Read(p.View.File, text.InBuffer, e.deps.Store.Look()); err == nil && len(p.Edits) > 0 && v.Doc.Revision() == p.Result.Revision() {
		_ = editor.ApplyEdits(ctx, v, p.Inverse()) // The first fault is the one to report.
	}
}

func (e *Edits) noteApplied(file string, standing view.Applications) {
	e.deps.ChangeApplied(file, func(applied view.Applications) {
		for id, a := range standing {
			if applied[id] = a; a == nil {
				delete(applied, id)
			}
		}
	})
}

// ResolveSaved resolves the threads that this process applied in a buffer, once the disk has the
// result. One that cannot be resolved stays noted, and is tried again at the next save.
func (e *Edits) ResolveSaved(file string) {
	if !e.deps.Text.IsOpen(file) {
		return
	}
	applied := e.deps.Applied(file)
	if len(applied) == 0 {
		return
	}
	v, err := e.deps.Read(file, text.OnDisk, e.deps.Store.Look())
	if err != nil {
		return
	}
	for id, a := range applied {
		forget := func() { e.noteApplied(file, view.Applications{id: nil}) }
		if t, ok := v.Thread(id); !ok || t.Resolved {
			forget()
		} else if a.StandsIn(v, t) {
			e.deps.State.Soon(func(tx *state.Tx) error {
				writes, err := e.applied(tx, e.deps.Store.Look(), a.By, t, a.Trace)
				if err == nil {
					err = e.deps.Store.Commit(tx, writes...)
				}
				if err == nil {
					forget()
				}
				return err
			})
		}
	}
}
