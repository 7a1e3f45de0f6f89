package edits

import (
	"context"
	"errors"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Undo takes back a thread's edit, in every file that it changed, and opens the thread again. It
// refuses once the text that the edit wrote has been touched. It goes through the editor as Accept does.
func (e *Edits) Undo(ctx context.Context, by queue.Author, key store.Key) error {
	refused, err := e.UndoAll(ctx, by, key)
	if err == nil && len(refused) > 0 {
		err = errors.New(refused[0].Reason)
	}
	return err
}

// UndoAll is Undo for several threads in one edit. It returns those that it left.
func (e *Edits) UndoAll(ctx context.Context, by queue.Author, keys ...store.Key) ([]view.Refusal, error) {
	set, err := e.rewrite(ctx, by, e.deps.Editor(), rewriting{
		prepare: func(files *moment) (*view.PatchSet, error) {
			var placed []view.Thread
			mayUndo := e.deps.May(by, threads.Undo)
			for i, key := range keys {
				_, t, err := files.thread(key)
				if err == nil {
					err = mayUndo(key, t.Thread)
				}
				if err != nil {
					return nil, err
				}
				if !slices.Contains(keys[:i], key) {
					placed = append(placed, t)
				}
			}
			return view.PrepareUndo(files, placed, e.deps.State.Snapshot), nil
		},
		standing: func(set *view.PatchSet, p *view.Patch) view.Applications {
			gone := view.Applications{}
			for _, t := range set.Made {
				if t.File == p.View.File {
					gone[t.ID] = nil
				}
			}
			return gone
		},
		record: func(_ *state.Tx, look store.Look, _ *view.PatchSet, was view.Thread) ([]store.Write, error) {
			t, err := look.Live(was.Key())
			if err != nil || !t.Accepted {
				return nil, err
			}
			return []store.Write{t.Sign(by, e.deps.Now(), append(t.Reopening(), queue.Record{Kind: queue.KindApplied, Withdrawn: true})...)}, nil
		},
		recordsAtOnce: true,
	})
	if err != nil {
		return nil, err
	}
	return set.Refused, nil
}
