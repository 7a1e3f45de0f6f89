package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

const (
	ledgerFile    = "runs.json"
	ledgerVersion = 1
)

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

func (w *Workspace) loadLedger() (*ledger, error) { return readLedger(w.state) }

// readLedger reads the runs. A damaged file counts as none: it holds no comment, and all that is
// open can be sent again.
func readLedger(dir *state.Dir) (*ledger, error) {
	l := &ledger{}
	data, err := dir.Read(ledgerFile)
	var format struct{ V int }
	if err == nil && json.Unmarshal(data, &format) == nil && format.V > ledgerVersion {
		return nil, fmt.Errorf(".sidenote/%s was written by a newer Sidenote; upgrade this one", ledgerFile)
	}
	if err != nil || json.Unmarshal(data, l) != nil || slices.Contains(l.Runs, nil) {
		l = &ledger{damaged: dir.Exists() && !errors.Is(err, fs.ErrNotExist)}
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
