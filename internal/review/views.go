package review

import (
	"maps"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// views keeps each file's last view, so that asking again costs nothing, and a keystroke reuses the decoded anchors.
type views struct {
	text *text.Files
	git  *git.Tracker
	// kept reports whether a revision has a snapshot.
	kept func(revision string) bool

	mu    sync.Mutex
	files map[string]*fileViews
}

type fileViews struct {
	resolver *anchor.Resolver
	snapshot func(revision string) *document.Document
	recall   *recall

	mu      sync.Mutex
	recent  []madeView // newest first
	applied view.Applications
}

// A madeView is a view and the state of the queues that it was made from.
type madeView struct {
	*view.View
	from store.Snapshot
}

func (vs *views) of(file string) *fileViews {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.files[file] == nil {
		recalled := &recall{file: file, git: vs.git}
		snapshot := func(revision string) *document.Document {
			doc := vs.text.Snapshot(file, revision)
			if doc == nil {
				if source := recalled.text(revision, vs.kept); source != "" {
					doc, _ = vs.text.Syntax(file).Parse(source) // What does not parse is no snapshot.
				}
			}
			return doc
		}
		vs.files[file] = &fileViews{resolver: anchor.NewResolver(snapshot), snapshot: snapshot, recall: recalled}
	}
	return vs.files[file]
}

func (vs *views) forget(files ...string) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	for _, file := range files {
		delete(vs.files, file)
	}
}

func (vs *views) get(file string, which text.Choice, look store.Look) (*view.View, error) {
	f := vs.of(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	reading, err := vs.text.Read(file, which)
	if err != nil {
		vs.forget(file)
		return nil, err
	}
	stored, err := look.On(file)
	if err != nil {
		return nil, err
	}
	next := view.View{
		File: file, Doc: reading.Doc, Charset: reading.Charset, Problem: reading.Problem, Unsaved: reading.Unsaved,
		Warnings: stored.Problems(), Resolver: f.resolver,
		Snapshots: f.snapshot,
	}
	if reading.Buffered {
		next.Applied = f.applied
	}
	var earlier []*view.View
	for _, old := range f.recent {
		if old.Doc == next.Doc && old.Charset == next.Charset && old.from == stored && old.Unsaved == next.Unsaved && maps.Equal(old.Applied, next.Applied) {
			return old.View, nil
		}
		earlier = append(earlier, old.View)
	}
	threads := stored.Threads()
	f.recall.expect(threads)
	made := []madeView{{view.New(next, threads, earlier...), stored}}
	if reading.Stale && len(f.recent) > 0 {
		made = append(made, f.recent[0])
	}
	f.recent = made
	return made[0].View, nil
}

// bare returns a file's text with no threads placed, which is all that a new comment needs. Its queues must be readable.
func (vs *views) bare(file string, look store.Look) (*view.View, error) {
	reading, err := vs.text.Read(file, text.UnlessUnsaved)
	if err != nil {
		return nil, err
	}
	_, err = look.On(file)
	return &view.View{File: file, Doc: reading.Doc, Charset: reading.Charset, Problem: reading.Problem, Resolver: vs.of(file).resolver}, err
}

// changeApplied changes which suggestions stand unsaved in a file's buffer. Views keep the map that they were made with.
func (vs *views) changeApplied(file string, change func(view.Applications)) {
	f := vs.of(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	next := view.Applications{}
	maps.Copy(next, f.applied)
	change(next)
	f.applied = next
}

func (vs *views) applied(file string) view.Applications {
	f := vs.of(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.applied
}

// order returns the ids of a file's open threads, from the top of its text on disk.
func (vs *views) order(file string, look store.Look) (ids []string) {
	if v, err := vs.get(file, text.OnDisk, look.OnlyOpen()); err == nil {
		for i := range v.Threads {
			ids = append(ids, v.Threads[i].ID)
		}
	}
	return ids
}
