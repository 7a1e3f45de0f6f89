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

	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/since"
)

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
	// base is the commit that the change read last is against. What a document may load is judged by it.
	base *string
	// ever has every file that has been in a change. When a hidden file stops differing, the owner's page stays open on it.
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

// A maxAge says how old a reading of a change may be.
type maxAge int

const (
	fresh  maxAge = iota // git is asked now
	recent               // the last reading will do until it is due
)

// readChange returns a change. The pointer is the same for as long as the change is.
func (s *Server) readChange(f *followed, age maxAge) (*change.Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if start := time.Now(); age == fresh || !start.Before(f.due) {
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

// trusted returns the commit whose files were let in by someone: the base of the change under review, or else HEAD.
func (s *Server) trusted() string {
	s.changes.mu.Lock()
	defer s.changes.mu.Unlock()
	if s.changes.base != nil {
		return *s.changes.base
	}
	return s.workspace.Git.Now().Commit
}
