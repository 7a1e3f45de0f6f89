package anchor

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// Resolver describes and finds the anchors of one file. It is safe for concurrent use.
//
// Keep one for as long as the file is open. It remembers its work on snapshots and on the last
// document, so the next keystroke costs less. A result depends only on the document, the anchor
// and the snapshot.
type Resolver struct {
	snapshot func(revision string) *document.Document
	last     atomic.Pointer[documentLayout]

	mu        sync.Mutex
	snapshots map[string]*cachedLayout
	calls     int
}

type cachedLayout struct {
	*layout
	document func() *document.Document // parses it again, for the few anchors that need more than its layout
	syntax   document.Syntax           // that of the document which it was needed for
	used     int                       // the value of calls when it was last needed
}

// maxIdleSnapshots is how many snapshots are kept beyond those that the last call needed.
const maxIdleSnapshots = 24

// NewResolver returns a Resolver that asks snapshot for the revisions in which
// anchors were described. snapshot returns nil when it has none, and must be safe
// for concurrent use.
func NewResolver(snapshot func(revision string) *document.Document) *Resolver {
	return &Resolver{snapshot: snapshot, snapshots: map[string]*cachedLayout{}}
}

func (r *Resolver) layoutOf(revision string, syntax document.Syntax) *layout {
	r.mu.Lock()
	cached := r.snapshots[revision]
	if cached != nil {
		cached.used = r.calls
	}
	r.mu.Unlock()
	if cached != nil && cached.syntax == syntax {
		return cached.layout
	}
	if r.snapshot == nil || revision == "" {
		return nil
	}
	d := r.snapshot(revision)
	if d == nil || d.Revision() != revision {
		return nil
	}
	l := newLayout(d, nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.snapshots[revision] = &cachedLayout{l, sync.OnceValue(func() *document.Document { return r.snapshot(revision) }), syntax, r.calls}
	return l
}

// isRevisionOf reports whether a revision is that of d. It spares hashing d where the snapshot is known to differ.
func (r *Resolver) isRevisionOf(d *document.Document, revision string) bool {
	r.mu.Lock()
	cached := r.snapshots[revision]
	r.mu.Unlock()
	return (cached == nil || len(cached.source) == len(d.Legible())) && revision == d.Revision()
}

// documentOf returns a snapshot whose layout is cached, or nil.
func (r *Resolver) documentOf(revision string) *document.Document {
	r.mu.Lock()
	cached := r.snapshots[revision]
	r.mu.Unlock()
	if cached == nil {
		return nil
	}
	return cached.document()
}

// forget drops the snapshots that have been idle for longest.
func (r *Resolver) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	var idle []int
	for _, cached := range r.snapshots {
		if cached.used < r.calls {
			idle = append(idle, cached.used)
		}
	}
	if len(idle) > maxIdleSnapshots {
		slices.Sort(idle)
		oldest := idle[len(idle)-maxIdleSnapshots-1]
		maps.DeleteFunc(r.snapshots, func(_ string, cached *cachedLayout) bool { return cached.used <= oldest })
	}
	r.calls++
}

// A documentLayout is the work done on one document. It does not keep that document alive.
type documentLayout struct {
	of weak.Pointer[document.Document]
	*layout

	cells cellIndex

	counting    sync.Once
	lettersName string
	letterMarks []int32 // the offset of every letterStep-th byte of its letters

	indexing sync.Once
	elements *elementIndex
}

// cacheOf cuts d into units, unless it is the document of the last call. A new layout starts from
// the last one's word counts, so a keystroke counts only the units that it changed.
func (r *Resolver) cacheOf(d *document.Document) *documentLayout {
	last := r.last.Load()
	if last == nil || last.of.Value() != d {
		var earlier *layout
		if last != nil {
			earlier = last.layout
		}
		l := newLayout(d, earlier)
		if last != nil && last.counted.Load() {
			l.earlier.Store(last.layout)
		} else if last != nil {
			l.earlier.Store(last.earlier.Load())
		}
		last = &documentLayout{of: weak.Make(d), layout: l, cells: indexCells(d)}
		r.last.Store(last)
	}
	return last
}
