package runs

import (
	"time"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// Threads is the store, as runs use it.
type Threads interface {
	All() ([]store.Thread, error)
	Look() store.Look
	Commit(*state.Tx, ...store.Write) error
	Renames() map[string]string
}

// Git says what git, and not an editor, has done to a file.
type Git interface {
	Head() string
	Brought(file string, since git.Moment, was, is string) []git.Step
}

// A Journal keeps a second copy of the ledger, out of the reach of `git clean`.
type Journal interface {
	Read(name string) ([]byte, error)
	Write(tx *state.Tx, name string, data []byte)
}

// Deps is what [Runs] needs.
type Deps struct {
	// Checkpoint returns the working tree as one text, with some files that git may ignore. It may be nil.
	Checkpoint func(also ...string) (string, error)
	State      *state.Dir
	Threads    Threads
	Git        Git
	Journal    func() Journal
	Events     *event.Hub
	Timers     *event.Timers
	Now        func() time.Time
	Watcher    interface {
		Start()
		Started() bool
	}
	// Disk returns a file's text on disk.
	Disk func(file string) (string, error)
	// Order returns the ids of a file's threads, from its top to its bottom.
	Order func(file string, look store.Look) []string
	// CheckSaved refuses a file that has unsaved edits in an editor.
	CheckSaved func(files ...string) error
	// Neighbours returns the servers of the workspaces nearby.
	Neighbours func() []Neighbour
	// Modified returns when a file was last written.
	Modified func(file string) time.Time
	// Announce tells the other processes of an ask, until stop is called.
	Announce func(ask string) (stop func())
	// Closed hears that an agent's run is over.
	Closed func(*state.Tx)
}

// Runs is a workspace's runs. It holds nothing in memory, and is safe for concurrent use.
type Runs struct{ deps Deps }

// New returns a workspace's runs.
func New(deps Deps) *Runs { return &Runs{deps} }
