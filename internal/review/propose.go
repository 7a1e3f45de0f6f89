package review

import (
	"context"
	"errors"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Propose attaches replacement source for a thread's range, as that reads now.
func (w *Workspace) Propose(ctx context.Context, by queue.Author, key store.Key, source string) error {
	v, t, err := w.As(by.Kind).Thread(key)
	if err != nil {
		return err
	}
	if errors.Is(v.Problem, consent.ErrPrivate) {
		return v.Problem
	}
	if t.IsOld() {
		return store.ErrOld
	}
	if !t.Placed() {
		return errors.New("the comment's text cannot be found, so there is no range to replace")
	}
	return w.Threads.Propose(ctx, by, key, proposalFor(v, t.Place.Range, source))
}

func proposalFor(v *view.View, r document.Range, source string) queue.Proposal {
	return queue.Proposal{Source: source, Replaces: v.Doc.Excerpt(r), Revision: v.Doc.Revision()}
}
