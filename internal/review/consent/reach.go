package consent

import (
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Reach says which files the agent may read and edit: all but those that are hidden or that git ignores, such as .env,
// and those too once a person has opened them for review.
type Reach struct {
	Answers
	// IsIgnored reports whether git ignores a file.
	IsIgnored func(file string) bool
	// IsLink reports whether a name leads to another file.
	IsLink func(file string) bool
}

// isPrivate is false for a plan, which is the agent's own text.
func (r Reach) isPrivate(file string) bool {
	return (!tree.IsPlan(file) || r.IsLink(file)) && (tree.IsHidden(file) || r.IsIgnored(file))
}

// Opened records that a person has opened some files for review.
func (r Reach) Opened(files ...string) {
	for _, file := range files {
		if tree.IsDocument(file) && r.isPrivate(file) {
			_ = r.Allow(File, file) // The person's own work does not depend on it, and the agent is told what is missing.
		}
	}
}

// Check says why a party may not read or edit a file, or returns nil. A person always may.
func (r Reach) Check(by queue.Party, file string) error {
	if by != queue.Agent || !tree.IsDocument(file) || r.Has(File, file) || !r.isPrivate(file) {
		return nil
	}
	return fmt.Errorf("%s is %w; a person must first comment on it, or name it to `sidenote open`", file, ErrPrivate)
}

// ErrPrivate is the cause of a refusal by [Reach.Check].
var ErrPrivate = errors.New("hidden or ignored by git, so it is kept from the agent")
