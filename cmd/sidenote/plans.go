package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/review"
)

func newPlansCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "plans",
		Short:   "List the plans that agents have handed over, newest first; open takes each path",
		Example: "  sidenote plans",
		Args:    args(0, 0),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error {
			for _, plan := range ws.Plans.List() {
				fmt.Fprintf(cmd.OutOrStdout(), "%s\t%s\t%s\n", pathFromHere(ws)(plan.File), plan.Changed.Format("2006-01-02 15:04"), plan.Title)
			}
			return nil
		}),
	}
}
