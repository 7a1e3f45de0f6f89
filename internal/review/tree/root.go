package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// FindRoot returns the workspace of files or folders: the nearest ancestor with .git, else the
// nearest with .sidenote, else the current folder if they lie below it, else the folder that holds them all. The home
// folder's .sidenote is never inherited.
func FindRoot(path string, more ...string) (string, error) {
	root, marked, err := rootOf(path)
	for _, other := range more {
		if err != nil {
			break
		}
		var next string
		var nextMarked bool
		if next, nextMarked, err = rootOf(other); err != nil || next == root {
			continue
		}
		if marked || nextMarked {
			return "", fmt.Errorf("%s and %s are in different workspaces; name one with --root", path, other)
		}
		for root != filepath.Dir(root) && !holds(root, next) {
			root = filepath.Dir(root)
		}
	}
	return root, err
}

func rootOf(path string) (root string, marked bool, err error) {
	start, err := resolve(path)
	if err != nil {
		return "", false, err
	}
	for start != filepath.Dir(start) {
		if info, err := os.Stat(start); err == nil && info.IsDir() {
			break
		}
		start = filepath.Dir(start)
	}
	if root, isPlans := strings.CutSuffix(start, filepath.FromSlash("/"+Plans)); isPlans {
		return root, true, nil
	}
	home, _ := os.UserHomeDir() // Without one, nothing is excluded.
	if home != "" {
		home, _ = resolve(home)
	}
	for _, marker := range []string{".git", state.Name} {
		for dir, below := start, ""; dir != below; dir, below = filepath.Dir(dir), dir {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil && (marker == ".git" || dir != home) {
				return dir, true, nil
			}
		}
	}
	// So that `sidenote add docs/a.md` and then `sidenote list` mean one workspace.
	if here, err := resolve("."); err == nil && holds(here, start) && !holds(here, cmp.Or(home, here)) {
		return here, false, nil
	}
	return start, false, nil
}

// holds reports whether a path is a folder, or lies below it.
func holds(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// resolve makes a path absolute, and follows the links in as much of it as exists.
func resolve(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(abs)
	if parent := filepath.Dir(abs); errors.Is(err, fs.ErrNotExist) && parent != abs {
		resolved, err = resolve(parent)
		return filepath.Join(resolved, filepath.Base(abs)), err
	}
	return resolved, disk.Named(path, err)
}
