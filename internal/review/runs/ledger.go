package runs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

const (
	// LedgerFile is the ledger's name in .sidenote.
	LedgerFile = "runs.json"
	// ledgerVersion must rise with each new field: a release drops the fields that it does not know when it saves.
	ledgerVersion = 2
)

// A ledger is the state of a workspace's runs, as stored in .sidenote/runs.json.
type ledger struct {
	V         int                 `json:"v"`
	LastRef   int                 `json:"lastRef"`
	LastBatch int                 `json:"lastBatch"`
	Pruned    Tally               `json:"pruned,omitzero"` // of the runs that are no longer kept
	Ended     bool                `json:"ended,omitempty"`
	Asks      Asks                `json:"asks,omitempty"`
	Runs      []*Run              `json:"runs"`
	Files     map[string]*history `json:"files"`

	read    string // as it was on disk
	damaged bool
}

// load reads the ledger, with each file under the name that it has now.
func (r *Runs) load() (*ledger, error) {
	l, err := r.read()
	if err != nil || len(l.Files) == 0 {
		return l, err
	}
	for old, now := range r.deps.Threads.Renames() {
		for _, file := range slices.Sorted(maps.Keys(l.Files)) {
			if file == old || file != now && slices.Contains(l.Files[file].Was, old) && r.isGone(file) {
				l.rename(file, now)
			}
		}
	}
	return l, nil
}

func (r *Runs) isGone(file string) bool {
	_, err := r.deps.Disk(file)
	return errors.Is(err, fs.ErrNotExist)
}

// rename takes a file's rounds and edits to its new name.
func (l *ledger) rename(old, now string) {
	h := l.Files[old]
	if other := l.Files[now]; other != nil && other.Rounds+len(other.HumanEdits) > 0 {
		return // Another document, with a past of its own, has taken the threads over.
	}
	delete(l.Files, old)
	if l.Files[now] = h; !slices.Contains(h.Was, old) {
		h.Was = append(h.Was, old)
	}
	for _, run := range l.Runs {
		for i := range run.Rounds {
			if run.Rounds[i].File == old {
				run.Rounds[i].File = now
			}
		}
	}
}

// LastSeen returns the revision of a file up to which its changes have been credited, or "".
func (r *Runs) LastSeen(file string) string {
	if l, err := r.read(); err == nil && l.Files[file] != nil {
		return l.Files[file].Seen
	}
	return ""
}

// exists reports whether anything was ever written, so that a step that has nothing to do creates nothing.
func (r *Runs) exists() bool {
	if r.deps.State.Exists() {
		return true
	}
	_, err := r.deps.Journal().Read(LedgerFile)
	return err == nil
}

// BackUp copies the ledger to the journal, for a writer whose sandbox kept it from doing so.
func (r *Runs) BackUp() {
	isBehind := func() ([]byte, bool) {
		data, err := r.deps.State.Read(LedgerFile)
		kept, _ := r.deps.Journal().Read(LedgerFile)
		return data, err == nil && !bytes.Equal(data, kept)
	}
	if _, behind := isBehind(); behind {
		r.deps.State.Soon(func(tx *state.Tx) error {
			if data, behind := isBehind(); behind {
				r.deps.Journal().Write(tx, LedgerFile, data)
			}
			return nil
		})
	}
}

// read reads the ledger, or the journal's copy if it is gone. One that is damaged counts as empty: it holds no comment,
// and all that is open can be sent again. One that cannot be read is an error, since it may be whole.
func (r *Runs) read() (*ledger, error) {
	l := &ledger{}
	data, err := r.deps.State.Read(LedgerFile)
	if errors.Is(err, fs.ErrNotExist) {
		if kept, lost := r.deps.Journal().Read(LedgerFile); lost == nil {
			data, err = kept, nil
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || err != nil && !r.deps.State.Exists():
	case err != nil:
		return nil, fmt.Errorf("cannot read the runs: %w", err)
	default:
		if l, err = decodeLedger(data); err != nil {
			return nil, err
		}
	}
	if l.V < 2 { // Version 1 kept every run.
		l.LastBatch = len(l.Runs)
	}
	l.V, l.read = ledgerVersion, string(data)
	files := map[string]*history{}
	for file, h := range l.Files {
		if h != nil && tree.IsDocument(file) {
			files[file] = h
		}
	}
	for _, run := range l.Runs {
		run.Rounds = slices.DeleteFunc(run.Rounds, func(r Round) bool { return !tree.IsDocument(r.File) })
	}
	l.Files = files
	if l.Asks = slices.DeleteFunc(l.Asks, func(ask Ask) bool { return len(ask.Files) == 0 }); len(l.Asks) > 0 {
		live := r.deps.State.Everyone().Asks
		for i := range l.Asks {
			l.Asks[i].Live = slices.Contains(live, l.Asks[i].ID)
		}
	}
	return l, nil
}

// decodeLedger refuses a ledger of a later format. Any other that it cannot decode is empty, and marked as damaged.
func decodeLedger(data []byte) (*ledger, error) {
	l := &ledger{}
	isWhole := json.Unmarshal(data, l) == nil && !slices.Contains(l.Runs, nil)
	format := struct{ V int }{l.V}
	if !isWhole { // A later format may have fields of other types.
		_ = json.Unmarshal(data, &format)
		l = &ledger{damaged: true}
	}
	if format.V > ledgerVersion {
		return nil, fmt.Errorf(".sidenote/%s was written by a newer Sidenote; upgrade this one", LedgerFile)
	}
	return l, nil
}

// save writes the runs if they changed.
func (r *Runs) save(tx *state.Tx, l *ledger) error {
	data, err := json.Marshal(l)
	if err != nil || string(data) == l.read {
		return err
	}
	if l.damaged && l.read != "" {
		err = tx.Write(LedgerFile+".damaged", l.read)
	}
	if err == nil {
		err = tx.Write(LedgerFile, string(data))
	}
	if err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	r.deps.Journal().Write(tx, LedgerFile, data)
	r.deps.Events.Publish(event.Change{Runs: true})
	return nil
}

// current returns the ledger with its open runs brought up to date with their threads.
func (r *Runs) current() (*ledger, error) {
	l, err := r.load()
	if err != nil {
		return nil, err
	}
	look := sync.OnceValue(r.deps.Threads.Look)
	for _, run := range l.Runs {
		if run.isOpen() {
			r.reconcile(look(), run)
		}
	}
	return l, nil
}

// update changes the ledger under the lock. Nothing is saved when change fails.
func (r *Runs) update(ctx context.Context, change func(*state.Tx, *ledger) error) error {
	return r.deps.State.Locked(ctx, func(tx *state.Tx) error {
		l, err := r.current()
		if err == nil {
			err = change(tx, l)
		}
		if err != nil {
			return err
		}
		return r.save(tx, l)
	})
}

// Check says what is wrong with .sidenote, and how to mend it, or returns nil.
func (r *Runs) Check() error {
	if err := r.deps.State.Check(); err != nil {
		return err
	}
	l, err := r.load()
	if err == nil && l.damaged {
		return fmt.Errorf(".sidenote/%s is damaged; remove it, and send the open comments again", LedgerFile)
	}
	return err
}
