package change

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// The limits of a change. Past the first it is refused. Past the second, further files are listed without their text.
const (
	MaxFiles = 10_000
	MaxBytes = 256 << 20
)

// Deps is what [Changes] needs.
type Deps struct {
	FS  *os.Root
	Git *git.Tracker
	// Documents lists the workspace's, for one that has no repository.
	Documents func() ([]string, error)
	// Parse reads a text as one of a file's.
	Parse func(file, text string) (*document.Document, error)
}

// Changes reads a workspace's changes. It is safe for concurrent use.
type Changes struct{ deps Deps }

// New returns a workspace's changes. It reads nothing yet.
func New(deps Deps) Changes { return Changes{deps} }

// A Spec names a change.
type Spec struct {
	// Base is a revision, whose merge base with HEAD is compared. "" is the default branch.
	Base string
	// Since takes the place of Base.
	Since *Earlier
	// Paths are the files and folders to look in. Without any, it is the whole workspace.
	Paths []string
}

// A Change is the files that differ from a base. It never changes.
type Change struct {
	Base  git.Base
	Files []*File // by name

	read *reading
}

// Read returns a change as it is now. It reuses what still holds of last, which may be nil.
func (c Changes) Read(spec Spec, last *Change) (*Change, error) {
	if spec.Since != nil {
		return c.readSince(spec.Since, spec.Paths, last)
	}
	checkout := c.deps.Git.Now()
	base, err := checkout.Base(spec.Base)
	if err != nil {
		return nil, err
	}
	entries, err := checkout.Touched(base.Commit, spec.Paths...)
	if err != nil {
		return nil, err
	}
	for _, name := range spec.Paths {
		_, missing := c.deps.FS.Lstat(name)
		if missing != nil && last == nil && !slices.ContainsFunc(entries, func(e git.Entry) bool { return tree.Within(e.File, name) }) {
			return nil, disk.Named(name, missing)
		}
	}
	return c.compare(checkout, base, entries, nil, last)
}

// File returns the file that has a name now or, failing that, had it in the base.
func (c *Change) File(name string) (*File, bool) {
	i, found := slices.BinarySearchFunc(c.Files, name, func(f *File, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		i = slices.IndexFunc(c.Files, func(f *File) bool { return f.OldName == name })
	}
	if i < 0 || name == "" {
		return nil, false
	}
	return c.Files[i], true
}

// Names returns the names of its files.
func (c *Change) Names() []string {
	names := make([]string, len(c.Files))
	for i, f := range c.Files {
		names[i] = f.Name
	}
	return names
}

// Empty says that a change has no files, and what to try. It returns nil if it has some.
func (c *Change) Empty() error {
	switch {
	case len(c.Files) > 0:
		return nil
	case c.Base.Name == "HEAD":
		return errors.New("nothing has changed since the last commit; to review commits, give a base such as --base HEAD~1")
	}
	return fmt.Errorf("nothing has changed against %s (%.7s)", c.Base.Name, c.Base.Commit)
}

// Documents parses both sides of a file that is not opaque. The side that an added or a deleted file lacks is empty. Both
// are read as the name that it has now says, or as lines if either cannot be, or has too many elements.
func (c Changes) Documents(f *File) (before, after *document.Document) {
	before, badBefore := c.deps.Parse(f.Name, f.Before)
	after, badAfter := c.deps.Parse(f.Name, f.After)
	if badBefore != nil || badAfter != nil || IsCrowded(before) || IsCrowded(after) {
		return AsLines(f.Before), AsLines(f.After)
	}
	return before, after
}

// maxCompared is how many elements of a document are compared as they render. Each takes about 1.5 KB meanwhile.
const maxCompared = 200_000

// IsCrowded reports whether a document has too many elements to be compared as it renders.
func IsCrowded(doc *document.Document) bool {
	_, has := doc.Element(maxCompared)
	return has && doc.Format() != document.Plain
}

// AsLines reads a text as code. One that is too large for that, as after decoding, is empty.
func AsLines(text string) *document.Document {
	doc, err := document.Parse(document.Plain, text)
	if err != nil {
		return AsLines("")
	}
	return doc
}
