package text

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/site"
)

// Deps is what [Files] needs.
type Deps struct {
	tree.Paths
	FS      *os.Root
	Watcher tree.Watcher
	Now     func() time.Time
	// Snapshot returns the stored text of a revision.
	Snapshot func(revision string) (string, bool)
	// Recheck asks for a file to be looked at again after a delay, as if it had changed then.
	Recheck func(file string, delay time.Duration)
	// Buffered hears of every change to a buffer, and whether it has unsaved edits now.
	Buffered func(file string, unsaved bool)
}

// Files is the texts of a workspace's files. It is safe for concurrent use.
type Files struct {
	deps  Deps
	sites site.Sites

	// mu is never held while a file is read, or a source's mutex is taken.
	mu       sync.Mutex
	sources  map[string]*source
	followed map[string]bool
}

// New returns a workspace's texts. It reads nothing yet.
func New(deps Deps) *Files {
	return &Files{deps: deps, sources: map[string]*source{}, followed: map[string]bool{}}
}

func (f *Files) source(file string) (*source, error) {
	if err := f.admit(file); err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.use(file), nil
}

// admit refuses a name that no document can have, and else watches the file's folder.
func (f *Files) admit(file string) error {
	if !fs.ValidPath(file) || file == "." {
		return fmt.Errorf("%q is not a file in the workspace", file)
	}
	if tree.IsOwn(file) {
		return fmt.Errorf("%s is Sidenote's or git's own file, not a document", file)
	}
	f.deps.Watcher.Add(path.Dir(file))
	return nil
}

// use returns a file's source, and counts it as the last to be asked for. f.mu is held.
func (f *Files) use(file string) *source {
	s := f.sources[file]
	if s == nil {
		s = &source{Deps: &f.deps, file: file}
		f.sources[file], f.followed[file] = s, true
	}
	s.used = f.deps.Now()
	return s
}

// Follow makes a watch report changes to a file that is never read here, such as a page's style sheet.
func (f *Files) Follow(file string) {
	if !fs.ValidPath(file) {
		return
	}
	f.deps.Watcher.Add(path.Dir(file))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followed[file] = true
}

// Followed returns every file that was read or followed.
func (f *Files) Followed() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Keys(f.followed))
}

// Hold keeps a file from being evicted until release is called. A page holds the file that it shows.
func (f *Files) Hold(file string) (release func()) {
	if f.admit(file) != nil {
		return func() {} // Reading it says what is wrong.
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.use(file)
	s.holds.Add(1)
	return func() { s.holds.Add(-1) }
}

// Evict forgets the files that are not held or open in the editor, but for the few that were asked for last. It returns
// their names.
func (f *Files) Evict(few int) (evicted []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range slices.SortedFunc(maps.Values(f.sources), func(a, b *source) int { return b.used.Compare(a.used) }) {
		if s.holds.Load() > 0 {
			continue
		}
		if few--; few < 0 {
			delete(f.sources, s.file)
			evicted = append(evicted, s.file)
		}
	}
	return evicted
}

// A Choice says which of a file's texts to read.
type Choice int

// The choices.
const (
	OnDisk        Choice = iota
	UnlessUnsaved        // the buffer while it has edits of its own, else the disk
	InBuffer             // the buffer if there is one, even when the disk is newer
)

// A Reading is one text of a file.
type Reading struct {
	// Doc is the same pointer for as long as the text is the same. It is empty if there is a Problem.
	Doc     *document.Document
	Problem error
	// Charset is that of the file on disk. Doc's source is always UTF-8.
	Charset charset.Charset
	// Buffered says that it is the editor's text, and Unsaved that the disk has another.
	Buffered, Unsaved bool
	// Stale says that the editor has yet to reload the file, so two texts of it are in use.
	Stale bool
}

// Read returns one of a file's texts, parsed. The error is only for a name that no document can have.
func (f *Files) Read(file string, which Choice) (Reading, error) {
	s, err := f.source(file)
	if err != nil {
		return Reading{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	text, r, unsaved := s.text, Reading{Problem: s.problem}, s.isUnsaved()
	if which == InBuffer && s.buffer != nil || which == UnlessUnsaved && unsaved {
		text, r = s.bufferText(), Reading{Buffered: true, Unsaved: unsaved}
	}
	r.Charset = s.charset
	r.Stale = s.buffer != nil && !unsaved && s.bufferText() != s.text
	if r.Problem == nil {
		r.Doc, r.Problem = s.parse(f.Syntax(file), text, r.Stale)
	}
	if r.Problem != nil {
		r.Doc, _ = document.Parse(document.FormatOf(file), "") // An empty text cannot fail to parse.
	}
	return r, nil
}

// Disk returns a file's text as it is on disk now, without parsing it.
func (f *Files) Disk(file string) (string, error) {
	s, err := f.source(file)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.text, s.problem
}
