package view

import (
	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A View is one text of a file with its threads. It never changes.
type View struct {
	File string
	Doc  *document.Document
	// Charset is that of the file on disk, whose bytes are what the CLI and MCP count.
	Charset charset.Charset
	// Problem says why the file cannot be read. Doc is then empty, and every thread is detached.
	Problem error
	Unsaved bool
	// Threads holds the resolved ones too, by position.
	Threads []Thread
	// Warnings names the bad lines in the file's queues.
	Warnings []string

	// Resolver places anchors in the file, and describes new ones.
	Resolver *anchor.Resolver
	// Snapshots gives an earlier text of the file, or nil. It may be nil itself.
	Snapshots func(revision string) *document.Document
	// Applied holds the suggestions that were put in this text and are not saved yet.
	Applied Applications

	tracks []anchor.Track
}

// New completes a view by placing threads in its text. From earlier views of the file it reuses what still holds.
func New(v View, threads []*queue.Thread, earlier ...*View) *View {
	v.place(threads, earlier)
	return &v
}

// Snapshot returns the text that an anchor was made in, or nil if that is not kept or may not be read.
func (v *View) Snapshot(revision string) *document.Document {
	if v.Snapshots == nil {
		return nil
	}
	return v.Snapshots(revision)
}

// Place places a thread that is not one of the view's own, such as a draft.
func (v *View) Place(t *queue.Thread) Thread {
	return New(View{File: v.File, Doc: v.Doc, Problem: v.Problem, Resolver: v.Resolver}, []*queue.Thread{t}).Threads[0]
}

// Alone returns a view of no file, for a comment on a running app that has no source address.
func Alone(t *queue.Thread) *View {
	doc, _ := document.Parse(document.Plain, "") // An empty text cannot fail to parse.
	return &View{Doc: doc, Threads: []Thread{{Thread: t, Anchor: &anchor.Anchor{}, Place: anchor.Result{State: anchor.Detached}}}}
}

// Placed finds a thread in a store, and places it in the view of its file.
func Placed(in interface {
	Live(store.Key) (store.Thread, error)
}, key store.Key, viewOf func(file string) (*View, error)) (*View, Thread, error) {
	stored, err := in.Live(key)
	if err != nil {
		return nil, Thread{}, err
	}
	var v *View
	if stored.File() == "" {
		v = Alone(stored.Thread)
	} else if v, err = viewOf(stored.File()); err != nil {
		return nil, Thread{}, err
	}
	t, ok := v.Thread(key.ID)
	if !ok {
		return nil, Thread{}, store.Unknown(key.ID)
	}
	return v, t, nil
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
