package handoff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Pull leases the next batch, with positions as they are now, and hands it to deliver. If that fails, the batch waits
// again and its comments stay unread. With nothing to take it returns a [runs.NoBatchError].
func Pull(ctx context.Context, w *review.Workspace, resume bool, deliver func(*Batch) error) error {
	prepare, hand := steps(ctx, w, deliver)
	return w.Runs.Pull(ctx, resume, prepare, hand)
}

// Answer is Pull for an ask. It blocks until the verdict is in: see [runs.Runs.Answer].
func Answer(ctx context.Context, w *review.Workspace, ask runs.Ask, idle func(runs.Status) error, deliver func(*Batch) error) error {
	prepare, hand := steps(context.WithoutCancel(ctx), w, deliver)
	return w.Runs.Answer(ctx, ask, idle, prepare, hand)
}

// steps returns the two halves of handing a run over: reading it under the lock, and delivering it.
func steps(ctx context.Context, w *review.Workspace, deliver func(*Batch) error) (prepare func(runs.Run, time.Time) error, hand func() error) {
	var batch *Batch
	prepare = func(run runs.Run, at time.Time) (err error) {
		batch, err = build(w, run, at)
		return err
	}
	return prepare, func() error {
		batch.illustrate(ctx, w) // Drawing takes too long to do under the lock.
		return deliver(batch)
	}
}

// build returns a run's batch, as it is pulled at a time.
func build(w *review.Workspace, run runs.Run, at time.Time) (*Batch, error) {
	b := &Batch{
		ID: run.ID, Lease: run.Lease, SentAt: Timestamp(run.SentAt), Instructions: rules(),
		Verdict: run.Verdict(), Message: run.Message, Approved: run.Approved,
		Marks: []Mark{}, Targets: []Target{}, Detached: []Target{}, Images: []Image{}, OverflowVisual: []Overflow{},
	}
	refs := map[store.Key]string{}
	for _, mark := range run.Marks {
		if mark.State == runs.MarkPending {
			refs[mark.Key()] = mark.Ref
		} else {
			b.Settled = append(b.Settled, Settled{mark.Ref, mark.State, mark.Reason})
		}
	}
	views, err := viewsOf(w, run)
	if err != nil {
		return nil, err
	}
	var grouped targets
	look := w.Store.Look()
	for _, v := range views {
		b.Warnings = append(b.Warnings, v.Warnings...)
		b.Summary.ResolvedCount += countResolved(look, v.File)
		for _, t := range v.Threads {
			b.addThread(w, &grouped, v, t, refs[t.Key()], at)
		}
		for _, round := range run.Rounds {
			if round.File == v.File && !errors.Is(v.Problem, consent.ErrPrivate) {
				b.Warnings = append(b.Warnings, grouped.addEdits(w, v, round.HumanEdits)...)
			}
		}
	}
	slices.SortFunc(b.Marks, func(x, y Mark) int { return cmp.Or(len(x.Ref)-len(y.Ref), cmp.Compare(x.Ref, y.Ref)) })
	if slices.ContainsFunc(grouped.list, (*Target).hasImported) {
		b.Instructions = append(b.Instructions, importedRule)
	}
	b.Warnings = append(b.Warnings, noteUnsaved(w, grouped.list)...)
	for _, file := range w.Runs.Outdated(run) {
		b.Warnings = append(b.Warnings, file+" has changed since it was approved, so the approval is not for its present text.")
	}
	b.Warnings = slices.Compact(slices.Sorted(slices.Values(b.Warnings)))
	b.Summary.ActionableCount, b.Rejected = len(b.Marks), rejected(w, run)
	for _, target := range grouped.ordered() {
		b.Summary.HumanEditCount += len(target.HumanEdits)
		if target.Orphaned {
			b.Summary.DetachedCount += len(target.Threads)
			b.Detached = append(b.Detached, *target)
		} else {
			b.Targets = append(b.Targets, *target)
		}
	}
	return b, nil
}

// countResolved counts the resolved threads on a file that the agent may know of.
func countResolved(look store.Look, file string) (count int) {
	if file == "" { // Those on an app with no source come each in a view of its own.
		return 0
	}
	stored, _ := look.On(file) // Its view was made from the same queues.
	for _, t := range stored.Threads() {
		if t.Resolved && !t.IsWithheld() {
			count++
		}
	}
	return count
}

// addThread counts a thread, and adds it if it is a mark or is for a human. ref is empty unless it is a mark.
func (b *Batch) addThread(w *review.Workspace, grouped *targets, v *view.View, t view.Thread, ref string, pulledAt time.Time) {
	if t.Resolved {
		b.Summary.ResolvedCount++
		return
	}
	b.Summary.OpenCount++
	switch {
	case ref != "":
		public := Public(w, v, t)
		public.ConsumedAt = cmp.Or(public.ConsumedAt, new(Timestamp(t.Stamp(pulledAt).Time)))
		b.Marks = append(b.Marks, markOf(v, t, public, ref))
		grouped.add(v, t, public, ref)
		b.attachPasted(w, t.Thread, ref)
	case t.For == queue.Human:
		b.Summary.FYICount++
		grouped.add(v, t, Public(w, v, t), "")
	default:
		return
	}
	if t.Visual != nil {
		b.visuals = append(b.visuals, visualOf(v, t, ref))
	}
}

// rejected returns the agent's suggestions that were turned down since the last batch that it took was sent.
func rejected(w *review.Workspace, run runs.Run) (all []Rejected) {
	earlier, _ := w.Runs.List() // The run was read from the same ledger, and its threads from the same store.
	threads, _ := w.Store.All()
	var since time.Time
	for _, other := range earlier {
		if other.Lease != "" && other.SentAt.Before(run.SentAt) && other.SentAt.After(since) {
			since = other.SentAt
		}
	}
	for _, t := range threads {
		if t.Resolved && t.Rejected && t.Author.Kind == queue.Agent && t.ResolvedAt.After(since) {
			all = append(all, Rejected{t.ID, t.File(), excerpt(t.Before), excerpt(t.After)})
		}
	}
	return all
}

// viewsOf returns the files of a run with their open threads, then its app's comments that are in no file.
func viewsOf(w *review.Workspace, run runs.Run) ([]*view.View, error) {
	var files []string
	for _, round := range run.Rounds {
		files = append(files, round.File)
	}
	for _, mark := range run.Marks {
		if mark.State == runs.MarkPending {
			files = append(files, mark.File)
		}
	}
	return viewsOn(w, w.As(queue.Agent).OnlyOpen(), files, slices.ContainsFunc(run.Marks, func(m runs.Mark) bool { return m.App }))
}
