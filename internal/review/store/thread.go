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
	home string // the document whose queue holds it
}

// OnApp reports whether the thread is on a running app.
func (t Thread) OnApp() bool { return t.home == appHome }

// File returns the file that the thread's anchor is in, if any.
func (t Thread) File() string {
	if !t.OnApp() {
		return t.home
	}
	if !tree.IsDocument(t.Source) {
		return ""
	}
	return t.Source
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
	if page != nil && page.Target != "" {
		return appHome
	}
	return file
}
