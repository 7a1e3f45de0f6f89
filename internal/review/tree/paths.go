package tree

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// Paths converts between a workspace's files and the operating system's paths.
type Paths struct{ root string }

// At returns the paths of the workspace at root.
func At(root string) (Paths, error) {
	resolved, err := resolve(root)
	return Paths{resolved}, err
}

// Root returns the workspace's folder, with symbolic links resolved.
func (p Paths) Root() string { return p.root }

// Abs returns a file's path in the operating system.
func (p Paths) Abs(file string) string { return filepath.Join(p.root, filepath.FromSlash(file)) }

// Rel turns a path of the operating system, which need not exist, into a file of the workspace.
// All the links to one file give the same answer.
func (p Paths) Rel(path string) (string, error) {
	resolved, err := resolve(path)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(p.root, resolved)
	if err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s is outside the workspace %s", path, p.root)
	}
	return filepath.ToSlash(rel), nil
}

// IsDocument reports whether a name can be a file under review. Git's and Sidenote's own files cannot.
func IsDocument(file string) bool { return fs.ValidPath(file) && file != "." && !IsOwn(file) }

// Plans is the folder of the plans, which are the only documents in .sidenote.
const Plans = state.Name + "/" + state.Plans

// IsPlan reports whether a file is a plan that an agent has handed over.
func IsPlan(file string) bool {
	dir, name := path.Split(file)
	return dir == Plans+"/" && path.Ext(name) == ".md" && !strings.HasPrefix(name, ".")
}

// IsOwn reports whether a file or folder lies in .git or .sidenote, and is not a plan or their folder.
func IsOwn(file string) bool {
	return file != Plans && !IsPlan(file) && slices.ContainsFunc(strings.Split(strings.ToLower(file), "/"), func(step string) bool {
		return step == ".git" || step == state.Name
	})
}

// IsHidden reports whether a file's name, or that of a folder above it, starts with a dot.
func IsHidden(file string) bool { return file != "." && strings.Contains("/"+file, "/.") }

// Within reports whether a file is top, or lies below it.
func Within(file, top string) bool {
	return top == "." || file == top || strings.HasPrefix(file, top+"/")
}

// NestedRoot returns the innermost folder, at or above a file and below the root, that is a workspace of its own, or "".
// That is a submodule, a worktree or a clone; outside a repository, also a folder with its own .sidenote.
func (p Paths) NestedRoot(file string) string {
	has := func(dir, marker string) bool {
		_, err := os.Lstat(filepath.Join(p.Abs(dir), marker))
		return err == nil
	}
	for dir := file; dir != "." && fs.ValidPath(dir); dir = path.Dir(dir) {
		if has(dir, ".git") || has(dir, state.Name) && !has(".", ".git") {
			return dir
		}
	}
	return ""
}
