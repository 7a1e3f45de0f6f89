package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An app holds the flags that all commands share, and the workspace that one of them opened.
type app struct {
	root   string
	as     partyFlag
	inFile string // --in, of the commands that take an ID
	opened *review.Workspace
}

// workspace opens the workspace of some paths, or of the current folder.
func (a *app) workspace(paths ...string) (*review.Workspace, error) {
	if a.root != "" || len(paths) == 0 {
		paths = []string{cmp.Or(a.root, ".")}
		if _, err := os.ReadDir(paths[0]); err != nil {
			return nil, disk.Named(paths[0], err)
		}
	}
	root, err := tree.FindRoot(paths[0], paths[1:]...)
	if err == nil {
		a.opened, err = review.Open(root)
	}
	return a.opened, err
}

// files opens the workspace of some paths, and names them as it does.
func (a *app) files(paths ...string) (*review.Workspace, []string, error) {
	ws, err := a.workspace(paths...)
	files := make([]string, len(paths))
	for i := 0; i < len(paths) && err == nil; i++ {
		files[i], err = ws.Rel(paths[i])
	}
	return ws, files, err
}

// existing is files for paths that must be there. A plan that `git clean` took is put back first.
func (a *app) existing(paths ...string) (*review.Workspace, []string, error) {
	ws, files, err := a.files(paths...)
	if err == nil && slices.ContainsFunc(files, tree.IsPlan) {
		ws.Plans.Restore()
	}
	for _, name := range paths {
		if _, err := os.Stat(name); err != nil {
			return nil, nil, disk.Named(name, err)
		}
	}
	return ws, files, err
}

// in makes a command's action out of a function that needs the current folder's workspace.
func (a *app) in(f func(cmd *cobra.Command, ws *review.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ws, err := a.workspace()
		if err != nil {
			return err
		}
		return f(cmd, ws, args)
	}
}

func (a *app) close() {
	if a.opened != nil {
		_ = a.opened.Close() // All that it wrote is synced.
	}
}

func (a *app) author(ws *review.Workspace) queue.Author {
	if queue.Party(a.as) == queue.Agent {
		return store.Agent
	}
	return ws.People.User()
}
