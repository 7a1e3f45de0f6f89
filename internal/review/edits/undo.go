package edits

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Undo takes back a thread's edit, in every file that it changed, and opens the thread again. It
// refuses once the text that the edit wrote has been touched. It goes through the editor as Accept does.
func (e *Edits) Undo(ctx context.Context, by queue.Author, key store.Key) error {
	_, err := e.rewrite(ctx, by, e.deps.Editor(), rewriting{
		prepare: func(files *moment) (*view.Change, error) {
			v, t, err := files.thread(key)
			if err == nil && t.File == "" {
				err = v.Hindrance(t)
			}
			if err != nil {
				return nil, err
			}
			return view.PrepareUndo(files, t, e.deps.State.Snapshot)
		},
		mark: func(*view.Change, *view.Plan) view.Applications { return view.Applications{key.ID: nil} },
		record: func(_ *state.Tx, _ *view.Change, was view.Thread) ([]store.Write, error) {
			t, err := e.deps.Store.Live(was.Key())
			if err != nil || !t.Accepted {
				return nil, err
			}
			return []store.Write{t.Sign(by, e.deps.Now(), append(t.Reopening(), queue.Record{Kind: queue.KindApplied, Withdrawn: true})...)}, nil
		},
		recordsAtOnce: true,
	})
	return err
}
