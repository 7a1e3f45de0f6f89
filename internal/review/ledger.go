package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

const (
	ledgerFile    = "runs.json"
	ledgerVersion = 1
)

// The states of a run.
const (
	RunWaiting   = "waiting"
	RunLeased    = "leased"
	RunDone      = "done"
	RunFailed    = "failed"
	RunCancelled = "cancelled"
)

// The states of a mark.
const (
	MarkPending    = "pending"
	MarkApplied    = "applied"
	MarkDeferred   = "deferred"
	MarkRetracted  = "retracted"
	MarkUnreported = "unreported"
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
}

// A Mark is a thread in a batch.
type Mark struct {
	Ref    string `json:"ref"`
	Thread string `json:"thread"`
	File   string `json:"file"`
	App    bool   `json:"app,omitempty"`
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"` // why it was deferred or retracted
	// Body is the time of the comment that the agent pulled. Answered is the time of its deferral.
	Body     time.Time `json:"body,omitzero"`
	Answered time.Time `json:"answered,omitzero"`
}

// A Round is one file's part in a run.
type Round struct {
	File   string `json:"file"`
	Number int    `json:"number"`
	// Before and After are the revisions at the pull and at the end: see [Workspace.Revision].
	Before     string `json:"before,omitempty"`
	After      string `json:"after,omitempty"`
	HumanEdits []Span `json:"humanEdits,omitempty"`
}

// A Span is the step from one revision of a file to another.
type Span struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (r *Run) isOpen() bool { return r.State == RunWaiting || r.State == RunLeased }

// Count returns how many of the run's marks are in a state.
func (r Run) Count(state string) int { return len(r.in(state)) }

func (r Run) in(state string) []Mark {
	return slices.DeleteFunc(slices.Clone(r.Marks), func(m Mark) bool { return m.State != state })
}

// Line says in one line what became of the run's marks.
func (r Run) Line() string {
	var rounds []string
	for _, round := range r.Rounds {
		rounds = append(rounds, fmt.Sprintf("%s round %d", round.File, round.Number))
	}
	line := "Batch " + r.ID
	if len(rounds) > 0 {
		line += " (" + strings.Join(rounds, ", ") + ")"
	}
	if line += " " + r.State; r.Reason != "" {
		line += " (" + oneLine(r.Reason) + ")"
	}
	parts := []string{fmt.Sprintf("%d applied", r.Count(MarkApplied))}
	for _, state := range []string{MarkDeferred, MarkRetracted, MarkUnreported, MarkPending} {
		var named []string
		for _, m := range r.in(state) {
			named = append(named, strings.TrimSuffix(m.Ref+": "+oneLine(m.Reason), ": "))
		}
		if len(named) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s (%s)", len(named), state, strings.Join(named, "; ")))
		}
	}
	return line + ": " + strings.Join(parts, ", ")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// A ledger is the state of a workspace's runs, as stored in .sidenote/runs.json.
type ledger struct {
	V       int                 `json:"v"`
	LastRef int                 `json:"lastRef"`
	Ended   bool                `json:"ended,omitempty"`
	Runs    []*Run              `json:"runs"`
	Files   map[string]*history `json:"files"`

	read    string // as it was on disk
	damaged bool
}

// loadLedger reads the runs. A damaged file counts as none: it holds no comment, and all that is
// open can be sent again.
func (w *Workspace) loadLedger() (*ledger, error) {
	l := &ledger{}
	data, err := w.state.Read(ledgerFile)
	var format struct{ V int }
	if err == nil && json.Unmarshal(data, &format) == nil && format.V > ledgerVersion {
		return nil, fmt.Errorf(".sidenote/%s was written by a newer Sidenote; upgrade this one", ledgerFile)
	}
	if err != nil || json.Unmarshal(data, l) != nil || slices.Contains(l.Runs, nil) {
		l = &ledger{damaged: w.state.Exists() && !errors.Is(err, fs.ErrNotExist)}
	}
	l.V, l.read = ledgerVersion, string(data)
	files := map[string]*history{}
	for file, h := range l.Files {
		if h != nil && isDocument(file) {
			files[file] = h
		}
	}
	for _, run := range l.Runs {
		run.Rounds = slices.DeleteFunc(run.Rounds, func(r Round) bool { return !isDocument(r.File) })
	}
	l.Files = files
	return l, nil
}

// saveLedger writes the runs if they changed. The caller holds the lock.
func (w *Workspace) saveLedger(l *ledger) error {
	data, err := json.Marshal(l)
	if err != nil || string(data) == l.read {
		return err
	}
	if l.damaged && l.read != "" {
		err = w.state.Write(ledgerFile+".damaged", l.read)
	}
	if err == nil {
		err = w.state.Write(ledgerFile, string(data))
	}
	if err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	w.publish(Change{Runs: true})
	return nil
}

// runs returns the ledger with its open runs brought up to date with their threads.
func (w *Workspace) runs() (*ledger, error) {
	l, err := w.loadLedger()
	if err != nil {
		return nil, err
	}
	for _, run := range l.Runs {
		if run.isOpen() {
			w.reconcile(run)
		}
	}
	return l, nil
}

// updateRuns changes the ledger under the lock. Nothing is saved when update fails.
func (w *Workspace) updateRuns(update func(*ledger) error) error {
	return w.state.Locked(func() error {
		l, err := w.runs()
		if err == nil {
			err = update(l)
		}
		if err != nil {
			return err
		}
		return w.saveLedger(l)
	})
}

// leased returns the run that an agent last pulled and has not closed. Its lease may have run out.
func (l *ledger) leased() *Run {
	for _, run := range l.Runs {
		if run.State == RunLeased {
			return run
		}
	}
	return nil
}

// active returns the run whose lease holds at a time.
func (l *ledger) active(now time.Time) *Run {
	if run := l.leased(); run != nil && now.Before(run.LeaseUntil) {
		return run
	}
	return nil
}

// waiting returns the runs that have work for an agent, in order.
func (l *ledger) waiting(now time.Time) []*Run {
	active := l.active(now)
	return slices.DeleteFunc(slices.Clone(l.Runs), func(run *Run) bool {
		return !run.isOpen() || run == active || run.Count(MarkPending) == 0
	})
}

// CheckState says what is wrong with .sidenote, and how to mend it, or returns nil.
func (w *Workspace) CheckState() error {
	if err := w.state.Check(); err != nil {
		return err
	}
	l, err := w.loadLedger()
	if err == nil && l.damaged {
		return fmt.Errorf(".sidenote/%s is damaged; remove it, and send the open comments again", ledgerFile)
	}
	return err
}
