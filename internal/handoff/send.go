package handoff

import (
	"context"
	"os"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

// Send closes the round of some paths, or of all. A path that is neither there nor has threads is
// an error, rather than nothing to send.
func Send(ctx context.Context, w *review.Workspace, paths []string, d runs.Decision) (runs.Sent, error) {
	for _, path := range paths {
		if _, missing := os.Stat(w.Abs(path)); missing != nil {
			if v, err := w.View(path); err != nil || len(v.Threads) == 0 {
				return runs.Sent{}, disk.Named(path, missing)
			}
		}
	}
	return w.Runs.Send(ctx, runs.Scope{Files: paths}, d)
}
