package review

import (
	"github.com/sidenote-lsp/sidenote/queue"
)

// A history says whose the changes to one file are. Between runs they are the human's, and during
// one the agent's, except for those that Sidenote itself saw the other party make.
type history struct {
	Rounds int `json:"rounds,omitempty"`
	// Seen is the revision up to which changes have been credited.
	Seen string `json:"seen"`
	// HumanEdits wait for the file's next round.
	HumanEdits []Span `json:"humanEdits,omitempty"`
}

func (h *history) credit(from, to string) {
	switch last := len(h.HumanEdits) - 1; {
	case from == to || from == "" || to == "":
	case last >= 0 && h.HumanEdits[last].To == from:
		h.HumanEdits[last].To = to
	default:
		h.HumanEdits = append(h.HumanEdits, Span{from, to})
	}
}

// catchUp credits a file's changes since it was last seen. The caller holds the lock.
func (w *Workspace) catchUp(l *ledger, file string) (err error) {
	// A file that cannot be read has no edits to credit; its threads say what is wrong.
	if text, unreadable := w.diskText(file); unreadable == nil {
		_, err = w.advance(l, file, text)
	}
	return err
}

func (w *Workspace) advance(l *ledger, file, text string) (string, error) {
	revision, err := w.state.Keep(text)
	if err != nil {
		return "", err
	}
	h := l.history(file)
	if l.leased() == nil {
		h.credit(h.Seen, revision)
	}
	h.Seen = revision
	return revision, nil
}

func (l *ledger) history(file string) *history {
	if l.Files[file] == nil {
		l.Files[file] = &history{}
	}
	return l.Files[file]
}

// catchUpAll is due whenever a run starts or ends, since the credit then changes hands.
func (w *Workspace) catchUpAll(l *ledger) error {
	for file := range l.Files {
		if err := w.catchUp(l, file); err != nil {
			return err
		}
	}
	return nil
}

// Look notes that a person is reading a file. Their edits count from the first look.
func (w *Workspace) Look(file string) {
	if l, err := w.loadLedger(); err == nil && l.Files[file] == nil {
		_ = w.state.Locked(func() error { return w.firstLook(file) }) // Reading must work where writing does not.
	}
}

// firstLook starts the history of files that have none. The caller holds the lock.
func (w *Workspace) firstLook(files ...string) error {
	l, err := w.loadLedger()
	if err != nil {
		return nil // A comment does not depend on the runs.
	}
	for _, file := range files {
		if l.Files[file] == nil {
			if err := w.catchUp(l, file); err != nil {
				return err
			}
		}
	}
	return w.saveLedger(l)
}

// witness records who made one change to a file under review. The caller holds the lock.
func (w *Workspace) witness(party queue.Party, file, before, after string) error {
	l, err := w.loadLedger()
	if err != nil || l.Files[file] == nil || (party == queue.Agent) == (l.leased() != nil) {
		return err // It is the expected party's, so catchUp will credit it.
	}
	from, err := w.advance(l, file, before)
	if err != nil {
		return err
	}
	h := l.history(file)
	if h.Seen, err = w.state.Keep(after); err != nil {
		return err
	}
	if party == queue.Human {
		h.credit(from, h.Seen)
	}
	return w.saveLedger(l)
}
