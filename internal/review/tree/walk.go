package tree

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// dependencies are folders that hold other people's files, often very many, or a test's.
var dependencies = []string{"node_modules", "bower_components", "vendor", "venv", "site-packages", "__pycache__", "testdata"}

// IsSkipped reports whether a walk passes over a folder of this name.
func IsSkipped(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(dependencies, name)
}

// Walk calls visit for each file below a folder, outside hidden and dependency folders and nested workspaces. It
// follows no link to a folder, and passes over a subfolder that cannot be read.
func (t *Tree) Walk(dir string, visit func(file string)) error {
	if context.Cause(t.lifetime) != nil || !fs.ValidPath(dir) {
		return nil
	}
	f, err := os.Open(t.Abs(dir))
	if err != nil {
		return disk.Named(dir, err)
	}
	entries, err := f.ReadDir(-1)
	_ = f.Close()
	isMarker := func(entry fs.DirEntry) bool { return entry.Name() == ".git" || entry.Name() == state.Name }
	if slices.ContainsFunc(entries, isMarker) && t.NestedRoot(dir) == dir {
		t.nested.Store(dir, true)
		return nil
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() && !IsSkipped(name):
			_ = t.Walk(path.Join(dir, name), visit)
		case !entry.IsDir() && dir == ".":
			visit(name)
		case !entry.IsDir():
			visit(dir + "/" + name)
		}
	}
	return disk.Named(dir, err)
}

// Nested returns the workspaces inside this one that walks have come upon.
func (t *Tree) Nested() (dirs []string) {
	for dir := range t.nested.Range {
		if t.NestedRoot(dir.(string)) == dir {
			dirs = append(dirs, dir.(string))
		}
	}
	return slices.Sorted(slices.Values(dirs))
}
