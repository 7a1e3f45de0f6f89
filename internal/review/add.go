package review

import (
	"context"
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Draft is a comment to be added.
type Draft struct {
	// ID is optional. A page chooses it, so that a retry adds nothing twice.
	ID string
	// Target's File may be empty only for a comment on a running app.
	view.Target
	Type           queue.Type // default: a comment, or a point when the range is empty
	Comment, After string
	For            queue.Party   // default: the agent
	Source         bool          // After is source, for the range with its markup
	Places         []view.Target // where else a suggestion makes the same change; each has its Doc
	Private        bool          // even on a shared file, as for a comment in a change
	Page           *queue.Page
	Visual         *queue.Visual // its MarkerSeq is assigned
}

// A DraftError says which draft was refused.
type DraftError struct {
	Index int
	Err   error
}

func (e *DraftError) Error() string { return e.Err.Error() }
func (e *DraftError) Unwrap() error { return e.Err }

// Add stores comments and returns their ids once they are synced. If one is bad, or cannot be written, none is added.
func (w *Workspace) Add(ctx context.Context, by queue.Author, drafts ...Draft) ([]string, error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	ids, comments := make([]string, len(drafts)), make([]store.Comment, len(drafts))
	var described []view.Target
	files := map[string]bool{}
	look := w.Store.Look()
	for i, draft := range drafts {
		record, doc, err := w.compose(draft, look)
		if err != nil {
			return nil, &DraftError{i, err}
		}
		ids[i], comments[i] = record.ID, store.Comment{File: draft.File, Private: draft.Private || draft.IsOld(), Record: record}
		if doc != nil {
			described = append(append(described, view.Target{Doc: doc}), draft.Places...)
			files[draft.File] = true
		}
	}
	err := w.state.Locked(ctx, func(tx *state.Tx) error {
		if err := keep(tx, described); err != nil {
			return err
		}
		if err := w.Runs.Begin(tx, slices.Collect(maps.Keys(files))...); err != nil {
			return err
		}
		return w.Store.Start(tx, by, comments...)
	})
	if err != nil {
		return nil, err
	}
	if by.Kind == queue.Human {
		w.Reach.Opened(slices.Collect(maps.Keys(files))...)
	}
	return ids, nil
}

// keep stores the texts that targets are in, since an anchor is followed from the text that it was made in.
func keep(tx *state.Tx, targets []view.Target) error {
	kept := map[*document.Document]bool{nil: true}
	for _, target := range targets {
		if !kept[target.Doc] {
			if err := tx.KeepDocument(target.Doc); err != nil {
				return err
			}
		}
		kept[target.Doc] = true
	}
	return nil
}
