package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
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

// takesID gives a command that names threads its completions, and --in.
func (a *app) takesID(cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = a.completeID
	cmd.Flags().StringVar(&a.inFile, "in", "", "the thread's `FILE`, when two hold its id")
	return cmd
}

// chosenFile returns the file that --in names, or "".
func (a *app) chosenFile(ws *review.Workspace) (string, error) {
	if a.inFile == "" {
		return "", nil
	}
	return ws.Rel(a.inFile)
}

// lookup finds the thread that an ID on the command line names.
func (a *app) lookup(ws *review.Workspace, name string) (store.Key, error) {
	in, err := a.chosenFile(ws)
	if err != nil {
		return store.Key{}, err
	}
	return ws.Lookup(name, in)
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
	return ws.User()
}

// A partyFlag takes agent or human.
type partyFlag queue.Party

func (p *partyFlag) String() string { return string(*p) }
func (p *partyFlag) Type() string   { return "agent|human" }
func (p *partyFlag) Set(value string) error {
	if party := queue.Party(value); party != queue.Agent && party != queue.Human {
		return errors.New("it must be agent or human")
	}
	*p = partyFlag(value)
	return nil
}

// printJSON writes as encoding/json does, but as it goes: a long list is never whole in memory.
func printJSON(out io.Writer, value any) error {
	return json.MarshalEncode(jsontext.NewEncoder(out, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false)), value)
}

// pathFromHere returns a function that names files as they are reached from the current folder.
func pathFromHere(ws *review.Workspace) func(file string) string {
	here, _ := os.Getwd() // Without one, paths are shown in full.
	here, _ = filepath.EvalSymlinks(here)
	return func(file string) string {
		if rel, err := filepath.Rel(here, ws.Abs(file)); err == nil {
			return rel
		}
		return ws.Abs(file)
	}
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
}
