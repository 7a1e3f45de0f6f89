package capture

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// orphans holds an empty file for each thread whose element was gone when a page last looked for it.
const orphans = "orphans"

func onApp(t *queue.Thread) bool { return t.Page != nil && t.Page.Target != "" }

// SetOrphaned records whether a running app has lost an open thread's element. Other threads are passed over.
func (c Captures) SetOrphaned(ctx context.Context, t *queue.Thread, orphaned bool) error {
	name, named := fileOf(orphans, t.ID, "")
	if !named || !onApp(t) || !isOpen(t) || c.Orphaned(t) == orphaned {
		return nil
	}
	return c.dir.Locked(ctx, func(tx *state.Tx) error {
		if orphaned {
			return tx.Write(name, "")
		}
		tx.Remove(name)
		return nil
	})
}

// Orphaned reports whether an open thread's element was gone from its app when a page last showed its route.
func (c Captures) Orphaned(t *queue.Thread) bool {
	if !onApp(t) || !isOpen(t) {
		return false
	}
	name, named := fileOf(orphans, t.ID, "")
	_, err := c.dir.Read(name)
	return named && err == nil
}
