package review

import (
	"context"
	"slices"
	"time"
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
	Unsent   []string // the threads that the next Send takes
	Waiting  []Run
	Active   *Run
	Last     *Run // the run that was closed last
}

// Status returns the state of the runs as it is now.
func (w *Workspace) Status() (Status, error) {
	l, err := w.runs()
	if err != nil {
		return Status{}, err
	}
	status := w.status(l)
	unsent, err := w.unsent(l, Scope{})
	for _, t := range unsent {
		status.Unsent = append(status.Unsent, t.ID)
	}
	return status, err
}

func (w *Workspace) status(l *ledger) Status {
	now := w.now()
	s := Status{Ended: l.Ended, Servers: w.state.Everyone().Servers, Active: l.active(now)}
	s.ServerUp = len(s.Servers) > 0
	for _, run := range l.waiting(now) {
		s.Waiting = append(s.Waiting, *run)
		s.Waiting[len(s.Waiting)-1].State = RunWaiting
	}
	for _, run := range l.Runs {
		if !run.isOpen() && (s.Last == nil || !run.ClosedAt.Before(s.Last.ClosedAt)) {
			s.Last = run
		}
	}
	switch {
	case s.Active != nil:
		s.Gate = GateLeased
		if w.watching() { // A lease runs out without any event.
			w.after("lease", s.Active.LeaseUntil.Sub(now), func() { w.publish(Change{Runs: true}) })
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

// recheck is how soon a waiter notices a server that was killed, which leaves no event.
const recheck = time.Second

// Wait blocks until a batch is ready or the review is closed. It takes nothing, so a waiter that
// dies loses nothing. When ctx ends first it returns the status then, and no error. Unsent is not set.
func (w *Workspace) Wait(ctx context.Context) (Status, error) {
	changes := w.Subscribe()
	defer changes.Close()
	w.Watch()
	tick := time.NewTicker(recheck)
	defer tick.Stop()
	for {
		l, err := w.runs()
		if err != nil {
			return Status{}, err
		}
		status := w.status(l)
		if status.Gate == GateReady || status.Gate == GateClosed || ctx.Err() != nil {
			return status, nil
		}
		select {
		case <-changes.Ready():
			changes.Take()
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}

// Rounds returns the closed runs that an agent worked on in a file, oldest first.
func (w *Workspace) Rounds(file string) ([]Run, error) {
	runs, err := w.Runs()
	return slices.DeleteFunc(runs, func(run Run) bool {
		return !slices.ContainsFunc(run.Rounds, func(r Round) bool { return r.File == file && r.After != "" })
	}), err
}

// Runs returns every run, oldest first.
func (w *Workspace) Runs() ([]Run, error) {
	l, err := w.runs()
	if err != nil {
		return nil, err
	}
	runs := make([]Run, len(l.Runs))
	for i, run := range l.Runs {
		runs[i] = *run
	}
	return runs, nil
}
