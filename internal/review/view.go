package review

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// View returns a file as everyone should see it: this process's buffer while that has unsaved
// edits, else the disk. Under [Workspace.Watch] it also starts following the file.
func (w *Workspace) View(file string) (*view.View, error) { return w.view(file, text.UnlessUnsaved) }

func (w *Workspace) view(file string, which text.Choice) (*view.View, error) {
	return w.viewWith(file, which, w.Store.Look())
}

func (w *Workspace) viewWith(file string, which text.Choice, look store.Look) (*view.View, error) {
	w.aboutToRead(file)
	return w.views.Get(file, which, look)
}

func (w *Workspace) aboutToRead(file string) {
	w.noteRead()
	if tree.IsPlan(file) {
		w.Plans.Restore()
	}
}

// Previewable says why a file cannot be shown as a page, or returns nil.
func (w *Workspace) Previewable(file string) error {
	v, err := w.View(file)
	if err != nil {
		return err
	}
	return v.Problem
}

// Thread places a thread in its file. A comment on a running app with no source address comes with a view of no file.
func (w *Workspace) Thread(key store.Key) (*view.View, view.Thread, error) {
	return w.placed(key, text.UnlessUnsaved)
}

func (w *Workspace) placed(key store.Key, which text.Choice) (*view.View, view.Thread, error) {
	return view.Placed(w.Store, key, func(file string) (*view.View, error) { return w.view(file, which) })
}

// AppThreads returns the comments on running apps, oldest first. Those with a source address are
// in that file's view too.
func (w *Workspace) AppThreads() ([]view.Thread, error) {
	stored, err := w.Store.OnApps()
	var placed []view.Thread
	for _, t := range stored {
		// One that cannot be placed was deleted just now.
		if _, thread, err := w.Thread(t.Key()); err == nil {
			placed = append(placed, thread)
		}
	}
	slices.SortStableFunc(placed, func(a, b view.Thread) int { return a.Created.Compare(b.Created) })
	return placed, err
}
