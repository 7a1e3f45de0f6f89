package handoff

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Shown is one mark as it is now.
type Shown struct {
	Mark
	Target   Target   `json:"target"`
	Warnings []string `json:"warnings,omitempty"`
}

// Show returns a mark of the run in progress, or with no lease any thread by its id. in, if given, is the thread's file.
func Show(ctx context.Context, w *review.Workspace, lease, refOrID, in string) (*Shown, error) {
	named, err := w.Runs.MarkNamed(refOrID)
	if err != nil {
		return nil, err
	}
	if _, isNumber := runs.AsRef(refOrID); isNumber && named == nil { // Digits that are no ref can start an id.
		if key, err := w.Names.Lookup(refOrID, in); err == nil {
			refOrID = key.ID
		}
	}
	var key store.Key
	ref := ""
	mark, err := w.Runs.Show(ctx, lease, refOrID, in)
	if mark != nil {
		key, ref = mark.Key(), mark.Ref
	} else if lease == "" && named == nil {
		key, err = w.Names.Lookup(refOrID, in)
	}
	if err != nil {
		return nil, err
	}
	v, t, err := w.As(queue.Agent).Thread(key)
	if err != nil {
		return nil, err
	}
	var one targets
	public := Public(w, v, t)
	one.add(v, t, public, ref)
	warnings := noteUnsaved(w, one.list)
	return &Shown{markOf(v, t, public, ref), *one.list[0], warnings}, nil
}
