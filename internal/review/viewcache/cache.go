package viewcache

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

// A Cache is a workspace's recent views. It is safe for concurrent use.
type Cache struct {
	text *text.Files
	git  *git.Tracker
	kept func(revision string) bool

	mu    sync.Mutex
	files map[string]*fileViews
}

// New returns an empty cache. kept reports whether a revision has a snapshot.
func New(texts *text.Files, tracker *git.Tracker, kept func(revision string) bool) *Cache {
	return &Cache{text: texts, git: tracker, kept: kept, files: map[string]*fileViews{}}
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
	from store.Contents
}

func (c *Cache) of(file string) *fileViews {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files[file] == nil {
		recalled := &recall{file: file, git: c.git}
		snapshot := func(revision string) *document.Document {
			doc := c.text.Snapshot(file, revision)
			if doc == nil {
				if source := recalled.text(revision, c.kept); source != "" {
					doc, _ = c.text.Syntax(file).Parse(source) // What does not parse is no snapshot.
				}
			}
			return doc
		}
		c.files[file] = &fileViews{resolver: anchor.NewResolver(snapshot), snapshot: snapshot, recall: recalled}
	}
	return c.files[file]
}

// Forget drops all that is kept of some files.
func (c *Cache) Forget(files ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, file := range files {
		delete(c.files, file)
	}
}

// Get returns one of a file's texts with its threads placed: the same pointer as last time, if nothing has changed.
func (c *Cache) Get(file string, which text.Choice, look store.Look) (*view.View, error) {
	f := c.of(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	reading, err := c.text.Read(file, which)
	if err != nil {
		c.Forget(file)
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

// Bare returns a file's text with no threads placed, which is all that a new comment needs. Its queues must be readable.
func (c *Cache) Bare(file string, look store.Look) (*view.View, error) {
	reading, err := c.text.Read(file, text.UnlessUnsaved)
	if err != nil {
		return nil, err
	}
	_, err = look.On(file)
	return &view.View{File: file, Doc: reading.Doc, Charset: reading.Charset, Problem: reading.Problem, Resolver: c.of(file).resolver}, err
}

// ChangeApplied changes which suggestions stand unsaved in a file's buffer. Views keep the map that they were made with.
func (c *Cache) ChangeApplied(file string, change func(view.Applications)) {
	f := c.of(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	next := view.Applications{}
	maps.Copy(next, f.applied)
	change(next)
	f.applied = next
}

// Applied returns the suggestions that stand unsaved in a file's buffer. The map must not be changed.
func (c *Cache) Applied(file string) view.Applications {
	f := c.of(file)
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.applied
}

// Order returns the ids of a file's open threads, from the top of its text on disk.
func (c *Cache) Order(file string, look store.Look) (ids []string) {
	if v, err := c.Get(file, text.OnDisk, look.OnlyOpen()); err == nil {
		for i := range v.Threads {
			ids = append(ids, v.Threads[i].ID)
		}
	}
	return ids
}
