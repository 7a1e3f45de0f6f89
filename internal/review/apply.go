package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Outcome says what became of each thread that was to be applied.
type Outcome struct {
	Applied []string       `json:"applied"`
	Refused []view.Refusal `json:"refused"`
	Diff    string         `json:"diff,omitempty"` // of a dry run
}

// Err returns the refusals as an error, a line each, or nil.
func (o Outcome) Err() (err error) {
	for _, refusal := range o.Refused {
		err = errors.Join(err, fmt.Errorf("%s not applied: %s", refusal.ID, refusal.Reason))
	}
	return err
}

// Apply carries out suggestions and proposals on disk, and resolves them.
func (w *Workspace) Apply(ctx context.Context, by queue.Author, keys ...store.Key) (Outcome, error) {
	return w.applyEach(keys, func(file string, ids []string) (*view.Plan, error) { return w.applyOnDisk(ctx, by, file, ids) })
}

// DryRun returns what Apply would do, with a unified diff, and writes nothing.
func (w *Workspace) DryRun(by queue.Author, keys ...store.Key) (Outcome, error) {
	diff := ""
	outcome, err := w.applyEach(keys, func(file string, ids []string) (*view.Plan, error) {
		v, err := w.view(file, text.OnDisk)
		if err != nil {
			return nil, err
		}
		p := w.plan(by, v, ids)
		diff += udiff.Unified("a/"+file, "b/"+file, v.Doc.Source(), p.Result)
		return p, nil
	})
	outcome.Diff = diff
	return outcome, err
}

// Accept is Apply for a person who may have the file open: it then goes through the editor, and
// the threads are resolved when the result is saved.
func (w *Workspace) Accept(ctx context.Context, by queue.Author, keys ...store.Key) (Outcome, error) {
	return w.applyEach(keys, func(file string, ids []string) (*view.Plan, error) {
		if editor := w.Editor(); editor != nil && w.Text.IsOpen(file) {
			return w.applyInBuffer(ctx, editor, by, file, ids)
		}
		return w.applyOnDisk(ctx, by, file, ids)
	})
}

// WithEdits returns the open threads that have a suggestion or a proposal.
func (w *Workspace) WithEdits() (keys []store.Key, err error) {
	all, err := w.Store.All()
	for _, t := range all {
		if !t.Resolved && (view.Thread{Thread: *t.Thread}).HasEdit() {
			keys = append(keys, t.Key())
		}
	}
	return keys, err
}

// applyEach groups threads by file. A file that fails refuses its own threads, and no others.
func (w *Workspace) applyEach(keys []store.Key, apply func(file string, ids []string) (*view.Plan, error)) (Outcome, error) {
	outcome := Outcome{Applied: []string{}, Refused: []view.Refusal{}}
	byFile := map[string][]string{}
	for _, key := range keys {
		t, err := w.Store.Live(key)
		if err != nil {
			return outcome, err
		}
		if file := t.File(); file == "" {
			outcome.Refused = append(outcome.Refused, view.Refusal{ID: t.ID, Reason: "the comment has no source address"})
		} else if !slices.Contains(byFile[file], t.ID) {
			byFile[file] = append(byFile[file], t.ID)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		p, err := apply(file, byFile[file])
		if err != nil {
			for _, id := range byFile[file] {
				outcome.Refused = append(outcome.Refused, view.Refusal{ID: id, Reason: err.Error()})
			}
			continue
		}
		for _, t := range p.Threads {
			outcome.Applied = append(outcome.Applied, t.ID)
		}
		outcome.Refused = append(outcome.Refused, p.Refused...)
	}
	return outcome, nil
}

// plan works out the edits of the threads that an author may close.
func (w *Workspace) plan(by queue.Author, v *view.View, ids []string) *view.Plan {
	mayClose := w.Threads.CloseCheck(by, false)
	return v.Plan(ids, func(t view.Thread) error { return mayClose(t.Key(), &t.Thread) })
}

func (w *Workspace) applyOnDisk(ctx context.Context, by queue.Author, file string, ids []string) (*view.Plan, error) {
	v, err := w.view(file, text.OnDisk)
	if err != nil {
		return nil, err
	}
	p := w.plan(by, v, ids) // The slow part, so it is done before the lock is taken.
	if len(p.Threads) == 0 {
		return p, nil
	}
	err = w.state.Locked(ctx, func(tx *state.Tx) error {
		if err := w.presence.CheckSaved(file); err != nil {
			return err
		}
		if now, err := w.view(file, text.OnDisk); err != nil {
			return err
		} else if now != v {
			v, p = now, w.plan(by, now, ids)
		}
		if before := v.Doc.Source(); p.Result != before {
			if err := w.Text.Write(tx, file, before, p.Result); err != nil {
				return err
			}
			// It affects only whose edit this is said to be.
			_ = w.Runs.Witness(tx, runs.Edit{By: by.Kind, File: file, Before: before, After: p.Result, At: w.now()})
		}
		if err := w.resolveApplied(tx, by, p.Threads...); err != nil {
			return fmt.Errorf("the edit was made, but the thread stays open: %w", err)
		}
		return nil
	})
	return p, err
}

// resolveApplied resolves threads, unless their comment was edited after the edit was made from it.
func (w *Workspace) resolveApplied(tx *state.Tx, by queue.Author, applied ...view.Thread) error {
	var writes []store.Write
	for _, was := range applied {
		if t, err := w.Store.Live(was.Key()); err == nil && !t.Resolved && t.Updated.Equal(was.Updated) {
			writes = append(writes, t.Sign(by, w.now(), t.Resolution()...))
		}
	}
	return w.Store.Commit(tx, writes...)
}
