package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

// formatFlag adds --format, and returns the function that prints in it.
func formatFlag(cmd *cobra.Command) func(interface{ Markdown() string }) error {
	asProse := false
	cmd.Flags().Func("format", "print as `json` (the default) or markdown", func(value string) error {
		if asProse = value == "markdown"; !asProse && value != "json" {
			return errors.New("it must be json or markdown")
		}
		return nil
	})
	return func(value interface{ Markdown() string }) error {
		if !asProse {
			return printJSON(cmd.OutOrStdout(), value)
		}
		_, err := fmt.Fprint(cmd.OutOrStdout(), value.Markdown())
		return err
	}
}

func leaseFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("lease", "", "fail unless this `LEASE` from pull still holds the batch")
}

func newPullCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Take the next batch and print it",
		Long: "Take the next batch and print it. It is yours for 15 minutes (SIDENOTE_LEASE) from your last\n" +
			"pull, show, progress or defer.\n\n" + gateCodes + "\nExit 3: nothing has been sent. Exit 1: a batch is in progress.",
		Example: "  sidenote pull\n  sidenote pull --resume --format markdown",
		Args:    args(0, 0),
	}
	resume := cmd.Flags().Bool("resume", false, "take over the batch in progress, under a new lease")
	output := formatFlag(cmd)
	cmd.RunE = a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error {
		err := handoff.Pull(cmd.Context(), ws, *resume, func(batch *handoff.Batch) error { return output(batch) })
		if none, ok := errors.AsType[*runs.NoBatchError](err); ok && none.Status.Gate != runs.GateLeased {
			fmt.Fprintln(cmd.ErrOrStderr(), handoff.StatusOf(none.Status).Message)
			return exitFor(none.Status.Gate)
		}
		return err
	})
	return cmd
}

func newShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show REF|ID",
		Short:   "Print one mark as it is now; read it just before you edit",
		Example: "  sidenote show 03",
		Args:    args(1, 1),
	}
	lease, output := leaseFlag(cmd), formatFlag(cmd)
	cmd.RunE = a.in(func(cmd *cobra.Command, ws *review.Workspace, args []string) error {
		in, err := a.chosenFile(ws)
		if err != nil {
			return err
		}
		shown, err := handoff.Show(cmd.Context(), ws, *lease, args[0], in)
		if err != nil {
			return err
		}
		return output(shown)
	})
	return a.takesID(cmd)
}

// reportCommand completes a command that reports on the run in progress.
func reportCommand(a *app, cmd *cobra.Command, report func(ctx context.Context, ws *review.Workspace, lease string, args []string) (runs.Run, error)) *cobra.Command {
	lease := leaseFlag(cmd)
	cmd.RunE = a.in(func(cmd *cobra.Command, ws *review.Workspace, args []string) error {
		run, err := report(cmd.Context(), ws, *lease, args)
		if run.ID != "" {
			fmt.Fprintln(cmd.OutOrStdout(), handoff.ReportOf(run).Message)
		}
		return err
	})
	return cmd
}

func newProgressCommand(a *app) *cobra.Command {
	return reportCommand(a, &cobra.Command{
		Use:     "progress REF...",
		Short:   "Report marks as done, which resolves their threads",
		Example: "  sidenote progress 01 02",
		Args:    args(1, -1),
	}, func(ctx context.Context, ws *review.Workspace, lease string, refs []string) (runs.Run, error) {
		return ws.Runs.Progress(ctx, lease, refs...)
	})
}

func newDeferCommand(a *app) *cobra.Command {
	return reportCommand(a, &cobra.Command{
		Use:     "defer REF REASON",
		Short:   "Answer a mark with why it was not done, and leave it open",
		Example: `  sidenote defer 03 "Which of the two tables do you mean?"`,
		Args:    args(2, 2),
	}, func(ctx context.Context, ws *review.Workspace, lease string, args []string) (runs.Run, error) {
		return ws.Runs.Defer(ctx, lease, args[0], args[1])
	})
}

func newDoneCommand(a *app) *cobra.Command {
	var message string
	cmd := reportCommand(a, &cobra.Command{
		Use:     "done",
		Short:   "Close the run; marks that were not reported stay open",
		Example: "  sidenote done\n  sidenote done -m \"All done, but the dates need a second look.\"",
		Args:    args(0, 0),
	}, func(ctx context.Context, ws *review.Workspace, lease string, _ []string) (runs.Run, error) {
		return ws.Finish(ctx, lease, runs.Done, message)
	})
	cmd.Flags().StringVarP(&message, "message", "m", "", "tell the reviewer `TEXT` about the whole round")
	return cmd
}

func newFailCommand(a *app) *cobra.Command {
	return reportCommand(a, &cobra.Command{
		Use:     "fail REASON",
		Short:   "Close the run as failed, and tell the reviewer why",
		Example: `  sidenote fail "The build is broken, so I cannot check the examples."`,
		Args:    args(1, 1),
	}, func(ctx context.Context, ws *review.Workspace, lease string, args []string) (runs.Run, error) {
		return ws.Finish(ctx, lease, runs.Failed, args[0])
	})
}
