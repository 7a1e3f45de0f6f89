package runs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Scope narrows a Send to some files or folders, or to some threads. Empty, it is everything.
type Scope struct {
	Files   []string
	Threads []store.Key
	// Except is kept back for a later Send.
	Except []store.Key
}

// HasFile reports whether a file is one of Files, or in one of them.
func (s Scope) HasFile(file string) bool {
	return len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(top string) bool { return tree.Within(file, top) })
}

// Sent is the result of a Send. With no Marks, no batch was made.
type Sent struct {
	Batch string `json:"batch,omitempty"`
	Marks int    `json:"marks"`
}

// Send closes a round: it freezes the open, unsent comments for the agent into a batch.
func (r *Runs) Send(ctx context.Context, scope Scope) (Sent, error) {
	l, err := r.current()
	if err != nil {
		return Sent{}, err
	}
	if threads, err := r.unsent(l, scope); err != nil || len(threads) == 0 && !l.Ended {
		return Sent{}, err
	}
	var sent Sent
	err = r.update(ctx, func(tx *state.Tx, l *ledger) error {
		l.Ended = false
		threads, err := r.unsent(l, scope)
		if err != nil || len(threads) == 0 {
			return err
		}
		files := store.FilesOf(threads)
		if err := r.deps.CheckSaved(files...); err != nil {
			return err
		}
		l.LastBatch++
		run := &Run{ID: strconv.Itoa(l.LastBatch), State: Waiting, SentAt: r.deps.Now()}
		if run.Rounds, err = r.closeRounds(tx, l, scope, files); err != nil {
			return err
		}
		for _, t := range r.inReadingOrder(threads) {
			l.LastRef++
			run.Marks = append(run.Marks, Mark{
				Ref: refOf(l.LastRef), Thread: t.ID, File: t.File(), App: t.OnApp(), State: MarkPending, Newest: t.Newest,
			})
		}
		l.Runs, sent = append(l.Runs, run), Sent{run.ID, len(run.Marks)}
		return nil
	})
	return sent, err
}

// unsent returns the threads that a Send would take.
func (r *Runs) unsent(l *ledger, scope Scope) ([]store.Thread, error) {
	marks := l.marksByID()
	all, err := r.deps.Threads.All()
	return slices.DeleteFunc(all, func(t store.Thread) bool {
		chosen := slices.Contains(scope.Threads, t.Key())
		if t.Resolved || t.For != queue.Agent || !scope.HasFile(t.File()) || len(scope.Threads) > 0 && !chosen ||
			slices.Contains(scope.Except, t.Key()) {
			return true
		}
		last := r.lastMark(marks[t.ID], t)
		return last != nil && (last.State == MarkPending || last.awaitsAnswer(t) && !chosen)
	}), err
}

// marksByID returns the marks of each id, oldest first. Where a folder was copied, they can be of several threads.
func (l *ledger) marksByID() map[string][]*Mark {
	marks := map[string][]*Mark{}
	for _, run := range l.Runs {
		for i, m := range run.Marks {
			marks[m.Thread] = append(marks[m.Thread], &run.Marks[i])
		}
	}
	return marks
}

// lastMark returns the newest of some marks that is a thread's own, or nil.
func (r *Runs) lastMark(marks []*Mark, t store.Thread) *Mark {
	for _, m := range slices.Backward(marks) {
		if m.File == t.File() {
			return m
		}
		if moved, ok := r.deps.Threads.Follow(m.Key()); ok && moved.Key() == t.Key() {
			return m
		}
	}
	return nil
}

// awaitsAnswer reports whether the agent deferred the mark, and no person has written in its thread since.
func (m *Mark) awaitsAnswer(t store.Thread) bool {
	return m.State == MarkDeferred && !t.Touched.After(m.Answered)
}

func (r *Runs) inReadingOrder(threads []store.Thread) []store.Thread {
	position := map[store.Key]int{}
	for _, file := range store.FilesOf(threads) {
		for i, id := range r.deps.Order(file) {
			position[store.Key{File: file, ID: id}] = i
		}
	}
	slices.SortStableFunc(threads, func(a, b store.Thread) int {
		return cmp.Or(cmp.Compare(a.File(), b.File()), position[a.Key()]-position[b.Key()], a.Created.Compare(b.Created))
	})
	return threads
}

// closeRounds ends the round of each file that has marks, or is in scope and has human edits.
func (r *Runs) closeRounds(tx *state.Tx, l *ledger, scope Scope, marked []string) ([]Round, error) {
	for _, file := range marked {
		l.history(file)
	}
	rounds := []Round{}
	for _, file := range slices.Sorted(maps.Keys(l.Files)) {
		hasMarks := slices.Contains(marked, file)
		if !hasMarks && (len(scope.Threads) > 0 || !scope.HasFile(file)) {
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

// Cancel calls off the run in progress, or else the next that waits. Its comments stay open, and
// go with the next Send.
func (r *Runs) Cancel(ctx context.Context) error {
	none := errors.New("no batch is waiting or in progress")
	if !r.exists() {
		return none
	}
	return r.update(ctx, func(tx *state.Tx, l *ledger) error {
		run := l.leased()
		if waiting := l.waiting(r.deps.Now()); run == nil && len(waiting) > 0 {
			run = waiting[0]
		}
		if run == nil {
			return none
		}
		return r.closeRun(tx, l, run, Cancelled, "")
	})
}

// End ends the review, until the next preview or Send. That stops `open`, and releases waiters.
func (r *Runs) End(ctx context.Context) error { return r.setEnded(ctx, true) }

// Resume undoes End, for a preview that is shown again.
func (r *Runs) Resume(ctx context.Context) error { return r.setEnded(ctx, false) }

func (r *Runs) setEnded(ctx context.Context, ended bool) error {
	if l, err := r.load(); err != nil || l.Ended == ended || !r.exists() {
		return err
	}
	return r.update(ctx, func(_ *state.Tx, l *ledger) error {
		l.Ended = ended
		return nil
	})
}
