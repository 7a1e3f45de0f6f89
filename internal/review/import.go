package review

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Import brings one thread of another system up to date here.
type Import struct {
	store.Key
	// Target is where it was written. Without a Doc, the thread is known and stays where it is.
	Target view.Target
	// Excerpt says that Target's Doc is only a piece of the file, which would mislead as a snapshot.
	Excerpt bool
	// Records returns what to append. place has an Entry, and the fields that put a thread at Target. known is the thread
	// as it is under the lock, or nil.
	Records func(place queue.Record, known *store.Thread) []queue.Record
}

// Import stores other people's threads in one commit. New ones are private, and open no hidden file to the agent.
func (w *Workspace) Import(ctx context.Context, imports []Import) error {
	if len(imports) == 0 {
		return nil
	}
	places := make([]queue.Record, len(imports))
	var described []view.Target
	before := w.Store.Look()
	for i, in := range imports {
		if in.Target.Doc == nil {
			continue
		}
		entry, _, err := w.locate(&places[i], in.Target, nil, before)
		if err != nil {
			return err
		}
		if entry.ID, places[i].Entry = in.ID, &entry; !in.Excerpt {
			described = append(described, in.Target)
		}
	}
	return w.state.Locked(ctx, func(tx *state.Tx) error {
		if err := keep(tx, described); err != nil {
			return err
		}
		writes, look := make([]store.Write, len(imports)), w.Store.Look()
		for i, in := range imports {
			if t, ok := look.Get(in.Key); ok {
				writes[i] = t.Sign(w.People.User(), w.now(), in.Records(places[i], &t)...)
			} else if places[i].Entry != nil {
				writes[i] = store.Unborn(in.Key).Sign(w.People.User(), w.now(), in.Records(places[i], nil)...)
			}
		}
		return w.Store.Commit(tx, writes...)
	})
}
