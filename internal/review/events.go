package review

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
	Runs  bool     // the answer of [Workspace.Status]
	Focus *Focus
}

// A Subscription gathers changes for one reader. A slow reader delays nobody and misses nothing.
type Subscription struct {
	w     *Workspace
	ready chan struct{}

	mu      sync.Mutex
	files   map[string]bool
	pending Change
}

// Subscribe reports this process's changes and, under [Workspace.Watch], everyone's.
func (w *Workspace) Subscribe() *Subscription {
	s := &Subscription{w: w, ready: make(chan struct{}, 1), files: map[string]bool{}}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.subs[s] = true
	return s
}

// Ready receives a value when there is something to Take.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

// Take returns what has gathered.
func (s *Subscription) Take() Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	change := s.pending
	change.Files = slices.Sorted(maps.Keys(s.files))
	s.pending = Change{}
	clear(s.files)
	return change
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.w.mu.Lock()
	defer s.w.mu.Unlock()
	delete(s.w.subs, s)
}

func (w *Workspace) publish(change Change) {
	if len(change.Files) == 0 && !change.App && !change.Runs && change.Focus == nil {
		return
	}
	w.mu.Lock()
	subs := slices.Collect(maps.Keys(w.subs))
	w.mu.Unlock()
	for _, s := range subs {
		s.mu.Lock()
		for _, file := range change.Files {
			s.files[file] = true
		}
		s.pending.App = s.pending.App || change.App
		s.pending.Runs = s.pending.Runs || change.Runs
		if change.Focus != nil {
			s.pending.Focus = change.Focus
		}
		s.mu.Unlock()
		select {
		case s.ready <- struct{}{}:
		default:
		}
	}
}

// SetFocus tells subscribers where the editor is.
func (w *Workspace) SetFocus(f Focus) { w.publish(Change{Focus: &f}) }
