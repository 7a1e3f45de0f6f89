package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/setup"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
	"github.com/sidenote-lsp/sidenote/preview"
)

func newInitCommand(a *app) *cobra.Command {
	var dryRun bool
	var options setup.Options
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Teach this repository's coding agents to work a review",
		Long: `Write the agent's instructions into AGENTS.md or CLAUDE.md, register the MCP server in .mcp.json,
and let git merge shared queues. Also set up the named agents, or else those whose files the repository has;
with --hooks and no such agent, those on PATH. Everything else in those files is kept. It can be run again.`,
		Example: "  sidenote init --dry-run\n  sidenote init\n  sidenote init --agent claude --agent codex --hooks",
		Args:    args(0, 0),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error {
			updates, err := setup.Updates(ws, options)
			if err == nil && len(updates) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "Already set up.")
			}
			for _, update := range updates {
				if dryRun {
					terminal.Verbatim(cmd.OutOrStdout(), update.Diff())
					continue
				}
				if err := update.Write(ws); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", pathFromHere(ws)(update.File))
				if note := update.Note(); note != "" {
					fmt.Fprintln(cmd.OutOrStdout(), " ", note)
				}
			}
			return err
		}),
	}
	cmd.Flags().StringSliceVar(&options.Agents, "agent", nil, "set up the agent `NAME`: "+strings.Join(setup.Agents(), ", "))
	cmd.Flags().BoolVar(&options.Hooks, "hooks", false, "have each agent open its plans for review, and wait")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print a unified diff and change nothing")
	return cmd
}

func newDoctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the workspace and the set-up, and say how to mend each fault",
		Long:    "Check the workspace and the set-up, and say how to mend each fault.\nExit 1 if comments cannot be read or saved; a note is only advice.",
		Example: "  sidenote doctor",
		Args:    args(0, 0),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) (err error) {
			out := cmd.OutOrStdout()
			styles := map[setup.Severity]terminal.Style{setup.OK: terminal.Green, setup.Note: terminal.Yellow, setup.Fault: terminal.Red}
			for _, finding := range setup.Examine(ws, preview.Libraries()) {
				terminal.Print(out, styles[finding.Severity], fmt.Sprintf("%-6s", finding.Severity))
				fmt.Fprintf(out, "%-10s %s\n", finding.Topic, finding.Says)
				if finding.Mend != "" {
					fmt.Fprintf(out, "%17s%s\n", "", finding.Mend)
				}
				if finding.Severity == setup.Fault {
					err = errors.New("the workspace needs mending")
				}
			}
			return err
		}),
	}
}

func newDemoCommand(a *app) *cobra.Command {
	var flags serveFlags
	var diff bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try Sidenote on a sample document, in a temporary folder",
		Long: "Try Sidenote on a sample document, in a temporary folder.\n" +
			"A second run goes on with the same one. Delete its folder to start afresh.",
		Example: "  sidenote demo\n  sidenote demo --diff",
		Args:    args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if a.opened, err = setup.Demo(); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "The sample is %s\nOpen it in your editor too, or run `sidenote list` in its folder. Ctrl+C stops.\n",
				a.opened.Abs(setup.DemoFile))
			if !diff {
				return serve(cmd, a.opened, flags, []string{setup.DemoFile})
			}
			return serveChange(cmd, a.opened, flags, change.Spec{})
		},
	}
	cmd.Flags().BoolVar(&diff, "diff", false, "begin with the sample's last change")
	flags.register(cmd)
	return cmd
}
