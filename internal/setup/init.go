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
)

const (
	blockStart = "<!-- sidenote:start -->"
	blockEnd   = "<!-- sidenote:end -->"
	unionRule  = "feedback-*.jsonl merge=union"
)

// A Change is one file as it is and as init would leave it.
type Change struct {
	File          string
	Before, After string
}

// Diff returns the change as a unified diff.
func (c Change) Diff() string { return udiff.Unified("a/"+c.File, "b/"+c.File, c.Before, c.After) }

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
		"AGENTS.md": withBlock, "CLAUDE.md": withBlock, ".mcp.json": withServer, ".gitattributes": withUnion,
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

func withBlock(text string) (string, error) {
	block := blockStart + "\n## Reviews with Sidenote\n\n" + handoff.Guide + blockEnd
	start, end := strings.Index(text, blockStart), strings.Index(text, blockEnd)
	switch {
	case start < 0 && end < 0:
		return appended(text, "\n", block), nil
	case start < 0 || end < start:
		return "", fmt.Errorf("it has only one of %s and %s", blockStart, blockEnd)
	}
	return text[:start] + inLineEndsOf(text, block) + text[end+len(blockEnd):], nil
}

func withUnion(text string) (string, error) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "feedback-*.jsonl" && slices.Contains(words, "merge=union") {
			return text, nil
		}
	}
	return appended(text, "", unionRule), nil
}
