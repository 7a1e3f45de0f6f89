package runs

import (
	"context"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// recheck is how soon a waiter notices a server that was killed, which leaves no event.
const recheck = time.Second

// comeback is how long a server may take to announce itself again after `git clean` has removed its announcement. Shorter,
// an agent is told that the review is over when it is not; longer, it waits on for a server that has stopped.
const comeback = 1500 * time.Millisecond

// Wait blocks until a batch is ready or the review is closed. It takes nothing, so a waiter that
// dies loses nothing. When ctx ends first it returns the status then, and no error. Unsent, Deferred and Failed are not set.
func (r *Runs) Wait(ctx context.Context) (Status, error) {
	changes := r.deps.Events.Subscribe()
	defer changes.Close()
	r.deps.Watcher.Start()
	tick := time.NewTicker(recheck)
	defer tick.Stop()
	var wasUp bool
	var closesAt time.Time // when "no server" is believed; zero while one is up
	for {
		l, err := r.current()
		if err != nil {
			return Status{}, err
		}
		status := r.status(l)
		if status.ServerUp {
			wasUp, closesAt = true, time.Time{}
		} else if closesAt.IsZero() {
			if closesAt = time.Now(); wasUp || r.mayHaveLostAServer() {
				closesAt = closesAt.Add(comeback)
			}
		}
		isClosed := status.Gate == GateClosed && (status.Ended || !time.Now().Before(closesAt))
		if status.Gate == GateReady || isClosed || ctx.Err() != nil {
			return r.withNeighbours(status), nil
		}
		select {
		case <-changes.Ready():
			changes.Take()
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}

// mayHaveLostAServer reports whether the folder of announcements is gone, or was changed just now, as while it is being
// removed or made again.
func (r *Runs) mayHaveLostAServer() bool {
	changed, isThere := r.deps.State.Modified(state.Live)
	return r.exists() && (!isThere || time.Since(changed) < comeback)
}
