package preview

import (
	"errors"
	"net/url"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// What a visitor may read and change, beyond what the review's [FileSet] says.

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
		c, err := s.readChange(f, recent)
		if c == nil {
			return "", err
		}
		if file, differs := c.File(name); differs && file.Name == name {
			if !s.mayReadChanged(by, f, file) {
				return "", notInReview(name)
			}
			return name, nil
		}
	}
	if _, had := s.changes.ever.Load(name); had && a.diff != "" && !by.guest {
		return name, nil
	}
	return s.files.DocumentFor(by, name)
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

// mayList reports whether a visitor may read a file's threads, which quote it. A guest reads only what has a page.
func (s *Server) mayList(by visitor, file string) bool {
	if !by.guest {
		return true
	}
	_, err := s.files.DocumentFor(by, file)
	return err == nil
}

// checkOwn refuses a guest a change to somebody else's comment, which would go on under that person's name.
func (s *Server) checkOwn(by visitor, key store.Key) error {
	if t, found := s.workspace.Store.Get(key); found && by.guest && (by.Email == "" || t.Author.Email != by.Email) {
		return errors.New("a guest can only change their own comments")
	}
	return nil
}
