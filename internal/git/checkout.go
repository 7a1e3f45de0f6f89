package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// A Checkout is what a worktree has checked out at one moment. It remembers git's answers, so each question costs one
// call until git next changes something. It is safe for concurrent use.
type Checkout struct {
	Repo
	// Dir is the worktree's own git folder, and Common the one that all worktrees share. They are empty outside a repository.
	Dir, Common string
	// Commit is empty before the first one, and Branch on a detached HEAD.
	Commit, Branch string

	stamps  disk.Stamps
	answers sync.Map
}

// A Tracker gives the current [Checkout] of a repository's top folder. It is safe for concurrent use.
type Tracker struct {
	repo Repo

	mu   sync.Mutex
	last *Checkout
}

// Track returns the tracker of a folder. It runs nothing yet.
func Track(dir string) *Tracker { return &Tracker{repo: At(dir)} }

// Now returns the checkout. It runs git only if one of git's files has changed.
func (t *Tracker) Now() *Checkout {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last == nil || !t.last.stamps.Hold() {
		t.last = t.read(cmp.Or(t.last, &Checkout{}))
	}
	return t.last
}

func (t *Tracker) read(last *Checkout) *Checkout {
	dotGit := filepath.Join(t.repo.dir, ".git")
	// The stamps are taken first, so that a change during the call shows next time.
	dir, common := cmp.Or(last.Dir, dotGit), cmp.Or(last.Common, dotGit)
	c := &Checkout{Repo: t.repo, stamps: stampsOf(dir, common)}
	if _, err := os.Lstat(dotGit); err != nil {
		return c
	}
	// Before the first commit it fails at HEAD, having printed the folders.
	said := t.repo.lines("rev-parse", "--show-cdup", "--absolute-git-dir", "--git-common-dir", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if len(said) < 2 || !filepath.IsAbs(said[0]) { // Below the top of a repository, the first line is "../".
		return c
	}
	if c.Dir, c.Common = filepath.Clean(said[0]), filepath.Clean(said[1]); !filepath.IsAbs(c.Common) {
		c.Common = filepath.Join(t.repo.dir, c.Common)
	}
	ref := ""
	if len(said) >= 4 {
		c.Commit, ref = said[2], said[3]
	} else {
		ref = t.repo.line("symbolic-ref", "--quiet", "HEAD")
	}
	if branch, attached := strings.CutPrefix(ref, "refs/heads/"); attached {
		c.Branch = branch
	}
	if c.Dir != dir || c.Common != common {
		c.stamps = stampsOf(c.Dir, c.Common)
	}
	return c
}

func stampsOf(dir, common string) disk.Stamps {
	var paths []string
	for _, name := range []string{"HEAD", "index", "logs/HEAD", "reftable"} {
		paths = append(paths, filepath.Join(dir, name))
	}
	for _, name := range []string{"config", "packed-refs", "refs/heads", "worktrees"} {
		paths = append(paths, filepath.Join(common, name))
	}
	return disk.StampsOf(paths...)
}

// once remembers the answer to a question.
func once[T any](c *Checkout, question string, ask func() T) T {
	answer, _ := c.answers.LoadOrStore(question, sync.OnceValue(ask))
	return answer.(func() T)()
}

// Setting returns a value of git's configuration, or "".
func (c *Checkout) Setting(name string) string {
	return once(c, "setting "+name, func() string { return c.line("config", "--get", name) })
}

// Busy reports whether git is in the middle of changing the worktree.
func (c *Checkout) Busy() bool {
	_, err := os.Lstat(filepath.Join(c.Dir, "index.lock"))
	return c.Dir != "" && err == nil
}

// Worktrees returns the folders of the repository's worktrees.
func (c *Checkout) Worktrees() (dirs []string) {
	if c.Dir == "" {
		return nil
	}
	for _, line := range c.lines("worktree", "list", "--porcelain") {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok {
			dirs = append(dirs, filepath.Clean(dir))
		}
	}
	return dirs
}
