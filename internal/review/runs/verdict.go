package runs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// The verdicts of a batch.
const (
	Changes  = "changes"
	Approved = "approved"
)

// A Decision is what the reviewer says of a round as a whole. The zero Decision asks for the changes in its comments.
type Decision struct {
	Message string
	Approve bool
	// By is who decides, which an approval must say. Seen has, by file, the revisions that they had before them.
	By   queue.Party
	Seen map[string]string
}

// speaks reports whether the decision makes a batch even with no comments.
func (d Decision) speaks() bool { return d.Approve || d.Message != "" }

func (d Decision) check() error {
	if d.Approve && d.By != queue.Human {
		return errors.New("only a person can approve")
	}
	if d.Message != "" && d.By == queue.Agent {
		return errors.New("the message of a round is the reviewer's; the agent answers with done -m")
	}
	return store.CheckText("message", d.Message)
}

// A ChangedError refuses an approval, since a file is no longer the revision that the reviewer saw.
type ChangedError struct{ File, Seen string }

func (e *ChangedError) Error() string {
	return e.File + " has changed since you saw it, so nothing was approved; look at the change, and approve again"
}

// revision returns that of a file on disk, or "" if it cannot be read.
func (r *Runs) revision(file string) string {
	text, err := r.deps.Disk(file)
	if err != nil {
		return ""
	}
	return document.Revision(text)
}

// approval returns the revisions that an approval of one parcel is for.
func (r *Runs) approval(l *ledger, p parcel, scope Scope, d Decision) (map[string]string, error) {
	files := slices.Concat(p.ask.Files, store.FilesOf(p.threads))
	if missing := slices.IndexFunc(p.ask.Files, func(file string) bool { return !scope.HasFile(file) }); missing >= 0 {
		return nil, fmt.Errorf("the agent asked about %s too; approve all of its files together", p.ask.Files[missing])
	}
	if p.ask.ID == "" {
		for _, file := range slices.Concat(scope.Files, slices.Collect(maps.Keys(d.Seen))) {
			if _, isAsked := l.Asks.Of(file); !isAsked && l.Asks.takes(scope, file) && r.revision(file) != "" {
				files = append(files, file)
			}
		}
	}
	if err := r.deps.CheckSaved(files...); err != nil {
		return nil, err
	}
	approved := map[string]string{}
	for _, file := range slices.Sorted(slices.Values(files)) {
		if approved[file] = r.revision(file); cmp.Or(d.Seen[file], approved[file]) != approved[file] {
			return nil, &ChangedError{file, d.Seen[file]}
		}
	}
	return approved, nil
}

// Verdict returns [Changes] or [Approved].
func (run Run) Verdict() string {
	if run.IsApproved() {
		return Approved
	}
	return Changes
}

// IsApproved reports whether the reviewer said yes. The run's marks are then notes.
func (run Run) IsApproved() bool { return run.Approved != nil }

// Outdated returns the files that have changed since a run approved them.
func (r *Runs) Outdated(run Run) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(run.Approved)), func(file string) bool { return r.revision(file) == run.Approved[file] })
}

// withdraw calls off some of the approvals that wait for an ask. Their notes go with the next Send.
func (r *Runs) withdraw(tx *state.Tx, l *ledger, isVoid func(*Run) bool) error {
	for _, run := range l.Runs {
		if run.State == Waiting && run.IsApproved() && len(run.Files) > 0 && isVoid(run) {
			if err := r.closeRun(tx, l, run, Cancelled, ""); err != nil {
				return err
			}
		}
	}
	return nil
}
