package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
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
				return errors.New("usage: sidenote apply (ID... | --all)")
			}
			in, err := a.chosenFile(ws)
			if err != nil {
				return err
			}
			keys, err := handoff.ToApply(ws, ids, in)
			if err != nil {
				return err
			}
			if len(keys) == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "Nothing to apply.")
			}
			var outcome review.Outcome
			if dryRun {
				outcome, err = ws.DryRun(a.author(ws), keys...)
			} else {
				outcome, err = ws.Apply(cmd.Context(), a.author(ws), keys...)
			}
			if terminal.Verbatim(cmd.OutOrStdout(), outcome.Diff); !dryRun {
				for _, id := range outcome.Applied {
					fmt.Fprintln(cmd.OutOrStdout(), "applied", id)
				}
			}
			return errors.Join(err, outcome.Err())
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "every open suggestion and proposal; those that overlap are skipped")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print a unified diff and change nothing")
	return a.takesID(cmd)
}
