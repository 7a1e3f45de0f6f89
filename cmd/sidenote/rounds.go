package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newSendCommand(a *app) *cobra.Command {
	return decideCommand(a, &cobra.Command{
		Use:     "send [PATH...]",
		Short:   "Hand the open, unsent comments to the agent as a batch",
		Example: "  sidenote send\n  sidenote send docs/plan.md -m \"Start with the dates.\"",
	}, runs.Decision{})
}

func newApproveCommand(a *app) *cobra.Command {
	return decideCommand(a, &cobra.Command{
		Use:     "approve [PATH...]",
		Short:   "Tell the agent to go ahead; open comments go with it as notes",
		Example: "  sidenote approve\n  sidenote approve docs/plan.md -m \"Ship it.\"",
	}, runs.Decision{Approve: true})
}

// decideCommand completes a command that closes a round.
func decideCommand(a *app, cmd *cobra.Command, d runs.Decision) *cobra.Command {
	cmd.Flags().StringVarP(&d.Message, "message", "m", "", "tell the agent `TEXT` about the whole round")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		ws, files, err := a.files(paths...)
		if err != nil {
			return err
		}
		d.By = a.author(ws).Kind
		sent, err := handoff.Send(cmd.Context(), ws, files, d)
		switch {
		case err != nil:
		case sent.Batch == "":
			fmt.Fprintln(cmd.OutOrStdout(), "Nothing to send.")
		case d.Approve:
			fmt.Fprintf(cmd.OutOrStdout(), "Approved in batch %s, with %s.\n", sent.Batch, handoff.Count(sent.Marks, "note"))
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "Sent batch %s, with %s.\n", sent.Batch, handoff.Count(sent.Marks, "mark"))
		}
		return err
	}
	return cmd
}

func newCancelCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "cancel",
		Short:   "Call off the run in progress, or the next batch; its comments stay open",
		Example: "  sidenote cancel",
		Args:    args(0, 0),
		RunE:    a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error { return ws.Runs.Cancel(cmd.Context()) }),
	}
}

func newEndCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "end",
		Short:   "End the review: stop `open`, and release a waiting agent",
		Example: "  sidenote end",
		Args:    args(0, 0),
		RunE:    a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error { return ws.Runs.End(cmd.Context()) }),
	}
}

func newSummaryCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "summary",
		Short:   "Print the review's totals, and each comment that is still open",
		Example: "  sidenote summary",
		Args:    args(0, 0),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error {
			if !asJSON {
				return printSummary(cmd.OutOrStdout(), ws, queue.Party(a.as))
			}
			totals, err := handoff.Summarise(ws, queue.Party(a.as))
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), totals)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printSummary(out io.Writer, ws *review.Workspace, by queue.Party) error {
	totals, err := handoff.Summarise(ws, by)
	if err == nil {
		_, err = fmt.Fprint(out, totals)
	}
	return err
}
