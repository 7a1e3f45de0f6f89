package review

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Thread is a stored thread, placed in one text of its file.
type Thread struct {
	queue.Thread
	// File is empty for a comment on a running app that has no source address.
	File string
	// Anchor is the place as it was described, with the old quote. Place is where that is now.
	Anchor anchor.Anchor
	Place  anchor.Result
	// Applied is true while its suggestion stands in an editor's buffer but is not saved.
	Applied bool
}

// HasEdit reports whether the thread carries a suggestion or a proposal.
func (t Thread) HasEdit() bool {
	return t.Proposal != nil || t.Type == queue.Text || t.Type == queue.Remove
}

// Placed reports whether the thread's text was found, so that Place.Range holds.
func (t Thread) Placed() bool {
	return t.Place.State.Placed()
}

// Offset returns where the thread starts, or else the nearest place.
func (t Thread) Offset() int { return offsetOf(&t) }

func offsetOf(t *Thread) int {
	if t.Place.State.Placed() {
		return t.Place.Range.Start
	}
	return t.Place.Near
}

// A View is one text of a file with its threads. It never changes.
type View struct {
	File string
	Doc  *document.Document
	// Problem says why the file cannot be read. Doc is then empty, and every thread is detached.
	Problem error
	Unsaved bool
	// Threads holds the resolved ones too, by position.
	Threads []Thread
	// Warnings names the bad lines in the queues of the file's folder.
	Warnings []string

	state       *state.Dir
	resolver    *anchor.Resolver
	beside, app *queue.Contents
	applied     map[string]*application
}

// Thread returns the view's thread with this whole id.
func (v *View) Thread(id string) (Thread, bool) {
	for i := range v.Threads {
		if v.Threads[i].ID == id {
			return v.Threads[i], true
		}
	}
	return Thread{}, false
}

// A choice says which of a file's texts to view.
type choice int

const (
	onDisk choice = iota
	unlessUnsaved
	inBuffer
)

// View returns a file as everyone should see it: this process's buffer while that has unsaved
// edits, else the disk. Under [Workspace.Watch] it also starts following the file.
func (w *Workspace) View(file string) (*View, error) { return w.view(file, unlessUnsaved) }

// Previewable says why a file cannot be shown as a page, or returns nil.
func (w *Workspace) Previewable(file string) error {
	if document.FormatOf(file) == document.Plain {
		return fmt.Errorf("%s is not a Markdown or HTML file", file)
	}
	v, err := w.View(file)
	if err != nil {
		return err
	}
	return v.Problem
}

// BufferView returns a file as the editor shows it, which can be stale after an agent's write. Doc
// starts with the file's byte order mark, which editors drop. For a file that is not open it is View.
func (w *Workspace) BufferView(file string) (*View, error) { return w.view(file, inBuffer) }

func (w *Workspace) view(file string, which choice) (*View, error) {
	s, err := w.source(file)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &View{File: file, state: w.state, resolver: s.resolver}
	if v.beside, err = w.contents(path.Dir(file)); err != nil {
		return nil, err
	}
	if v.app, err = w.contents(appFolder); err != nil {
		return nil, err
	}
	s.refresh()
	text := s.text
	v.Problem = s.problem
	if which == inBuffer && s.buffer != nil || which == unlessUnsaved && s.isUnsaved() {
		text, v.Problem, v.Unsaved = s.bufferText(), nil, s.isUnsaved()
		v.applied = maps.Clone(s.applied)
	}
	if v.Problem == nil {
		v.Doc, v.Problem = s.parse(text)
	}
	if v.Problem != nil {
		v.Doc = emptyDocument(file)
	}
	for _, old := range s.views {
		if old.Doc == v.Doc && old.beside == v.beside && old.app == v.app && old.Unsaved == v.Unsaved && maps.Equal(old.applied, v.applied) {
			return old, nil
		}
	}
	v.Warnings = v.beside.Problems
	v.place(s.views)
	// Only a stale buffer needs a second view beside the newest.
	stale := s.buffer != nil && !s.isUnsaved() && s.bufferText() != s.text
	if s.views = append([]*View{v}, s.views[:min(1, len(s.views))]...); !stale {
		s.views = slices.Delete(s.views, 1, len(s.views))
	}
	return v, nil
}

func emptyDocument(file string) *document.Document {
	doc, _ := document.Parse(document.FormatOf(file), "") // Nothing always parses.
	return doc
}

// Thread finds a thread by its id, a unique prefix or a ref, and places it. A comment on a running
// app with no source address comes with a view of no file.
func (w *Workspace) Thread(name string) (*View, Thread, error) {
	found, err := w.findLive(name)
	if err != nil {
		return nil, Thread{}, err
	}
	return w.placed(found, unlessUnsaved)
}

func (w *Workspace) placed(t stored, which choice) (*View, Thread, error) {
	if t.file() == "" {
		thread := Thread{Thread: *t.Thread, Place: anchor.Result{State: anchor.Detached}}
		return &View{Doc: emptyDocument(""), Threads: []Thread{thread}, state: w.state}, thread, nil
	}
	v, err := w.view(t.file(), which)
	if err != nil {
		return nil, Thread{}, err
	}
	thread, ok := v.Thread(t.ID)
	if !ok {
		return nil, Thread{}, unknownID(t.ID)
	}
	return v, thread, nil
}

// AppThreads returns the comments on running apps, oldest first. Those with a source address are
// in that file's view too.
func (w *Workspace) AppThreads() ([]Thread, error) {
	app, err := w.contents(appFolder)
	if err != nil {
		return nil, err
	}
	var threads []Thread
	for _, t := range storedIn(appFolder, app) {
		// One that cannot be placed was deleted just now.
		if _, thread, err := w.placed(t, unlessUnsaved); err == nil {
			threads = append(threads, thread)
		}
	}
	slices.SortStableFunc(threads, func(a, b Thread) int { return a.Created.Compare(b.Created) })
	return threads, nil
}
