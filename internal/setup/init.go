// Package setup gets a user started: init, doctor and demo.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/sharing"
)

// An Update is one file as it is and as init would leave it.
type Update struct {
	File          string
	Before, After string
}

// Diff returns the update as a unified diff.
func (u Update) Diff() string { return udiff.Unified("a/"+u.File, "b/"+u.File, u.Before, u.After) }

// Note says what a person would not expect of the update, or returns "".
func (u Update) Note() string {
	if block, err := findBlock(u.Before); err == nil && len(block.own) > 0 {
		return fmt.Sprintf("kept %s that you added to Sidenote's block, just below it", handoff.Count(len(block.own), "line"))
	}
	if u.File == ".codex/hooks.json" {
		return "Codex runs it once you have trusted it in /hooks"
	}
	return ""
}

// Write makes the update. It keeps the file's mode.
func (u Update) Write(ws *review.Workspace) error {
	root, err := os.OpenRoot(ws.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	mode := fs.FileMode(0o644)
	if info, err := root.Stat(u.File); err == nil {
		mode = info.Mode().Perm()
	}
	if err := root.MkdirAll(path.Dir(u.File), 0o777); err != nil {
		return disk.Named(u.File, err)
	}
	return disk.Replace(root, u.File, u.After, mode, nil)
}

// Options say what init sets up besides AGENTS.md or CLAUDE.md, .mcp.json and .gitattributes.
type Options struct {
	// Agents are names from [Agents]. With none, they are those whose files the repository has.
	Agents []string
	// Hooks has each of them show its plans for review. If the repository has no such agent, those on PATH are set up.
	Hooks bool
}

// Updates returns what init would change: nothing when it has been run, or when any file is refused.
func Updates(ws *review.Workspace, o Options) ([]Update, error) {
	r := repo{ws}
	chosen, err := r.chosen(o)
	if err != nil {
		return nil, err
	}
	steps := r.basics()
	for _, a := range chosen {
		if steps = append(steps, a.steps(r)...); o.Hooks {
			steps = append(steps, a.hook...)
		}
	}
	return r.updates(append(steps, mergeRule))
}

var mergeRule = step{".gitattributes", func(text string) (string, error) { return sharing.WithAttributes(text), nil }}

// basics returns the steps that serve any agent.
func (r repo) basics() (steps []step) {
	for _, name := range r.instructions() {
		steps = append(steps, step{name, withBlock})
	}
	return append(steps, step{".mcp.json", withServer})
}

// updates returns what some steps would do. Several may edit one file, also through a link.
func (r repo) updates(steps []step) (all []Update, err error) {
	for _, s := range steps {
		file, before, err := read(r.Workspace, s.file)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(all, func(u Update) bool { return u.File == file })
		if i < 0 {
			i, all = len(all), append(all, Update{file, before, before})
		}
		if all[i].After, err = s.edit(all[i].After); err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed", s.file, err)
		}
	}
	return slices.DeleteFunc(all, func(u Update) bool { return u.After == u.Before }), nil
}

// read returns the file that a name leads to, and its text; none if it is missing.
func read(ws *review.Workspace, name string) (file, text string, err error) {
	if file, err = ws.Rel(ws.Abs(name)); err != nil {
		return "", "", err
	}
	if strings.HasPrefix(strings.ToLower(file), ".git/") {
		return "", "", fmt.Errorf("%s is a link into .git", name)
	}
	root, err := os.OpenRoot(ws.Root())
	if err != nil {
		return "", "", err
	}
	defer root.Close()
	data, err := disk.Read(root, file, document.MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return file, "", nil
	case !utf8.Valid(data):
		return "", "", fmt.Errorf("%s is not UTF-8", name)
	}
	return file, string(data), err
}

// inLineEndsOf writes text with the line ends that a file uses.
func inLineEndsOf(file, text string) string {
	if strings.Contains(file, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func appended(file, gap, text string) string {
	if file == "" {
		gap = ""
	} else if !strings.HasSuffix(file, "\n") {
		gap += "\n"
	}
	return file + inLineEndsOf(file, gap+text+"\n")
}
