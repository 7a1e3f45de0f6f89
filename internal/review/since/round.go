package since

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// Deps is what [Rounds] needs.
type Deps struct {
	Runs     func() ([]runs.Run, error)
	Changes  change.Changes
	Snapshot func(revision string) (string, bool)
	Follow   func(store.Key) (store.Thread, bool)
	View     func(file string) (*view.View, error)
}

// Rounds reads a workspace's past rounds. It is safe for concurrent use.
type Rounds struct{ deps Deps }

// New returns a workspace's rounds.
func New(deps Deps) Rounds { return Rounds{deps} }

// planOf returns the plan that a run is about, or "".
func planOf(run runs.Run) string {
	if len(run.Files) > 0 && tree.IsPlan(run.Files[0]) {
		return run.Files[0]
	}
	return ""
}

// taken returns the runs that an agent has taken, of one plan or with "" of the workspace, oldest first.
func (r Rounds) taken(plan string) ([]runs.Run, error) {
	all, err := r.deps.Runs()
	return slices.DeleteFunc(all, func(run runs.Run) bool { return run.Lease == "" || planOf(run) != plan }), err
}

// Latest returns the id of the batch that the reviewer's last review led to, once an agent has finished with it, or "".
// file is the page that asks, since a plan has rounds of its own. Batches that were sent before the one ahead of them
// was done count as one round, under the id of the first.
func (r Rounds) Latest(file string) string {
	if !tree.IsPlan(file) {
		file = ""
	}
	taken, _ := r.taken(file) // Status says what is wrong with the runs.
	last := len(taken) - 1
	for last >= 0 && taken[last].ClosedAt.IsZero() {
		last--
	}
	if last < 0 {
		return ""
	}
	for last > 0 && isJoined(taken[last-1], taken[last]) {
		last--
	}
	return taken[last].ID
}

func isJoined(earlier, later runs.Run) bool { return later.SentAt.Before(earlier.ClosedAt) }

// A Round is one batch and those that have followed it. It is safe for concurrent use.
type Round struct {
	// Spec names its change: the working tree, against what it was when the batch was taken.
	Spec change.Spec

	deps  Deps
	first runs.Run
}

// runs returns the round's batches as they stand now.
func (r *Round) runs() []runs.Run {
	taken, _ := Rounds{r.deps}.taken(planOf(r.first)) // Status says what is wrong with the runs.
	if at := slices.IndexFunc(taken, func(run runs.Run) bool { return run.ID == r.first.ID }); at >= 0 {
		return taken[at:]
	}
	return []runs.Run{r.first}
}

// Message returns what the reviewer said of the round as a whole, or "".
func (r *Round) Message() string { return r.first.Message }

// Open returns the round that began with a batch.
func (r Rounds) Open(id string) (*Round, error) {
	all, err := r.deps.Runs()
	at := slices.IndexFunc(all, func(run runs.Run) bool { return run.ID == id && run.Lease != "" })
	if err != nil || at < 0 {
		return nil, errors.Join(err, fmt.Errorf("batch %s is no longer kept, or no agent has taken it", id))
	}
	first := all[at]
	round := &Round{deps: r.deps, first: first}
	round.Spec.Since = r.deps.earlier(first.Before, first.Rounds, func(round runs.Round) string { return round.Before })
	return round, nil
}

// earlier returns the working tree at one end of a run. Without its checkpoint, that is only the files that had a round.
func (d Deps) earlier(checkpoint string, rounds []runs.Round, revision func(runs.Round) string) *change.Earlier {
	e := &change.Earlier{Name: "your last review", Texts: map[string]string{}}
	if e.Checkpoint, _ = d.Snapshot(checkpoint); e.Checkpoint == "" {
		for _, round := range rounds {
			if text, kept := d.Snapshot(revision(round)); kept {
				e.Texts[round.File] = text
			}
		}
	}
	return e
}

// atEnd returns a file's text when the agent had finished, if it has been edited since.
func (r *Round) atEnd(file string) (text string, edited bool) {
	all := r.runs()
	last := all[len(all)-1]
	if last.ClosedAt.IsZero() {
		return "", false
	}
	end := r.deps.earlier(last.After, last.Rounds, func(round runs.Round) string { return round.After })
	if later, err := r.deps.Changes.Read(change.Spec{Since: end, Paths: []string{file}}, nil); err == nil {
		if f, ok := later.File(file); ok && f.Opaque == "" {
			return f.Before, true
		}
	}
	return "", false
}
