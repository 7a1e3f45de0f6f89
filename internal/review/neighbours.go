package review

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// neighbours returns the servers of the workspaces around this one: above it, nested in it, and the repository's other
// worktrees. An agent that finds no server here has mostly been started in the wrong one of them.
func (w *Workspace) neighbours() (found []runs.Neighbour) {
	roots := w.Git.Now().Worktrees()
	for dir := w.Root(); dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		roots = append(roots, dir)
	}
	_ = w.Tree.Walk(".", func(string) {}) // What cannot be read has no server to name.
	for _, dir := range w.Tree.Nested() {
		roots = append(roots, w.Abs(dir))
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		if dir, err := os.OpenRoot(root); err == nil {
			if servers := state.New(dir).Everyone().Servers; len(servers) > 0 && root != w.Root() {
				found = append(found, runs.Neighbour{Root: root, Server: servers[0]})
			}
			_ = dir.Close()
		}
	}
	return found
}
