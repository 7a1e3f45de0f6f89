package state

import (
	"context"
	"errors"
	"sync"
	"time"
)

// closingGrace is how long a process that is ending waits for the lock, to finish its backlog.
const closingGrace = 2 * time.Second

// A backlog is the writes that wait for another process to let go of the lock, oldest first.
type backlog struct {
	mu     sync.Mutex
	jobs   []func(*Tx) error
	cancel context.CancelFunc // set while a goroutine works on them
	worker sync.WaitGroup
}

// Soon is Locked for a caller that must not wait, such as an editor's save. It runs f at once if the lock is free, and
// else in the background, in the order of the calls. Nobody hears of a failure, so f must be work that can be missed.
func (d *Dir) Soon(f func(*Tx) error) {
	b := &d.backlog
	b.mu.Lock()
	idle := b.cancel == nil
	b.mu.Unlock()
	if idle && d.ifFree(f) {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.jobs = append(b.jobs, f); b.cancel != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	b.cancel = cancel
	b.worker.Go(func() {
		for job := b.next(); job != nil; job = b.next() {
			for errors.Is(d.Locked(ctx, job), errBusy) {
				continue // The other process is suspended, and may be woken.
			}
		}
	})
}

// next takes the oldest job. When there is none it returns nil, and the worker must stop.
func (b *backlog) next() func(*Tx) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.jobs) == 0 {
		b.cancel()
		b.cancel = nil
		return nil
	}
	job := b.jobs[0]
	b.jobs = b.jobs[1:]
	return job
}

// Close finishes what was given to Soon, or drops it if the lock stays taken.
func (d *Dir) Close() {
	b := &d.backlog
	b.mu.Lock()
	cancel := b.cancel
	b.mu.Unlock()
	if cancel != nil {
		defer time.AfterFunc(closingGrace, cancel).Stop()
	}
	b.worker.Wait()
}
