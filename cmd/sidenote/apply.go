package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
)

func newApplyCommand(a *app) *cobra.Command {
	var all, dryRun bool
	cmd := &cobra.Command{
		Use:   "apply (ID... | --all)",
		Short: "Make suggested and proposed edits on disk, and resolve their threads",
		Example: `  sidenote apply 3f2a
  sidenote apply --all --dry-run`,
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, ids []string) error {
			if all == (len(ids) > 0) {
				return usage(cmd)
			}
			in, err := a.chosenFile(ws)
			if err != nil {
				return err
			}
			keys, err := handoff.ToApply(ws, a.author(ws), ids, in)
			if err != nil {
				return err
			}
			if len(keys) == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "Nothing to apply.")
			}
			var outcome edits.Outcome
			if dryRun {
				outcome, err = ws.Edits.DryRun(a.author(ws), keys...)
			} else {
				outcome, err = ws.Edits.Apply(cmd.Context(), a.author(ws), keys...)
			}
			if terminal.Verbatim(cmd.OutOrStdout(), outcome.Diff); !dryRun {
				for _, id := range outcome.Applied {
					fmt.Fprintln(cmd.OutOrStdout(), "applied", id)
				}
			}
			explain(cmd, pathFromHere(ws), outcome)
			return errors.Join(err, outcome.Err())
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "every open suggestion and proposal (as the agent: the suggestions of its batch); those that overlap are skipped")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print a unified diff and change nothing")
	return a.takesID(cmd)
}

// explain says what some edits do besides changing words.
func explain(cmd *cobra.Command, path func(file string) string, outcome edits.Outcome) {
	warn(cmd, outcome.Warnings)
	for _, link := range outcome.Links {
		verdict := "warning: it breaks"
		if link.Mended {
			verdict = "it also mends"
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s the link %q at %s:%d\n", verdict, link.Text, path(link.File), link.Line)
	}
	for _, open := range outcome.Open {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s stays open: %s\n", open.ID, open.Reason)
	}
}

func newUndoCommand(a *app) *cobra.Command {
	return a.takesID(&cobra.Command{
		Use:   "undo ID...",
		Short: "Take back an applied suggestion or proposal, and open its thread again",
		Long: `Take back an applied suggestion or proposal, and open its thread again.

It restores every place and link that the edit changed, and keeps other edits made since.
It is refused once the text that the edit wrote has been changed. Name edits that touch
each other in one command.`,
		Example: "  sidenote undo 3f2a",
		Args:    args(1, -1),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, ids []string) error {
			keys, err := a.lookupAll(ws, ids)
			if err != nil {
				return err
			}
			refused, err := ws.Edits.UndoAll(cmd.Context(), a.author(ws), keys...)
			for _, refusal := range refused {
				err = errors.Join(err, fmt.Errorf("%s not undone: %s", refusal.ID, refusal.Reason))
			}
			return err
		}),
	})
}
