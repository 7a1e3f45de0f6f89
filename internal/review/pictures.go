package review

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// KeepCapture stores the picture of an open visual comment, or the reason why there is none.
func (w *Workspace) KeepCapture(ctx context.Context, key store.Key, frame capture.Frame, picture []byte) error {
	return w.Store.WithLive(ctx, key, func(tx *state.Tx, t store.Thread) error { return w.Captures.Keep(tx, t.Thread, frame, picture) })
}

// KeepCrop stores a thread's marked screenshot for as long as its capture, and returns the file's full path.
func (w *Workspace) KeepCrop(ctx context.Context, key store.Key, picture []byte) (path string, err error) {
	err = w.Store.WithLive(ctx, key, func(tx *state.Tx, t store.Thread) (err error) {
		path, err = w.Captures.KeepCrop(tx, t.Thread, picture)
		return err
	})
	return path, err
}
