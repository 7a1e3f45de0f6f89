package preview

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/since"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// A changeAddress is what a page's query says of the change that it shows. See web/address.js.
type changeAddress struct {
	// diff is "base:REV", "round:BATCH", or "seen:REVISION" for one file against a text that was shown. "" is no change.
	diff  string
	paths []string
	manner
}

// A manner is how a file's change is shown.
type manner struct {
	source   bool // a document as its lines
	unfolded bool // a generated file
	redline.LineOptions
}

func changeAddressOf(query url.Values) changeAddress {
	return changeAddress{query.Get("diff"), query["path"], manner{
		query.Has("source"), query.Has("unfold"), redline.LineOptions{SideBySide: query.Has("split"), IgnoreSpace: query.Has("nospace")},
	}}
}

// key names the change, whichever of its files is shown and how.
func (a changeAddress) key(file string) string {
	if !strings.HasPrefix(a.diff, "seen:") {
		file = ""
	}
	return strings.Join(append([]string{a.diff, file}, a.paths...), "\x00")
}

// A followed is one change, kept up to date for the pages that show it.
type followed struct {
	spec  change.Spec
	round *since.Round // nil against a commit

	mu      sync.Mutex
	last    *change.Change
	problem error
	due     time.Time     // when last is to be read again
	recent  []*comparison // newest first
}

// followedChanges are those that pages have asked for lately, newest first.
type followedChanges struct {
	mu   sync.Mutex
	keys []string
	all  map[string]*followed
	// base is the commit of the last that has one. What a document may load is judged by it.
	base *string
	// ever has the files that any has had, so that the owner's page stays open on a hidden one that is put back.
	ever sync.Map
}

// maxChanges bounds the changes in memory, each with both texts of its files.
const maxChanges = 4

// followChange returns the change that an address names. It reads no file.
func (s *Server) followChange(a changeAddress, file string) (*followed, error) {
	c := &s.changes
	c.mu.Lock()
	defer c.mu.Unlock()
	key := a.key(file)
	if c.all[key] == nil {
		f, err := s.newFollowed(a, file)
		if err != nil {
			return nil, err
		}
		c.all[key] = f
	}
	c.keys = slices.Insert(slices.DeleteFunc(c.keys, func(other string) bool { return other == key }), 0, key)
	if len(c.keys) > maxChanges {
		delete(c.all, c.keys[maxChanges])
		c.keys = c.keys[:maxChanges]
	}
	return c.all[key], nil
}

// lostText names the base of a file whose earlier text is no longer kept.
const lostText = "an earlier text"

func (s *Server) newFollowed(a changeAddress, file string) (f *followed, err error) {
	f = &followed{}
	switch kind, name, _ := strings.Cut(a.diff, ":"); {
	case slices.ContainsFunc(a.paths, func(path string) bool { return !fs.ValidPath(path) }):
		err = errors.New("a path of the change is outside the workspace")
	case kind == "base":
		f.spec = change.Spec{Base: name, Paths: a.paths}
	case kind == "round":
		if f.round, err = s.workspace.Since.Open(name); err == nil {
			f.spec = f.round.Spec
		}
	case kind == "seen":
		f.spec.Since = &change.Earlier{Name: "what you saw", Texts: map[string]string{}}
		if doc, kept := s.workspace.Text.Revision(file, name); kept {
			f.spec.Since.Texts[file] = doc.Source()
		} else {
			f.spec.Since.Name = lostText
		}
	default:
		err = fmt.Errorf("%q names no change", a.diff)
	}
	return f, err
}

// A change is read again every second, or less often if that would take more than a tenth of the time. Watching would
// need a watch on every folder of the working tree, and would still miss the base's branch moving.
const (
	rereadEvery = time.Second
	rereadShare = 10
)

