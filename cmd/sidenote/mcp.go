package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/mcp"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/preview"
)

func newMCPCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the review to a coding agent over MCP, on standard input and output",
		Example: "  claude mcp add sidenote -- sidenote mcp",
		Args:    args(0, 0),
		// Claude Code may start a server in another folder than its project, which it names in this variable.
		PreRun: func(*cobra.Command, []string) { a.root = cmp.Or(a.root, os.Getenv("CLAUDE_PROJECT_DIR")) },
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error {
			return mcp.Serve(cmd.Context(), ws, os.Stdin, os.Stdout, mcp.Options{
				Version: version(),
				Folder:  cmp.Or(a.root, "."),
				StartPreview: func(target string) (mcp.Preview, error) {
					return preview.Start(ws, preview.Options{Target: target})
				},
			})
		}),
	}
}
