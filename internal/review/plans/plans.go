package plans

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Deps is what [Plans] needs.
type Deps struct {
	State   *state.Dir
	Journal func() journal.Journal
	Now     func() time.Time
	Witness func(*state.Tx, ...runs.Edit) error
}

// Plans is a workspace's plans. It has no state of its own.
type Plans struct{ deps Deps }

// New returns a workspace's plans.
func New(deps Deps) Plans { return Plans{deps} }

// maxName is in letters. Four bytes each, they still leave room in a file's name for what its queue adds.
const maxName = 48

// FileFor returns the file of the plan with a title: "Launch plan" is .sidenote/plans/launch-plan.md.
func FileFor(title string) string {
	words := strings.FieldsFunc(strings.TrimSuffix(strings.ToLower(title), ".md"), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	name := []rune(strings.Join(words, "-"))
	switch {
	case len(name) == 0:
		name = []rune("plan")
	case len(name) > maxName: // Two long titles may differ only at their ends.
		name = append(name[:maxName-9], []rune("-"+document.Revision(title)[:8])...)
	}
	return path.Join(tree.Plans, string(name)+".md")
}

// Title returns a text's first heading, or "".
func Title(text string) string {
	for line := range strings.FieldsFuncSeq(plaintext.TrimBOM(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
			return strings.TrimSpace(rest)
		}
	}
	return ""
}

func nameOf(file string) string { return path.Join(state.Plans, path.Base(file)) }

// Put stores the agent's newest text of a plan.
func (p Plans) Put(ctx context.Context, file, text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the plan is empty")
	case !utf8.ValidString(text):
		return errors.New("the plan is not UTF-8")
	case len(text) > document.MaxSize:
		return fmt.Errorf("the plan is larger than %d MB", document.MaxSize>>20)
	}
	return p.deps.State.Locked(ctx, func(tx *state.Tx) error {
		if err := p.restore(tx); err != nil {
			return err
		}
		before, _ := p.deps.State.Read(nameOf(file)) // A new plan has none.
		if err := tx.Write(nameOf(file), text); err != nil {
			return err
		}
		copies := p.deps.Journal()
		copies.Write(tx, nameOf(file), []byte(text))
		for _, name := range copies.Names(state.Plans) {
			if _, err := p.deps.State.Read(nameOf(name)); errors.Is(err, fs.ErrNotExist) { // It alone was deleted, so on purpose.
				copies.Remove(tx, nameOf(name))
			}
		}
		return p.deps.Witness(tx, runs.Edit{By: queue.Agent, File: file, Before: string(before), After: text, At: p.deps.Now()})
	})
}

// Text returns a plan as it is, or "".
func (p Plans) Text(file string) string {
	p.Restore()
	text, _ := p.deps.State.Read(nameOf(file))
	return string(text)
}

// Restore puts the plans back if their whole folder has gone, as after `git clean -x`. It never waits for the lock.
func (p Plans) Restore() {
	if !p.deps.State.Has(state.Plans) && len(p.deps.Journal().Names(state.Plans)) > 0 {
		p.deps.State.Soon(p.restore)
	}
}

func (p Plans) restore(tx *state.Tx) error {
	if p.deps.State.Has(state.Plans) {
		return nil
	}
	copies := p.deps.Journal()
	for _, name := range copies.Names(state.Plans) {
		if text, lost := copies.Read(nameOf(name)); lost == nil {
			if err := tx.Write(nameOf(name), string(text)); err != nil {
				return err
			}
		}
	}
	return nil
}

// BackUp copies a plan that was edited in place to the journal.
func (p Plans) BackUp(file string) {
	p.deps.State.Soon(func(tx *state.Tx) error {
		copies := p.deps.Journal()
		kept, _ := copies.Read(nameOf(file))
		if text, err := p.deps.State.Read(nameOf(file)); err == nil && !bytes.Equal(text, kept) {
			copies.Write(tx, nameOf(file), text)
		}
		return nil
	})
}

// A Plan is a stored plan, and when it last changed.
type Plan struct {
	File, Title string
	Changed     time.Time
}

// List returns the plans, newest first.
func (p Plans) List() (all []Plan) {
	p.Restore()
	for _, entry := range p.deps.State.List(state.Plans) {
		if info, err := entry.Info(); err == nil && tree.IsPlan(path.Join(tree.Plans, entry.Name())) {
			file := path.Join(tree.Plans, entry.Name())
			all = append(all, Plan{file, Title(p.Text(file)), info.ModTime()})
		}
	}
	slices.SortStableFunc(all, func(a, b Plan) int { return b.Changed.Compare(a.Changed) })
	return all
}
