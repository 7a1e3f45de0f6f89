package edits

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A rewriting is a change to files on behalf of threads: an accept, or an undo.
type rewriting struct {
	prepare func(*moment) (*view.PatchSet, error)
	// standing returns which suggestions stand in a buffer once a patch for it is carried out. Nil is for one that no longer does.
	standing func(*view.PatchSet, *view.Patch) view.Applications
	// record returns what to append to a thread. For one whose file is in a buffer, that waits for a save,
	// unless recordsAtOnce.
	record        func(*state.Tx, store.Look, *view.PatchSet, view.Thread) ([]store.Write, error)
	recordsAtOnce bool
}

var errMoved = errors.New("a file changed while the edit was being made; try again")

// rewrite carries out a patch set: in the editor's buffers, then on disk. If any file fails, the others are put back.
// It returns no set if none could be worked out.
func (e *Edits) rewrite(ctx context.Context, by queue.Author, editor Editor, r rewriting) (*view.PatchSet, error) {
	files := e.moment(editor).as(by.Kind)
	set, err := r.prepare(files) // The slow part, so it is done before the lock is taken.
	if err != nil || len(set.Made) == 0 {
		return set, err
	}
	var buffers []*view.Patch
	for _, p := range set.Patches {
		if files.inBuffer(p.View.File) && err == nil {
			if err = e.editBuffer(ctx, editor, p, r.standing(set, p)); err == nil {
				buffers = append(buffers, p)
			}
		}
	}
	if err == nil && (len(buffers) < len(set.Patches) || r.recordsAtOnce) {
		err = e.deps.State.Locked(ctx, func(tx *state.Tx) error {
			if len(buffers) == 0 && files.outdated() {
				files = e.moment(editor).as(by.Kind)
				again, err := r.prepare(files)
				if err != nil {
					return err
				}
				if set = again; slices.ContainsFunc(set.Patches, func(p *view.Patch) bool { return files.inBuffer(p.View.File) }) {
					return errMoved
				}
			}
			return e.rewriteDisk(tx, by, files, set, r)
		})
	}
	for _, p := range buffers {
		if err != nil {
			e.restoreBuffer(ctx, editor, p)
		}
		e.ResolveSaved(p.View.File)
		e.deps.Events.Publish(event.Change{Files: []string{p.View.File}})
	}
	return set, err
}

func (e *Edits) rewriteDisk(tx *state.Tx, by queue.Author, files *moment, set *view.PatchSet, r rewriting) (err error) {
	var written []runs.Edit
	defer func() {
		if err == nil {
			_ = e.deps.Witness(tx, written...) // It affects only whose edits these are said to be.
			return
		}
		for _, edit := range written {
			if stuck := e.deps.Text.Write(tx, edit.File, edit.After, edit.Before); stuck != nil {
				err = fmt.Errorf("%w; the edit stays in %w", err, stuck)
			}
		}
	}()
	for _, p := range set.Patches {
		edit := runs.Edit{By: by.Kind, File: p.View.File, Before: p.View.Doc.Source(), After: p.Result.Source(), At: e.deps.Now()}
		if files.inBuffer(edit.File) {
			continue
		}
		if err := e.deps.CheckSaved(edit.File); err != nil {
			return err
		}
		if edit.Before != edit.After {
			if err := e.deps.Text.Write(tx, edit.File, edit.Before, edit.After); err != nil {
				return err
			}
			written = append(written, edit)
		}
	}
	var writes []store.Write
	look := e.deps.Store.Look()
	for _, t := range set.Made {
		if r.recordsAtOnce || !files.inBuffer(t.File) {
			more, err := r.record(tx, look, set, t)
			if err != nil {
				return err
			}
			writes = append(writes, more...)
		}
	}
	return e.deps.Store.Commit(tx, writes...)
}
