package edits

import (
	"context"
	"os"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Editor holds files in buffers.
type Editor interface {
	// ApplyEdits makes the edits, as one undo step, in the buffer that v shows.
	ApplyEdits(ctx context.Context, v *view.View, edits []document.Edit) error
}

// Deps is what [Edits] needs.
type Deps struct {
	FS     *os.Root
	State  *state.Dir
	Store  *store.Store
	Text   *text.Files
	Events *event.Hub
	Now    func() time.Time
	// Editor returns the editor that this process serves, or nil.
	Editor    func() Editor
	Read      func(file string, which text.Choice, look store.Look) (*view.View, error)
	Documents func(folder string) ([]string, error)
	// Applied returns the suggestions that stand unsaved in a file's buffer, and ChangeApplied changes them.
	Applied       func(file string) view.Applications
	ChangeApplied func(file string, change func(view.Applications))
	CheckSaved    func(files ...string) error
	May           func(queue.Author, threads.Act) threads.Check
	MayReach      func(by queue.Party, file string) error
	Witness       func(*state.Tx, ...runs.Edit) error
}

// Edits applies a workspace's suggestions. It has no state of its own, and is safe for concurrent use.
type Edits struct{ deps Deps }

// New returns the edits of a workspace.
func New(deps Deps) *Edits { return &Edits{deps} }

// Try returns what accepting a thread would do now.
func (e *Edits) Try(key store.Key) (view.Trial, error) {
	files := e.moment(e.deps.Editor())
	_, t, err := files.thread(key)
	if err != nil {
		return view.Trial{}, err
	}
	return view.Try(files, t), nil
}

// TryUnstored is Try for a thread on a file that is not stored yet.
func (e *Edits) TryUnstored(file string, t *queue.Thread) (view.Trial, error) {
	files := e.moment(e.deps.Editor())
	if file == "" {
		v := view.Alone(t)
		return view.Try(files, v.Threads[0]), nil
	}
	v, err := files.View(file)
	if err != nil {
		return view.Trial{}, err
	}
	return view.Try(files, v.Place(t)), nil
}
