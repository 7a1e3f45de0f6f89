package runs

import (
	"context"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// recheck is how soon a waiter notices a server that was killed, which leaves no event.
const recheck = time.Second

// Wait blocks until a batch is ready or the review is closed. It takes nothing, so a waiter that
// dies loses nothing. When ctx ends first it returns the status then, and no error. Unsent, Deferred and Failed are not set.
func (r *Runs) Wait(ctx context.Context) (Status, error) {
	changes := r.deps.Events.Subscribe()
	defer changes.Close()
	r.deps.Watcher.Start()
	tick := time.NewTicker(recheck)
	defer tick.Stop()
	// `git clean` takes a server's announcement away, and the server makes a new one. So the first "no server" is not
	// believed if one was up, or if the folder of announcements has gone.
	doubt, since := !r.deps.State.Has(state.Live) && r.exists(), time.Now()
	for {
		l, err := r.current()
		if err != nil {
			return Status{}, err
		}
		status := r.status(l)
		if status.ServerUp {
			doubt, since = true, time.Now()
		}
		isClosed := status.Gate == GateClosed && (status.Ended || !doubt || time.Since(since) > recheck*3/2)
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
