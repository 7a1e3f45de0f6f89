package journal

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

const (
	// folder holds the journals, in git's common folder.
	folder = "sidenote"
	// main names the journal of the main worktree. A linked one names its own in nameFile, in its git folder, so that a
	// new worktree with the name of a removed one starts afresh.
	main     = "main"
	nameFile = "sidenote-journal"
)

// A Journal is one worktree's. The zero Journal is empty, and takes nothing.
type Journal struct {
	dir string
	// name is the file that must name dir before a linked worktree's first write.
	name string
}

// Of returns the journal of a checkout. It creates nothing.
func Of(c *git.Checkout) Journal {
	switch c.Dir {
	case "":
		return Journal{}
	case c.Common:
		return Journal{dir: filepath.Join(c.Common, folder, main)}
	}
	if name := nameIn(c.Dir); name != "" {
		return Journal{dir: filepath.Join(c.Common, folder, name)}
	}
	return Journal{filepath.Join(c.Common, folder, "worktree-"+strings.ToLower(rand.Text()[:12])), filepath.Join(c.Dir, nameFile)}
}

func nameIn(gitDir string) string {
	name, _ := os.ReadFile(filepath.Join(gitDir, nameFile))
	if !filepath.IsLocal(string(name)) {
		return ""
	}
	return string(name)
}

// Removed returns the journals of the repository's worktrees that are gone.
func Removed(c *git.Checkout) (removed []Journal) {
	journals, _ := os.ReadDir(filepath.Join(c.Common, folder))
	if c.Dir == "" || !slices.ContainsFunc(journals, func(entry fs.DirEntry) bool { return entry.Name() != main }) {
		return nil
	}
	inUse := map[string]bool{main: true, nameIn(c.Dir): true}
	worktrees, _ := os.ReadDir(filepath.Join(c.Common, "worktrees"))
	for _, entry := range worktrees {
		gitDir := filepath.Join(c.Common, "worktrees", entry.Name())
		link, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		dotGit := strings.TrimSpace(string(link))
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(gitDir, dotGit)
		}
		if _, err := os.Lstat(dotGit); err == nil {
			inUse[nameIn(gitDir)] = true
		}
	}
	for _, entry := range journals {
		if entry.IsDir() && !inUse[entry.Name()] {
			removed = append(removed, Journal{dir: filepath.Join(c.Common, folder, entry.Name())})
		}
	}
	return removed
}

// Exists reports whether there is a repository to keep the journal in.
func (j Journal) Exists() bool { return j.dir != "" }

// Read returns a file of the journal, such as runs.json.
func (j Journal) Read(name string) ([]byte, error) {
	if !j.Exists() {
		return nil, fs.ErrNotExist
	}
	return os.ReadFile(filepath.Join(j.dir, name))
}

// Write replaces a file of the journal.
func (j Journal) Write(_ *state.Tx, name string, data []byte) {
	if j.prepare(filepath.Dir(name)) != nil {
		return
	}
	// It is not synced, since the original is.
	temp := filepath.Join(j.dir, "next.tmp")
	if os.WriteFile(temp, data, 0o600) != nil || robustio.Rename(temp, filepath.Join(j.dir, name)) != nil {
		_ = os.Remove(temp)
	}
}

// Names returns those of the files in one of the journal's folders.
func (j Journal) Names(sub string) (names []string) {
	if !j.Exists() {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(j.dir, sub))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Remove deletes a file of the journal.
func (j Journal) Remove(_ *state.Tx, name string) {
	if j.Exists() {
		_ = os.Remove(filepath.Join(j.dir, name))
	}
}

func (j Journal) prepare(sub string) error {
	if !j.Exists() {
		return fs.ErrNotExist
	}
	if j.name != "" {
		if err := os.WriteFile(j.name, []byte(filepath.Base(j.dir)), 0o666); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Join(j.dir, sub), 0o700)
}

// Expire deletes the journal if it was last written before a time.
func (j Journal) Expire(_ *state.Tx, before time.Time) {
	if info, err := os.Stat(j.dir); err == nil && info.ModTime().Before(before) {
		_ = os.RemoveAll(j.dir)
	}
}
