package runs

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Gate says what an agent should do now.
type Gate string

// The gates, of which the first that fits holds.
const (
	GateReady  Gate = "ready"  // a batch waits and none is leased: pull it
	GateLeased Gate = "leased" // an agent is at work
	GateClosed Gate = "closed" // no server is up, or the review was ended: stop
	GateIdle   Gate = "idle"   // the person is still reviewing: wait
)

// Status is the state of a workspace's runs.
type Status struct {
	Gate     Gate
	Ended    bool
	ServerUp bool
	Servers  []string
	// Neighbours are the servers of other workspaces nearby. They are looked for only when this one has none.
	Neighbours []Neighbour
	Unsent     []store.Key // the threads that the next Send takes
	Deferred   []store.Key // the threads that the agent deferred, and that still wait for a person's answer
	Waiting    []Run
	Active     *Run
	Last       *Run // the run that was closed last
	Failed     *Run // the last run that failed, while a comment that it left undone has not been sent again
	Asks       Asks
	Asked      []Run    // the open runs that are for an ask, and so hold up no other
	Pages      []string // the documents that the owner's tabs show

	open []store.Key // Unsent, with the threads of the plans that nobody asks about
}

// A Neighbour is another workspace in which a server is up.
type Neighbour struct{ Root, Server string }

// withNeighbours completes a status that is about to be given to an agent.
func (r *Runs) withNeighbours(s Status) Status {
	if s.Gate == GateClosed && !s.Ended {
		s.Neighbours = r.deps.Neighbours()
	}
	return s
}

// Status returns the state of the runs as it is now.
func (r *Runs) Status() (Status, error) {
	l, err := r.current()
	if err != nil {
		return Status{}, err
	}
	status := r.withNeighbours(r.status(l))
	marks, undone := l.marksByID(), map[*Mark]bool{}
	all, err := r.deps.Threads.All()
	for _, t := range all {
		if t.Resolved || t.For != queue.Agent {
			continue
		}
		switch last := r.lastMark(marks[t.ID], t); {
		case last == nil:
			status.open = append(status.open, t.Key())
		case last.awaitsAnswer(t):
			status.Deferred = append(status.Deferred, t.Key())
		case last.State != MarkPending:
			status.open, undone[last] = append(status.open, t.Key()), last.State == MarkUnreported
		}
	}
	status.Unsent = status.UnsentFrom("")
	for _, run := range l.Runs {
		for i := range run.Marks {
			if run.State == Failed && undone[&run.Marks[i]] {
				status.Failed = run
			}
		}
	}
	return status, err
}

func (r *Runs) status(l *ledger) Status {
	now := r.deps.Now()
	everyone := r.deps.State.Everyone()
	s := Status{Ended: l.Ended, Servers: everyone.Servers, Pages: everyone.Pages, Active: l.active(now), Asks: l.Asks}
	s.ServerUp = len(s.Servers) > 0
	for _, run := range l.waiting(now) {
		s.Waiting = append(s.Waiting, *run)
		s.Waiting[len(s.Waiting)-1].State = Waiting
	}
	for _, run := range l.Runs {
		if run.isOpen() && l.isReserved(run) && (run.isHeld() && now.Before(run.LeaseUntil) || run.State == Waiting && run.hasWork()) {
			s.Asked = append(s.Asked, *run)
		}
		if !run.isOpen() && (s.Last == nil || !run.ClosedAt.Before(s.Last.ClosedAt)) {
			s.Last = run
		}
	}
	switch {
	case s.Active != nil:
		s.Gate = GateLeased
		if r.deps.Watcher.Started() { // A lease runs out without any event.
			r.deps.Timers.After("lease", s.Active.LeaseUntil.Sub(now), func() { r.deps.Events.Publish(event.Change{Runs: true}) })
		}
	case len(s.Waiting) > 0:
		s.Gate = GateReady
	case s.Ended || !s.ServerUp:
		s.Gate = GateClosed
	default:
		s.Gate = GateIdle
	}
	return s
}

// Rounds returns the closed runs that an agent worked on in a file, oldest first.
func (r *Runs) Rounds(file string) ([]Run, error) {
	runs, err := r.List()
	return slices.DeleteFunc(runs, func(run Run) bool {
		return !slices.ContainsFunc(run.Rounds, func(r Round) bool { return r.File == file && r.After != "" })
	}), err
}

// List returns the runs that are kept, oldest first.
func (r *Runs) List() ([]Run, error) {
	l, err := r.current()
	if err != nil {
		return nil, err
	}
	runs := make([]Run, len(l.Runs))
	for i, run := range l.Runs {
		runs[i] = *run
	}
	return runs, nil
}

// Unsaved returns the files that have unsaved edits in any editor.
func (r *Runs) Unsaved() []string { return r.deps.State.Everyone().Unsaved }
