package handoff

import (
	"cmp"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Pull leases the next batch and returns it, with positions as they are now. With nothing to take
// it returns a [review.NoBatchError].
func Pull(w *review.Workspace, resume bool) (*Batch, error) {
	var batch *Batch
	err := w.Pull(resume, func(run review.Run) (err error) {
		batch, err = build(w, run)
		return err
	})
	if err == nil {
		batch.illustrate(w) // Drawing takes too long to do under the lock.
	}
	return batch, err
}

// Shown is one mark as it is now.
type Shown struct {
	Mark
	Target Target `json:"target"`
}

// Show returns a mark of the run in progress, or any thread by its id.
func Show(w *review.Workspace, lease, refOrID string) (*Shown, error) {
	mark, err := w.Show(lease, refOrID)
	if err != nil {
		return nil, err
	}
	v, t, err := w.Thread(mark.Thread)
	if err != nil {
		return nil, err
	}
	var one targets
	one.add(v, t, mark.Ref)
	return &Shown{markOf(v, t, mark.Ref), *one.list[0]}, nil
}

func build(w *review.Workspace, run review.Run) (*Batch, error) {
	b := &Batch{
		ID: run.ID, Lease: run.Lease, SentAt: review.Timestamp(run.SentAt), Instructions: rules(),
		Marks: []Mark{}, Targets: []Target{}, Detached: []Target{}, Images: []Image{}, OverflowVisual: []Overflow{},
	}
	refs := map[string]string{}
	for _, mark := range run.Marks {
		if mark.State == review.MarkPending {
			refs[mark.Thread] = mark.Ref
		} else {
			b.Settled = append(b.Settled, Settled{mark.Ref, mark.State, mark.Reason})
		}
	}
	views, err := viewsOf(w, run)
	if err != nil {
		return nil, err
	}
	var grouped targets
	for _, v := range views {
		b.Warnings = append(b.Warnings, v.Warnings...)
		for _, t := range v.Threads {
			ref, actionable := refs[t.ID]
			delete(refs, t.ID)
			if t.Resolved {
				b.Summary.ResolvedCount++
				continue
			}
			switch b.Summary.OpenCount++; {
			case actionable:
				b.Marks = append(b.Marks, markOf(v, t, ref))
				grouped.add(v, t, ref)
			case t.For == queue.Human:
				b.Summary.FYICount++
				grouped.add(v, t, "")
			}
			if t.Visual != nil && (actionable || t.For == queue.Human) {
				b.visuals = append(b.visuals, visualOf(v, t, ref))
			}
		}
		for _, round := range run.Rounds {
			if round.File == v.File {
				b.Warnings = append(b.Warnings, grouped.addEdits(w, v, round.HumanEdits)...)
			}
		}
	}
	slices.SortFunc(b.Marks, func(x, y Mark) int { return cmp.Or(len(x.Ref)-len(y.Ref), cmp.Compare(x.Ref, y.Ref)) })
	b.Warnings = slices.Compact(slices.Sorted(slices.Values(b.Warnings)))
	b.Summary.ActionableCount = len(b.Marks)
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

// viewsOf returns the files of a run, then its app's comments that are in no file.
func viewsOf(w *review.Workspace, run review.Run) ([]*review.View, error) {
	var files []string
	for _, round := range run.Rounds {
		files = append(files, round.File)
	}
	for _, mark := range run.Marks {
		if mark.State == review.MarkPending {
			files = append(files, mark.File)
		}
	}
	return Views(w, files, slices.ContainsFunc(run.Marks, func(m review.Mark) bool { return m.App }))
}

// Views returns a view of each file, in order. With app, it adds one for each comment on a running
// app that has no source address.
func Views(w *review.Workspace, files []string, app bool) ([]*review.View, error) {
	files = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(files))), func(file string) bool { return file == "" })
	views, errs := make([]*review.View, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(i int) { views[i], errs[i] = w.View(files[i]) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	if !app {
		return views, nil
	}
	threads, err := w.AppThreads()
	for _, t := range threads {
		if t.File != "" {
			continue
		}
		if v, _, err := w.Thread(t.ID); err == nil {
			views = append(views, v)
		}
	}
	return views, err
}
