package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Comments on a running app are kept with the local state, where they do not trip its watcher.
const (
	appFolder   = state.Name
	appDocument = "app"
	appHome     = appFolder + "/" + appDocument
)

// A Key addresses a thread. File is empty for a comment on a running app that has no source address.
type Key struct{ File, ID string }

// ErrUnknown is the answer for an id that names no thread.
var ErrUnknown = errors.New("no comment has the id")

// Unknown returns [ErrUnknown] with the id.
func Unknown(id string) error { return fmt.Errorf("%w %q", ErrUnknown, id) }

// A Thread is a stored thread. It must not be changed.
type Thread struct {
	*queue.Thread
	// Aside says that it belongs to another branch, a discarded commit or a removed worktree. It is counted, but not listed
	// or sent.
	Aside bool

	home   string // the document whose queue takes its records
	source string // on an app: the file of its anchor, as that is named now
}

// IsListed reports whether the thread is neither deleted nor set aside.
func (t Thread) IsListed() bool { return !t.Deleted && !t.Aside }

// CheckListed says why a thread cannot be acted on, or returns nil.
func (t Thread) CheckListed() error {
	switch {
	case t.Deleted:
		return Unknown(t.ID)
	case t.Aside:
		return fmt.Errorf("the comment %s is %s; `sidenote restore %s` brings it here", t.ID, t.WhyAside(), t.ID)
	}
	return nil
}

// WhyAside says in a few words why a thread is not listed.
func (t Thread) WhyAside() string {
	if t.Branch == "" {
		return "set aside"
	}
	return "set aside (made on the branch " + t.Branch + ")"
}

// OnApp reports whether the thread is on a running app.
func (t Thread) OnApp() bool { return t.home == appHome }

// File returns the file that the thread's anchor is in, if any.
func (t Thread) File() string {
	if !t.OnApp() {
		return t.home
	}
	if !tree.IsDocument(t.source) {
		return ""
	}
	return t.source
}

// Key returns the thread's address.
func (t Thread) Key() Key { return Key{t.File(), t.ID} }

// FilesOf returns the files that some threads are on, in order.
func FilesOf(threads []Thread) []string {
	files := map[string]bool{}
	for _, t := range threads {
		files[t.File()] = true
	}
	delete(files, "")
	return slices.Sorted(maps.Keys(files))
}

func homeOf(file string, page *queue.Page) string {
	if page.IsApp() {
		return appHome
	}
	return file
}
