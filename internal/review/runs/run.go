package runs

import (
	"maps"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// The states of a run.
const (
	Waiting   = "waiting"
	Leased    = "leased"
	Done      = "done"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// The states of a mark.
const (
	MarkPending    = "pending"
	MarkApplied    = "applied"
	MarkDeferred   = "deferred"
	MarkRetracted  = "retracted"
	MarkUnreported = "unreported"
	// MarkAside is pending again once its thread is back, as when its branch is checked out.
	MarkAside = "set aside"
)

// A Run is one batch, from Send until the agent closes it.
type Run struct {
	ID         string    `json:"id"`
	State      string    `json:"state"`
	Reason     string    `json:"reason,omitempty"` // why it failed
	SentAt     time.Time `json:"sentAt"`
	ClosedAt   time.Time `json:"closedAt,omitzero"`
	Lease      string    `json:"lease,omitempty"`
	LeaseUntil time.Time `json:"leaseUntil,omitzero"`
	Marks      []Mark    `json:"marks"`
	Rounds     []Round   `json:"rounds"`
	// Before and After name the snapshots that hold the whole working tree, at the pull and at the end.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Message is the reviewer's about the whole round, and Answer the agent's.
	Message string `json:"message,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Approved has the revision of each file that the reviewer said yes to. It is nil if they asked for changes.
	Approved map[string]string `json:"approved,omitzero"`
	// Ask is the id of the ask that the run was made for or that took it, and Files are that ask's.
	Ask   string   `json:"ask,omitempty"`
	Files []string `json:"files,omitempty"`
	// Signed says that the agent gives its lease with its calls. Contested says that the run was pulled when one that does not
	// had let its lease run out. That agent may still be at work, and its calls would pass for its successor's.
	Signed    bool `json:"signed,omitempty"`
	Contested bool `json:"contested,omitempty"`
}

// A Mark is a thread in a batch.
type Mark struct {
	Ref    string `json:"ref"`
	Thread string `json:"thread"`
	File   string `json:"file"`
	App    bool   `json:"app,omitempty"`
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"` // why it was deferred or retracted
	// Newest is the time of the thread's newest record at Send.
	Newest time.Time `json:"newest,omitzero"`
	// Body is the time of the comment that the agent pulled. Answered is the time of its deferral.
	Body     time.Time `json:"body,omitzero"`
	Answered time.Time `json:"answered,omitzero"`
	// Given has the time of each person's reply that a pull or a show gave the agent. It is a list since a
	// merge can bring in a reply that is older than those.
	Given []time.Time `json:"given,omitempty"`
	// Reopened is true when the run's end opened the thread again, for a reply that was not given.
	Reopened bool `json:"reopened,omitempty"`
}

// A Round is one file's part in a run.
type Round struct {
	File   string `json:"file"`
	Number int    `json:"number"`
	// Before and After are the revisions at the pull and at the end. Each has a snapshot.
	Before     string `json:"before,omitempty"`
	After      string `json:"after,omitempty"`
	HumanEdits []Span `json:"humanEdits,omitempty"`
}

// A Span is the step from one revision of a file to another, made by someone other than the agent.
type Span struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Witnessed says that Sidenote saw the reviewer save or accept all of it. Else it may be a formatter's or a script's.
	Witnessed bool `json:"witnessed,omitempty"`
	// Brought holds what git did to the file meanwhile. Those changes are nobody's edit.
	Brought []Span `json:"brought,omitempty"`
}

// Key returns the address of the mark's thread.
func (m *Mark) Key() store.Key { return store.Key{File: m.File, ID: m.Thread} }

func (run *Run) isOpen() bool { return run.State == Waiting || run.State == Leased }

// isHeld reports whether an ask has taken the run. Such a run holds up no other.
func (run *Run) isHeld() bool { return run.State == Leased && run.Ask != "" }

// hasWork reports whether an open run has something for an agent: a mark, or words that none has answered.
func (run *Run) hasWork() bool {
	return run.Count(MarkPending) > 0 || (run.IsApproved() || run.Message != "") && (run.Lease == "" || len(run.Marks) == 0)
}

// files returns those that the run is about. "" stands for a running app.
func (run *Run) files() []string {
	files := slices.AppendSeq(slices.Clone(run.Files), maps.Keys(run.Approved))
	for _, m := range run.Marks {
		files = append(files, m.File)
	}
	return files
}

// Count returns how many of the run's marks are in a state.
func (run Run) Count(state string) int { return len(run.in(state)) }

func (run Run) in(state string) []Mark {
	return slices.DeleteFunc(slices.Clone(run.Marks), func(m Mark) bool { return m.State != state })
}
