package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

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
		ValidArgsFunction: a.completeID,
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, ids []string) (err error) {
			if all == (len(ids) > 0) {
				return errors.New("usage: sidenote apply (ID... | --all)")
			}
			if all {
				if ids, err = ws.WithEdits(); err != nil {
					return err
				}
			}
			if len(ids) == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "Nothing to apply.")
			}
			apply := ws.Apply
			if dryRun {
				apply = ws.DryRun
			}
			outcome, err := apply(a.author(ws), ids...)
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
	return cmd
}
