package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Sent is the result of a Send. With no Batch, none was made. Where asks divided it, Batch is the first.
type Sent struct {
	Batch string `json:"batch,omitempty"`
	Marks int    `json:"marks"`
}

// Send closes a round: it freezes the open, unsent comments for the agent into a batch. A decision with a message or an
// approval makes a batch even with no comments.
func (r *Runs) Send(ctx context.Context, scope Scope, d Decision) (Sent, error) {
	d.Message = strings.TrimSpace(d.Message)
	l, err := r.current()
	if err = cmp.Or(d.check(), err); err != nil {
		return Sent{}, err
	}
	fresh, err := r.unsent(l, scope)
	if err != nil || len(fresh) == 0 && !l.Ended && !d.speaks() {
		return Sent{}, err
	}
	var sent Sent
	err = r.update(ctx, func(tx *state.Tx, l *ledger) error {
		l.Ended = false
		// The reviewer's latest word takes the place of an approval that no ask has heard.
		err := r.withdraw(tx, l, func(run *Run) bool {
			return slices.ContainsFunc(l.Asks.parcels(scope, d, fresh), func(p parcel) bool { return p.ask.overlaps(run.Files) }) ||
				slices.Contains(run.Files, scope.From)
		})
		if err != nil {
			return err
		}
		threads, err := r.unsent(l, scope)
		if err != nil {
			return err
		}
		for _, p := range l.Asks.parcels(scope, d, threads) {
			run, err := r.freeze(tx, l, p, scope, d)
			if err != nil {
				return err
			}
			l.Runs, sent = append(l.Runs, run), Sent{cmp.Or(sent.Batch, run.ID), sent.Marks + len(run.Marks)}
		}
		return nil
	})
	if err != nil {
		return Sent{}, err
	}
	return sent, nil
}

// freeze makes the run of one parcel.
func (r *Runs) freeze(tx *state.Tx, l *ledger, p parcel, scope Scope, d Decision) (run *Run, err error) {
	files := store.FilesOf(p.threads)
	if err := r.deps.CheckSaved(files...); err != nil {
		return nil, err
	}
	l.LastBatch++
	run = &Run{ID: strconv.Itoa(l.LastBatch), State: Waiting, SentAt: r.deps.Now(), Message: d.Message, Ask: p.ask.ID, Files: p.ask.Files, Marks: []Mark{}}
	if d.Approve {
		if run.Approved, err = r.approval(l, p, scope, d); err != nil {
			return nil, err
		}
	}
	belongs := func(file string) bool {
		ask, _ := l.Asks.Of(file)
		return ask.ID == p.ask.ID && len(scope.Threads) == 0 && l.Asks.takes(scope, file)
	}
	if p.ask.ID != "" { // Its first file always has a round, so that what a message alone brings about can be shown.
		files = append(files, p.ask.Files[0])
	} else if tree.IsPlan(scope.From) {
		run.Files = []string{scope.From}
	}
	if run.Rounds, err = r.closeRounds(tx, l, belongs, files); err != nil {
		return nil, err
	}
	for _, t := range r.inReadingOrder(p.threads) {
		l.LastRef++
		run.Marks = append(run.Marks, Mark{
			Ref: refOf(l.LastRef), Thread: t.ID, File: t.File(), App: t.OnApp(), State: MarkPending, Newest: t.Newest,
		})
	}
	return run, nil
}

// unsent returns the threads that a Send would take.
func (r *Runs) unsent(l *ledger, scope Scope) ([]store.Thread, error) {
	marks := l.marksByID()
	all, err := r.deps.Threads.All()
	return slices.DeleteFunc(all, func(t store.Thread) bool {
		chosen := slices.Contains(scope.Threads, t.Key())
		if t.Resolved || t.For != queue.Agent || !l.Asks.takes(scope, t.File()) || len(scope.Threads) > 0 && !chosen ||
			slices.Contains(scope.Except, t.Key()) {
			return true
		}
		last := r.lastMark(marks[t.ID], t)
		return last != nil && (last.State == MarkPending || last.awaitsAnswer(t) && !chosen)
	}), err
}

func (r *Runs) inReadingOrder(threads []store.Thread) []store.Thread {
	position, look := map[store.Key]int{}, r.deps.Threads.Look()
	for _, file := range store.FilesOf(threads) {
		for i, id := range r.deps.Order(file, look) {
			position[store.Key{File: file, ID: id}] = i
		}
	}
	slices.SortStableFunc(threads, func(a, b store.Thread) int {
		return cmp.Or(cmp.Compare(a.File(), b.File()), position[a.Key()]-position[b.Key()], a.Created.Compare(b.Created))
	})
	return threads
}

// closeRounds ends the round of each file that has marks, or belongs to the batch and has human edits.
func (r *Runs) closeRounds(tx *state.Tx, l *ledger, belongs func(file string) bool, marked []string) ([]Round, error) {
	isMarked := map[string]bool{}
	for _, file := range marked {
		isMarked[file] = true
		l.history(file)
	}
	rounds := []Round{}
	for _, file := range slices.Sorted(maps.Keys(l.Files)) {
		hasMarks := isMarked[file]
		if !hasMarks && !belongs(file) {
			continue
		}
		if err := r.catchUp(tx, l, file); err != nil {
			return nil, err
		}
		if h := l.Files[file]; hasMarks || len(h.HumanEdits) > 0 {
			h.Rounds++
			rounds = append(rounds, Round{File: file, Number: h.Rounds, HumanEdits: h.HumanEdits})
			h.HumanEdits = nil
		}
	}
	return rounds, nil
}
