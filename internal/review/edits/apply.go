package edits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Outcome says what became of each thread that was to be applied.
type Outcome struct {
	Applied []string       `json:"applied"`
	Refused []view.Refusal `json:"refused"`
	// Open names the applied threads that stay open, since they have a note that the edit did not answer.
	Open []view.Refusal `json:"open,omitempty"`
	// Warnings names the markup that the edits drop.
	Warnings []string    `json:"warnings,omitempty"`
	Links    []view.Link `json:"links,omitempty"` // to the headings that they change
	Diff     string      `json:"diff,omitempty"`  // of a dry run
}

// Err returns the refusals as an error, a line each, or nil.
func (o Outcome) Err() (err error) {
	for _, refusal := range o.Refused {
		err = errors.Join(err, fmt.Errorf("%s not applied: %s", refusal.ID, refusal.Reason))
	}
	return err
}

// Shown is a thread as a person saw it when they accepted it. What is empty is not checked.
type Shown struct {
	store.Key
	Wording   string // see [view.Thread.Wording]
	Revision  string // of its file
	Elsewhere string // see [view.Trial]
}

func unseen(keys []store.Key) []Shown {
	shown := make([]Shown, len(keys))
	for i, key := range keys {
		shown[i].Key = key
	}
	return shown
}

// Apply carries out suggestions and proposals on disk, and resolves them. The agent's edit leaves a
// thread open while it has a note that the edit did not answer.
func (e *Edits) Apply(ctx context.Context, by queue.Author, keys ...store.Key) (Outcome, error) {
	all := outcomeOf(by, &view.PatchSet{})
	steps, err := inSteps(e.deps.Store.Look(), keys)
	for _, step := range steps {
		outcome, err := e.apply(ctx, by, nil, unseen(step))
		if all.add(outcome); err != nil {
			return all, err
		}
	}
	return all, err
}

func (o *Outcome) add(more Outcome) {
	o.Applied, o.Refused, o.Open = append(o.Applied, more.Applied...), append(o.Refused, more.Refused...), append(o.Open, more.Open...)
	o.Warnings, o.Links = append(o.Warnings, more.Warnings...), append(o.Links, more.Links...)
}

// Accept is Apply for a person who may have a file open: its edits then go through the editor, and
// its threads are resolved when the result is saved. It refuses a thread that is no longer as shown.
func (e *Edits) Accept(ctx context.Context, by queue.Author, shown ...Shown) (Outcome, error) {
	return e.apply(ctx, by, e.deps.Editor(), shown)
}

// DryRun returns what Apply would do, with a unified diff, and writes nothing.
func (e *Edits) DryRun(by queue.Author, keys ...store.Key) (Outcome, error) {
	files := e.moment(nil).as(by.Kind)
	files.reading = true
	set, err := e.prepare(by, files, unseen(keys))
	if err != nil {
		return outcomeOf(by, &view.PatchSet{}), err
	}
	outcome := outcomeOf(by, set)
	for _, p := range set.Patches {
		outcome.Diff += udiff.Unified("a/"+p.View.File, "b/"+p.View.File, p.View.Doc.Source(), p.Result.Source())
	}
	return outcome, nil
}

// Pending returns the open threads that have a suggestion or a proposal which is still to be made. For the agent,
// they are only the suggestions of its batch.
func (e *Edits) Pending(by queue.Author) (keys []store.Key, err error) {
	may := e.deps.May(by, threads.ApplyAll)
	all, err := e.deps.Store.All()
	files := e.moment(e.deps.Editor())
	for _, stored := range all {
		t := view.Thread{Thread: stored.Thread}
		if t.Accepted && !t.Resolved { // Only its text tells whether the edit has been taken back.
			var unplaced error
			if _, t, unplaced = files.thread(stored.Key()); unplaced != nil {
				continue
			}
		}
		if !t.Resolved && t.HasEdit() && !errors.Is(may(stored.Key(), stored.Thread), threads.ErrNotSent) {
			keys = append(keys, stored.Key())
		}
	}
	return keys, err
}

