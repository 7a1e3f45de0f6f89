package sharing

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Deps is what [Sharing] needs.
type Deps struct {
	FS    *os.Root
	State *state.Dir
	Store *store.Store
	Git   *git.Tracker
}

// Sharing shares a workspace's files. It has no state of its own.
type Sharing struct{ deps Deps }

// New returns the sharing of a workspace.
func New(deps Deps) Sharing { return Sharing{deps} }

// readers is said before or with every share.
const readers = "Whoever can read the repository will be able to read these comments and replies, the text that they quote, " +
	"and each author's name and email address. Later comments on a shared file are shared too."

// Notice returns what a person should know about sharing some files, a sentence or two each: who can read what, and how to
// keep the queues out of a published site.
func (s Sharing) Notice(files ...string) []string {
	notice := []string{readers}
	for _, file := range files {
		advice := []string{s.siteAdvice(file)}
		if log := path.Join(path.Dir(file), queue.LogNames(path.Base(file))[0]); s.deps.Git.Now().IsIgnored(log) {
			advice = append(advice, "Git ignores "+log+", so no clone gets it until you remove that rule.")
		}
		for _, line := range advice {
			if line != "" && !slices.Contains(notice, line) {
				notice = append(notice, line)
			}
		}
	}
	return notice
}

// Check says why a file cannot be shared, or returns nil.
func (s Sharing) Check(file string) error {
	if _, err := disk.Regular(s.deps.FS, file); err != nil {
		return err
	}
	if !tree.IsDocument(file) || queue.IsLog(path.Base(file)) {
		return fmt.Errorf("%s is not a document", file)
	}
	return s.deps.Store.CheckShareable(file)
}

// A Result says what was shared.
type Result struct {
	Threads int      `json:"threads"` // how many were private until now
	Notice  []string `json:"notice"`
}

// Share moves the private threads of some files to the queues beside them: those of all the files, or of none.
func (s Sharing) Share(ctx context.Context, by queue.Author, files ...string) (Result, error) {
	if by.Kind == queue.Agent {
		return Result{}, errors.New("only a person can share a review")
	}
	for _, file := range files {
		if err := s.Check(file); err != nil {
			return Result{}, err
		}
	}
	result := Result{Notice: s.Notice(files...)}
	err := s.deps.State.Locked(ctx, func(tx *state.Tx) (err error) {
		if result.Threads, err = s.deps.Store.Share(tx, by, files...); err != nil {
			return err
		}
		if err := s.writeAttributes(); err != nil {
			result.Notice = append(result.Notice, fmt.Sprintf("Add the line `%s` to .gitattributes yourself: %v.", Attributes, err))
		}
		return nil
	})
	return result, err
}