// readChange returns a change as it is now, or with patient as it was a moment ago. The pointer is the same for as long as
// the change is.
func (s *Server) readChange(f *followed, patient bool) (*change.Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if start := time.Now(); !patient || !start.Before(f.due) {
		next, err := s.workspace.Changes.Read(f.spec, f.last)
		if f.problem = err; err == nil {
			s.adopt(f, next)
		}
		f.due = start.Add(max(rereadEvery*9/10, rereadShare*time.Since(start)))
	}
	return f.last, f.problem
}

// adopt is called with f.mu held, or before f is shared.
func (s *Server) adopt(f *followed, next *change.Change) {
	f.last = next
	for _, file := range next.Files {
		s.changes.ever.LoadOrStore(file.Name, true)
	}
	if f.spec.Since == nil {
		s.changes.mu.Lock()
		defer s.changes.mu.Unlock()
		s.changes.base = &next.Base.Commit
	}
}

// startChange follows a change that has just been read, so that its first page need not read it again.
func (s *Server) startChange(spec change.Spec, read *change.Change) {
	query, _ := url.ParseQuery(spec.Query()) // It has just been encoded.
	if f, err := s.followChange(changeAddressOf(query), ""); err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		s.adopt(f, read)
		f.due = time.Now().Add(rereadEvery)
	}
}

// ChangeURL returns the address of a change's first page. It fails for a change with no files.
func (s *Server) ChangeURL(spec change.Spec) (string, error) {
	c, err := s.workspace.Changes.Read(spec, nil)
	if err == nil {
		err = c.Empty()
	}
	if err != nil {
		return "", err
	}
	s.startChange(spec, c)
	return pageURL(s.pageOrigin(), c.First(), spec.Query(), s.keys.owner), nil
}

// trusted returns the commit whose files were let in by someone: the base of the change under review, or else HEAD.
func (s *Server) trusted() string {
	s.changes.mu.Lock()
	defer s.changes.mu.Unlock()
	if s.changes.base != nil {
		return *s.changes.base
	}
	return s.workspace.Git.Now().Commit
}

// mayCompare says why a visitor may not see a change. A guest sees the one that the review was opened on, and rounds.
func (s *Server) mayCompare(by visitor, a changeAddress) error {
	own, _ := url.ParseQuery(s.ownQuery()) // It has just been encoded.
	if by.guest && strings.HasPrefix(a.diff, "base:") && a.key("") != changeAddressOf(own).key("") {
		return errors.New("that change is not part of this review")
	}
	return nil
}

// mayReadChanged reports whether a visitor may read one file of a change. The owner reads all of them, since a change to
// a hidden file, such as a workflow, is one that most needs reading.
func (s *Server) mayReadChanged(by visitor, f *followed, file *change.File) bool {
	if !by.guest {
		return true
	}
	if f.spec.Since != nil {
		return s.mayList(by, file.Name) && (file.OldName == "" || s.mayList(by, file.OldName))
	}
	return !tree.IsHidden(file.Name) && !tree.IsHidden(file.OldName)
}

// fileFor returns the file that a visitor's page is about: one of its change, or else one of the review.
func (s *Server) fileFor(by visitor, a changeAddress, name string) (string, error) {
	if err := s.mayCompare(by, a); err != nil || name == "" {
		return "", err
	}
	if a.diff != "" && !strings.HasPrefix(a.diff, "seen:") {
		f, err := s.followChange(a, name)
		if err != nil {
			return "", err
		}
		c, err := s.readChange(f, true)
		if c == nil {
			return "", err
		}
		file, differs := c.File(name)
		if differs && file.Name == name && !s.mayReadChanged(by, f, file) {
			return "", fmt.Errorf("%s is not part of this review", name)
		}
		if differs && file.Name == name {
			return name, nil
		}
	}
	if _, had := s.changes.ever.Load(name); had && a.diff != "" && !by.guest {
		return name, nil
	}
	return s.files.DocumentFor(by, name)
}

// ownQuery names the change that the server was started on, or is "".
func (s *Server) ownQuery() string {
	if s.options.Change == nil {
		return ""
	}
	return s.options.Change.Spec.Query()
}
