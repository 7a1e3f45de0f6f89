package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// RenameHint says what to do about the threads of a file that is gone.
const RenameHint = "If it was renamed, run `sidenote move --from OLD --file NEW`."

// Move puts a thread on other text, in any file. A suggestion then replaces that text, or its own words if that holds them.
func (w *Workspace) Move(ctx context.Context, by queue.Author, key store.Key, to view.Target, page *queue.Page) error {
	if t, err := w.Store.Live(key); err == nil && to.Doc != nil && page == nil {
		if to.Range, err = view.Aim(t.Thread, to.Doc, to.Range); err != nil {
			return err
		}
	}
	move := queue.Record{Kind: queue.KindMove}
	evidence, doc, err := w.locate(&move, to, page, w.Store.Look())
	if err != nil {
		return err
	}
	if by.Kind == queue.Human {
		w.Reach.Opened(to.File)
	}
	return w.Store.WithLive(ctx, key, func(tx *state.Tx, t store.Thread) error {
		if err := w.Threads.May(by, threads.Move)(key, t.Thread); err != nil {
			return err
		}
		if t.Type.IsSuggestion() {
			move.Before = new(quoteOf(doc, to.Range, page))
		}
		if doc != nil {
			if err := tx.KeepDocument(doc); err != nil {
				return err
			}
		}
		// The entry gives comment-review the new place, and revives a thread that moves back.
		again := t.Restoration()
		evidence.ID = t.ID
		again.Entry = &evidence
		return w.Store.Move(tx, by, t, to.File, page, move, again)
	})
}

// Carry puts threads on a renamed file, for a rename that could not be followed. They keep their anchors, so each is found there as after
// any edit, or is detached.
func (w *Workspace) Carry(ctx context.Context, by queue.Author, file string, keys ...store.Key) error {
	if _, err := w.commentable(file, false, w.Store.Look()); err != nil {
		return err
	}
	for _, key := range keys {
		now := key
		if t, ok := w.Store.Follow(key); ok {
			now = t.Key()
		}
		err := w.Store.WithLive(ctx, now, func(tx *state.Tx, t store.Thread) error {
			again := t.Restoration()
			switch {
			case t.File() == file && key.File != file: // It has found its own way there.
				return w.Store.Mend(tx, t)
			case t.File() == file:
				return fmt.Errorf("the comment is on %s already", file)
			case t.File() == "":
				return errors.New("the comment is in no file, so it needs a place in the new one")
			case t.OnApp(): // Not a move record, which would put its picture out of date.
				again.Source, again.Anchor, again.Page, again.Visual = file, t.RawAnchor, t.Page, t.Visual
			}
			return w.Store.Move(tx, by, t, file, t.Page, again)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
