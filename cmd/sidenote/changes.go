package main

import (
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newChangesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "changes [PATH...]",
		Short: "Print what a branch has changed, block by block",
		Long: `Print what differs between the working tree, untracked files included, and the merge base of HEAD and
the default branch. On that branch, the change is what is uncommitted. Documents are compared as they
render, so a paragraph that was only wrapped again is left out.`,
		Example: "  sidenote changes\n  sidenote changes --base HEAD~3 docs\n  sidenote changes --json",
	}
	base := cmd.Flags().String("base", "", baseUsage)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		defer debug.SetGCPercent(debug.SetGCPercent(300)) // Nearly all that it makes is let go at once: the parses of one file.
		ws, _, c, err := a.change(*base, paths)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), handoff.Changes(ws, queue.Party(a.as), c))
		}
		if empty := c.Empty(); empty != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), empty)
		}
		name := pathFromHere(ws)
		for _, f := range handoff.Changes(ws, queue.Party(a.as), c).Files {
			printChangedFile(cmd.OutOrStdout(), name, f)
		}
		return nil
	}
	return cmd
}

// change opens the workspace of some paths, and reads the change under them. A path must be there, or have been.
func (a *app) change(base string, paths []string) (*review.Workspace, change.Spec, *change.Change, error) {
	ws, files, err := a.files(paths...)
	if err != nil {
		return nil, change.Spec{}, nil, err
	}
	spec := change.Spec{Base: base, Paths: files}
	c, err := ws.Changes.Read(spec, nil)
	return ws, spec, c, err
}

// printChangedFile starts each line that an editor can jump from with the file's path. All else is indented.
func printChangedFile(out io.Writer, pathOf func(string) string, f handoff.FileJSON) {
	printable := func(file string) string { return strings.ReplaceAll(pathOf(file), "\n", `\n`) }
	path, facts := printable(f.File), []string{string(f.Status)}
	if f.OldFile != "" {
		facts[0] += " from " + printable(f.OldFile)
	}
	if f.Mode != "" {
		facts = append(facts, "mode "+f.OldMode+" to "+f.Mode)
	}
	switch {
	case f.Opaque != "":
		facts = append(facts, f.Opaque)
	case f.Generated:
		facts, f.Blocks = append(facts, "generated; --json has its lines"), nil
	case len(f.Blocks) == 0 && f.Status == change.Modified && f.Mode == "":
		facts = append(facts, "reads the same")
	}
	terminal.Print(out, terminal.Bold, path)
	fmt.Fprintf(out, " (%s)\n", strings.Join(facts, ", "))
	var text strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%s:%d: %s", path, b.Line, b.Kind)
		if b.Kind == redline.Moved {
			text.WriteString(" from line " + strconv.Itoa(b.OldLine))
		}
		if b.Note != "" {
			text.WriteString(" (" + plaintext.OneLine(b.Note) + ")")
		}
		text.WriteString("\n")
		quote := func(sign, words string) {
			for line := range strings.SplitSeq(words, "\n") {
				text.WriteString("  " + sign + " " + line + "\n")
			}
		}
		if b.Before == b.After && b.Kind != redline.Added && b.Kind != redline.Removed {
			quote(" ", b.After)
			continue
		}
		if b.Kind != redline.Added {
			quote("-", b.Before)
		}
		if b.Kind != redline.Removed {
			quote("+", b.After)
		}
	}
	fmt.Fprint(out, text.String())
}
