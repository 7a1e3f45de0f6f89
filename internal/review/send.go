package review

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/sidenote-lsp/sidenote/internal/review/watch"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Scope narrows a Send to some files or folders, or to some threads. Empty, it is everything.
type Scope struct{ Files, IDs []string }

// HasFile reports whether a file is one of Files, or in one of them.
func (s Scope) HasFile(file string) bool {
	return len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(top string) bool { return watch.Within(file, top) })
}

// Sent is the result of a Send. With no Marks, no batch was made.
type Sent struct {
	Batch string `json:"batch,omitempty"`
	Marks int    `json:"marks"`
}

// Send closes a round: it freezes the open, unsent comments for the agent into a batch.
func (w *Workspace) Send(scope Scope) (Sent, error) {
	scope.IDs = slices.Clone(scope.IDs)
	for i, id := range scope.IDs {
		t, err := w.findLive(id)
		if err != nil {
			return Sent{}, err
		}
		scope.IDs[i] = t.ID
	}
	l, err := w.runs()
	if err != nil {
		return Sent{}, err
	}
	if threads, err := w.unsent(l, scope); err != nil || len(threads) == 0 && !l.Ended {
		return Sent{}, err
	}
	var sent Sent
	err = w.updateRuns(func(l *ledger) error {
		l.Ended = false
		threads, err := w.unsent(l, scope)
		if err != nil || len(threads) == 0 {
			return err
		}
		files := filesOf(threads)
		if err := w.checkSaved(files...); err != nil {
			return err
		}
		run := &Run{ID: strconv.Itoa(len(l.Runs) + 1), State: RunWaiting, SentAt: w.now()}
		if run.Rounds, err = w.closeRounds(l, scope, files); err != nil {
			return err
		}
		for _, t := range w.inReadingOrder(threads) {
			l.LastRef++
			run.Marks = append(run.Marks, Mark{
				Ref: refOf(l.LastRef), Thread: t.ID, File: t.file(), App: t.home == appHome, State: MarkPending,
			})
		}
		l.Runs, sent = append(l.Runs, run), Sent{run.ID, len(run.Marks)}
		return nil
	})
	return sent, err
}

// unsent returns the threads that a Send would take.
func (w *Workspace) unsent(l *ledger, scope Scope) ([]stored, error) {
	last := map[string]Mark{}
	for _, run := range l.Runs {
		for _, mark := range run.Marks {
			last[mark.Thread] = mark
		}
	}
	all, err := w.allStored()
	return slices.DeleteFunc(all, func(t stored) bool {
		mark, chosen := last[t.ID], slices.Contains(scope.IDs, t.ID)
		unanswered := mark.State == MarkDeferred && !t.Touched.After(mark.Answered) && !chosen
		return t.Resolved || t.For != queue.Agent || mark.State == MarkPending || unanswered ||
			!scope.HasFile(t.file()) || len(scope.IDs) > 0 && !chosen
	}), err
}

func (w *Workspace) inReadingOrder(threads []stored) []stored {
	position := map[string]int{}
	for _, file := range filesOf(threads) {
		if v, err := w.view(file, onDisk); err == nil {
			for i := range v.Threads {
				position[v.Threads[i].ID] = i
			}
		}
	}
	slices.SortStableFunc(threads, func(a, b stored) int {
		return cmp.Or(cmp.Compare(a.file(), b.file()), position[a.ID]-position[b.ID], a.Created.Compare(b.Created))
	})
	return threads
}

// closeRounds ends the round of each file that has marks, or is in scope and has human edits.
func (w *Workspace) closeRounds(l *ledger, scope Scope, marked []string) ([]Round, error) {
	for _, file := range marked {
		l.history(file)
	}
	rounds := []Round{}
	for _, file := range slices.Sorted(maps.Keys(l.Files)) {
		hasMarks := slices.Contains(marked, file)
		if !hasMarks && (len(scope.IDs) > 0 || !scope.HasFile(file)) {
			continue
		}
		if err := w.catchUp(l, file); err != nil {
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
func (w *Workspace) Cancel() error {
	none := errors.New("no batch is waiting or in progress")
	if !w.state.Exists() {
		return none
	}
	return w.updateRuns(func(l *ledger) error {
		run := l.leased()
		if waiting := l.waiting(w.now()); run == nil && len(waiting) > 0 {
			run = waiting[0]
		}
		if run == nil {
			return none
		}
		return w.closeRun(l, run, RunCancelled, "")
	})
}

// End ends the review, until the next preview or Send. That stops `open`, and releases waiters.
func (w *Workspace) End() error { return w.setEnded(true) }

// Resume undoes End, for a preview that is shown again.
func (w *Workspace) Resume() error { return w.setEnded(false) }

func (w *Workspace) setEnded(ended bool) error {
	if l, err := w.loadLedger(); err != nil || l.Ended == ended || !w.state.Exists() {
		return err
	}
	return w.updateRuns(func(l *ledger) error {
		l.Ended = ended
		return nil
	})
}

// Serve announces that a preview listens at url, which must hold no token, until stop is called.
// Where nothing can be written it still succeeds, so that a read-only workspace can be read.
func (w *Workspace) Serve(url string) (stop func(), err error) {
	if _, err := w.loadLedger(); err != nil {
		return nil, err
	}
	w.mu.Lock()
	w.servers = append(w.servers, url)
	w.mu.Unlock()
	_ = w.Resume()
	_ = w.announce()
	w.after("collect", settle, w.collect)
	return func() {
		w.mu.Lock()
		if i := slices.Index(w.servers, url); i >= 0 {
			w.servers = slices.Delete(w.servers, i, i+1)
		}
		w.mu.Unlock()
		_ = w.announce()
	}, nil
}
