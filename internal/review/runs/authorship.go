package runs

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A history says whose the changes to one file are. Under a lease they are the agent's, and at other times they are not,
// unless Sidenote itself saw the other party make them.
type history struct {
	Rounds int `json:"rounds,omitempty"`
	// Was has the file's earlier names. Its threads may still be stored under any of them.
	Was []string `json:"was,omitempty"`
	// Seen is the revision up to which changes have been credited. The file first read so at SeenAt, with Head checked out.
	Seen   string    `json:"seen"`
	SeenAt time.Time `json:"seenAt,omitzero"`
	Head   string    `json:"head,omitempty"`
	// Typed is the revision that the reviewer has reached from Seen, save by save. It has no snapshot yet.
	Typed string `json:"typed,omitempty"`
	// HumanEdits wait for the file's next round.
	HumanEdits []Span `json:"humanEdits,omitempty"`
}

func (h *history) credit(next Span) {
	switch last := len(h.HumanEdits) - 1; {
	case next.From == next.To || next.From == "":
	case last >= 0 && h.HumanEdits[last].To == next.From && h.HumanEdits[last].Witnessed == next.Witnessed:
		joined := &h.HumanEdits[last]
		joined.To, joined.Brought = next.To, append(joined.Brought, next.Brought...)
	default:
		h.HumanEdits = append(h.HumanEdits, next)
	}
}

func (l *ledger) history(file string) *history {
	if l.Files[file] == nil {
		l.Files[file] = &history{}
	}
	return l.Files[file]
}

// catchUp credits the changes to some files since they were last seen.
func (r *Runs) catchUp(tx *state.Tx, l *ledger, files ...string) error {
	for _, file := range files {
		// A file that cannot be read has no edits to credit; its threads say what is wrong.
		if text, unreadable := r.deps.Disk(file); unreadable == nil {
			if err := r.advance(tx, l, file, text, r.deps.Modified(file)); err != nil {
				return err
			}
		}
	}
	return nil
}

// catchUpAll is due whenever a run starts or ends, since the credit then changes hands.
func (r *Runs) catchUpAll(tx *state.Tx, l *ledger) error {
	return r.catchUp(tx, l, slices.Collect(maps.Keys(l.Files))...)
}

// advance credits the step to a text to the party that was expected when it was written.
func (r *Runs) advance(tx *state.Tx, l *ledger, file, text string, written time.Time) error {
	h := l.history(file)
	span, since := Span{From: h.Seen}, git.Moment{Time: h.SeenAt, Head: h.Head}
	span.Witnessed = h.Typed != "" && h.Typed == document.Revision(text)
	if err := r.see(tx, h, text); err != nil {
		return err
	}
	if span.To = h.Seen; l.atWork(file, written) || span.From == span.To {
		return nil
	}
	if was, known := r.deps.State.Snapshot(span.From); known && !span.Witnessed {
		for _, step := range r.deps.Git.Brought(file, since, was, text) {
			if step.Before == was && step.After == text {
				return nil
			}
			from, lostFrom := tx.Keep(step.Before)
			to, lostTo := tx.Keep(step.After)
			if err := cmp.Or(lostFrom, lostTo); err != nil {
				return err
			}
			span.Brought = append(span.Brought, Span{From: from, To: to})
		}
	}
	h.credit(span)
	return nil
}

// see notes a file's text, and credits nobody.
func (r *Runs) see(tx *state.Tx, h *history, text string) error {
	revision, err := tx.Keep(text)
	if err == nil && revision != h.Seen {
		h.Seen, h.SeenAt, h.Head = revision, r.deps.Now(), r.deps.Git.Head()
	}
	h.Typed = ""
	return err
}

// Look notes that a person is reading a file. Their edits count from the first look. It never waits for the lock, and
// works where nothing can be written.
func (r *Runs) Look(file string) {
	if l, err := r.load(); err == nil && l.Files[file] == nil {
		r.deps.State.Soon(func(tx *state.Tx) error { return r.Begin(tx, file) })
	}
}

// Begin starts the history of files that have none.
func (r *Runs) Begin(tx *state.Tx, files ...string) error {
	l, err := r.load()
	if err != nil {
		return nil // A comment does not depend on the runs.
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return l.Files[file] != nil })
	if err := r.catchUp(tx, l, files...); err != nil {
		return err
	}
	return r.save(tx, l)
}

// An Edit is one change to a file whose maker Sidenote knows: a save in an editor, or an applied suggestion.
type Edit struct {
	By            queue.Party
	File          string
	Before, After string
	At            time.Time
}

// Witness records who made some edits to files under review. It passes over one that has been credited meanwhile.
func (r *Runs) Witness(tx *state.Tx, edits ...Edit) error {
	l, err := r.load()
	if err != nil {
		return err
	}
	isNews := false
	for _, e := range edits {
		if h := l.Files[e.File]; h != nil && !h.SeenAt.After(e.At) && (e.By != queue.Agent || !l.atWork(e.File, e.At)) {
			isNews, err = true, cmp.Or(err, r.witness(tx, l, e))
		}
	}
	if !isNews {
		return nil
	}
	return cmp.Or(err, r.save(tx, l))
}

func (r *Runs) witness(tx *state.Tx, l *ledger, e Edit) error {
	h, inRun := l.Files[e.File], l.atWork(e.File, e.At)
	// Most saves are the reviewer's between runs, each from the one before. They cost no snapshot.
	typing := !inRun && e.By == queue.Human
	if !typing || document.Revision(e.Before) != cmp.Or(h.Typed, h.Seen) {
		if err := r.advance(tx, l, e.File, e.Before, e.At); err != nil {
			return err
		}
	}
	from := h.Seen
	if typing {
		h.Typed = document.Revision(e.After)
	} else if err := r.see(tx, h, e.After); err != nil {
		return err
	} else if e.By == queue.Human {
		h.credit(Span{From: from, To: h.Seen, Witnessed: true})
	}
	if h.SeenAt.After(e.At) {
		h.SeenAt = e.At // Later edits may be waiting for the lock behind this one.
	}
	return nil
}
