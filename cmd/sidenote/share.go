package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

func newShareCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "share [PATH...]",
		Short: "Move private threads to the queue beside their file, for git to carry",
		Long: `Move private threads to the queue beside their file, for git to carry. That file's later threads go
there too, in every clone. A folder means its files that have threads; the default is the whole workspace.
A hidden or ignored file is never shared.`,
		Example: "  sidenote share docs/plan.md\n  sidenote share",
		RunE: func(cmd *cobra.Command, paths []string) error {
			ws, named, err := a.files(paths...)
			if err != nil {
				return err
			}
			files, err := handoff.FilesIn(ws, named)
			if err != nil {
				return err
			}
			files = slices.DeleteFunc(files, func(file string) bool {
				why := ws.Sharing.Check(file)
				skipped := why != nil && !slices.Contains(named, file)
				if skipped {
					warn(cmd, []string{why.Error()})
				}
				return skipped
			})
			if len(files) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "Nothing to share.")
				return nil
			}
			shared, err := ws.Sharing.Share(cmd.Context(), a.author(ws), files...)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Shared %s on %s. Commit the feedback-*.jsonl files to pass them on.\n",
				handoff.Count(shared.Threads, "thread"), handoff.Count(len(files), "file"))
			fmt.Fprintln(cmd.ErrOrStderr(), strings.Join(shared.Notice, "\n"))
			return nil
		},
	}
}