func (e *Edits) apply(ctx context.Context, by queue.Author, editor Editor, shown []Shown) (Outcome, error) {
	set, err := e.rewrite(ctx, by, editor, rewriting{
		prepare:  func(files *moment) (*view.PatchSet, error) { return e.prepare(by, files, shown) },
		standing: func(set *view.PatchSet, p *view.Patch) view.Applications { return set.After(by, p) },
		record: func(tx *state.Tx, look store.Look, set *view.PatchSet, t view.Thread) ([]store.Write, error) {
			return e.applied(tx, look, by, t, set.TraceOf(t))
		},
	})
	if set == nil {
		return outcomeOf(by, &view.PatchSet{}), err
	}
	if err != nil {
		set.Fail(err)
	}
	return outcomeOf(by, set), nil
}

func outcomeOf(by queue.Author, set *view.PatchSet) Outcome {
	outcome := Outcome{Applied: []string{}, Refused: append([]view.Refusal{}, set.Refused...), Links: set.Links}
	for _, t := range set.Made {
		outcome.Applied = append(outcome.Applied, t.ID)
		for _, phrase := range set.Dropped(t) {
			outcome.Warnings = append(outcome.Warnings, t.ID+": "+phrase)
		}
		if staysOpen(by, t) {
			reason := fmt.Sprintf("the edit does not answer its note %q; act on that, then resolve the thread or report its mark", t.Unanswered())
			outcome.Open = append(outcome.Open, view.Refusal{ID: t.ID, Reason: reason})
		}
	}
	return outcome
}

func staysOpen(by queue.Author, t view.Thread) bool {
	return by.Kind == queue.Agent && t.Unanswered() != ""
}

// prepare works out the patches for the threads that are as shown, and that an author may close.
func (e *Edits) prepare(by queue.Author, files *moment, shown []Shown) (*view.PatchSet, error) {
	mayApply := e.deps.May(by, threads.Apply)
	var placed []view.Thread
	var refused []view.Refusal
	seen := map[store.Key]Shown{}
	for _, s := range shown {
		v, t, err := files.thread(s.Key)
		if errors.Is(err, store.ErrUnknown) {
			return nil, err
		}
		if err == nil {
			if _, again := seen[t.Key()]; again {
				continue
			}
			if seen[t.Key()] = s; t.File == "" || t.Resolved || !t.HasEdit() && !t.Spent {
				err = v.Hindrance(t)
			}
		}
		if err == nil {
			err = cmp.Or(files.checkShown(v, t, s), mayApply(t.Key(), t.Thread))
		}
		if err != nil {
			refused = append(refused, view.Refusal{ID: s.ID, Reason: err.Error()})
		} else {
			placed = append(placed, t)
		}
	}
	for {
		set := view.Prepare(files, placed)
		i := slices.IndexFunc(set.Made, func(t view.Thread) bool {
			return seen[t.Key()].Elsewhere != "" && seen[t.Key()].Elsewhere != set.Elsewhere(t)
		})
		if i < 0 {
			set.Refused = append(refused, set.Refused...)
			return set, nil
		}
		refused = append(refused, view.Refusal{ID: set.Made[i].ID, Reason: "the links to its heading are no longer those that were shown"})
		placed = slices.DeleteFunc(placed, func(t view.Thread) bool { return t.Key() == set.Made[i].Key() })
	}
}

// applied returns the records that say that a thread's edit was made, and resolve it unless its
// comment was edited after the edit was made from it.
func (e *Edits) applied(tx *state.Tx, look store.Look, by queue.Author, was view.Thread, trace view.Trace) ([]store.Write, error) {
	t, err := look.Live(was.Key())
	if err != nil || t.Resolved || !t.Updated.Equal(was.Updated) {
		return nil, nil
	}
	for _, text := range trace.Texts {
		if _, err := tx.Keep(text); err != nil {
			return nil, err
		}
	}
	var records []queue.Record
	if !t.Accepted || len(trace.Changes) > 0 { // Else it stood already, and can still be undone.
		records = append(records, queue.Record{Kind: queue.KindApplied, Changes: trace.Changes})
	}
	if !staysOpen(by, was) {
		records = append(records, t.Resolution()...)
	}
	return []store.Write{t.Sign(by, e.deps.Now(), records...)}, nil
}
