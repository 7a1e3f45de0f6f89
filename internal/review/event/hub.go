package event

import (
	"maps"
	"slices"
	"sync"
)

// Focus is where the person is in their editor.
type Focus struct {
	File   string
	Offset int    // -1 when only the document is known
	Thread string // set to show that thread
}

// A Change is all that happened since a subscriber last asked. It may name more than changed.
type Change struct {
	Files []string // whose text or threads changed
	App   bool     // the comments on running apps
	Runs  bool     // the state of the runs, or what the next Send takes
	Focus *Focus
}

// A Hub passes changes to subscribers. The zero Hub is ready, and it is safe for concurrent use.
type Hub struct {
	mu   sync.Mutex
	subs map[*Subscription]bool
}

// A Subscription gathers changes for one reader. A slow reader delays nobody and misses nothing.
type Subscription struct {
	hub   *Hub
	ready chan struct{}

	// Guarded by hub.mu.
	files   map[string]bool
	pending Change
}

// Subscribe reports the changes from now on.
func (h *Hub) Subscribe() *Subscription {
	s := &Subscription{hub: h, ready: make(chan struct{}, 1), files: map[string]bool{}}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subs == nil {
		h.subs = map[*Subscription]bool{}
	}
	h.subs[s] = true
	return s
}

// Publish tells every subscriber of a change. It never waits for one.
func (h *Hub) Publish(change Change) {
	if len(change.Files) == 0 && !change.App && !change.Runs && change.Focus == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for s := range h.subs {
		for _, file := range change.Files {
			s.files[file] = true
		}
		s.pending.App = s.pending.App || change.App
		s.pending.Runs = s.pending.Runs || change.Runs
		if change.Focus != nil {
			s.pending.Focus = change.Focus
		}
		select {
		case s.ready <- struct{}{}:
		default:
		}
	}
}

// SetFocus tells subscribers where the editor is.
func (h *Hub) SetFocus(f Focus) { h.Publish(Change{Focus: &f}) }

// Ready receives a value when there is something to Take.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

// Take returns what has gathered.
func (s *Subscription) Take() Change {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	change := s.pending
	change.Files = slices.Sorted(maps.Keys(s.files))
	s.pending = Change{}
	clear(s.files)
	return change
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	delete(s.hub.subs, s)
}
