package event

import (
	"sync"
	"time"
)

// Timers run named work later. The zero value is ready, and it is safe for concurrent use.
type Timers struct {
	running sync.WaitGroup

	mu      sync.Mutex
	pending map[string]*time.Timer
	stopped bool
}

// After runs f once no other call with the same name has come for a while. Fifty events from one `git checkout` so
// lead to one rescan.
func (t *Timers) After(name string, delay time.Duration, f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if earlier := t.pending[name]; earlier != nil {
		earlier.Stop()
	}
	t.start(name, delay, f)
}

// Within runs f after the delay, unless work with the same name is waiting already.
func (t *Timers) Within(name string, delay time.Duration, f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pending[name] == nil {
		t.start(name, delay, f)
	}
}

func (t *Timers) start(name string, delay time.Duration, f func()) {
	if t.stopped {
		return
	}
	if t.pending == nil {
		t.pending = map[string]*time.Timer{}
	}
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		t.mu.Lock()
		if t.pending[name] != timer {
			t.mu.Unlock()
			return
		}
		delete(t.pending, name)
		t.running.Add(1)
		t.mu.Unlock()
		defer t.running.Done()
		f()
	})
	t.pending[name] = timer
}

// Stop cancels the work that waits, and returns once the work that has started is done.
func (t *Timers) Stop() {
	t.mu.Lock()
	for _, timer := range t.pending {
		timer.Stop()
	}
	t.pending, t.stopped = nil, true
	t.mu.Unlock()
	t.running.Wait()
}
