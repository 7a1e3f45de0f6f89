// Package setup gets a user started: init, doctor and demo.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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

// A Change is one file as it is and as init would leave it.
type Change struct {
	File          string
	Before, After string
}

// Diff returns the change as a unified diff.
func (c Change) Diff() string { return udiff.Unified("a/"+c.File, "b/"+c.File, c.Before, c.After) }

// Note says what a person would not expect of the change, or returns "".
func (c Change) Note() string {
	if block, err := findBlock(c.Before); err == nil && len(block.own) > 0 {
		return fmt.Sprintf("kept %s that you added to Sidenote's block, just below it", handoff.Count(len(block.own), "line"))
	}
	return ""
}

// Write makes the change. It keeps the file's mode.
func (c Change) Write(ws *review.Workspace) error {
	root, err := os.OpenRoot(ws.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	mode := fs.FileMode(0o644)
	if info, err := root.Stat(c.File); err == nil {
		mode = info.Mode().Perm()
	}
	return disk.Replace(root, c.File, c.After, mode, nil)
}

// Plan returns what init would change: nothing when it has been run, or when any file is refused.
func Plan(ws *review.Workspace) ([]Change, error) {
	edits := map[string]func(string) (string, error){
		"AGENTS.md": withBlock, "CLAUDE.md": withBlock, ".mcp.json": withServer,
		".gitattributes": func(text string) (string, error) { return sharing.WithAttributes(text), nil },
	}
	var changes []Change
	for _, name := range append(instructionFiles(ws), ".mcp.json", ".gitattributes") {
		file, before, err := read(ws, name)
		if err != nil {
			return nil, err
		}
		after, err := edits[name](before)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was changed", name, err)
		}
		linked := slices.ContainsFunc(changes, func(c Change) bool { return c.File == file })
		if after != before && !linked {
			changes = append(changes, Change{file, before, after})
		}
	}
	return changes, nil
}

// instructionFiles returns those that the repository uses. CLAUDE.md may only import the other.
func instructionFiles(ws *review.Workspace) []string {
	_, noAgents := os.Lstat(ws.Abs("AGENTS.md"))
	_, noClaude := os.Lstat(ws.Abs("CLAUDE.md"))
	_, claude, _ := read(ws, "CLAUDE.md") // Plan reads it again, and reports.
	switch {
	case noClaude != nil || strings.Contains(claude, "@AGENTS.md") && !strings.Contains(claude, blockStart):
		return []string{"AGENTS.md"}
	case noAgents != nil:
		return []string{"CLAUDE.md"}
	}
	return []string{"AGENTS.md", "CLAUDE.md"}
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
