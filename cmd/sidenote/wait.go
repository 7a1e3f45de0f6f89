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

const gateCodes = `Exit 0: a batch is ready. Exit 2: no server is up, or the review was ended.`

// exitFor turns a gate into the exit code of status, wait and pull.
func exitFor(gate runs.Gate) error {
	switch gate {
	case runs.GateReady:
		return nil
	case runs.GateClosed:
		return exitClosed
	}
	return exitNotYet
}

// statusCommand completes a command that prints a status, and answers by its exit code.
func statusCommand(a *app, cmd *cobra.Command, get func(context.Context, *review.Workspace) (runs.Status, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Args = args(0, 0)
	cmd.RunE = a.in(func(cmd *cobra.Command, ws *review.Workspace, _ []string) error {
		status, err := get(cmd.Context(), ws)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd.OutOrStdout(), handoff.StatusOf(status))
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), handoff.StatusOf(status).Message)
		}
		if err != nil {
			return err
		}
		return exitFor(status.Gate)
	})
	return cmd
}

func newStatusCommand(a *app) *cobra.Command {
	return statusCommand(a, &cobra.Command{
		Use:     "status",
		Short:   "Say whether a batch is ready",
		Long:    "Say whether a batch is ready.\n\n" + gateCodes + "\nExit 3: nothing has been sent, or a batch is in progress.",
		Example: "  sidenote status",
	}, func(_ context.Context, ws *review.Workspace) (runs.Status, error) { return ws.Runs.Status() })
}

func newWaitCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "wait",
		Short:   "Block until a batch is ready, without taking it",
		Long:    "Block until a batch is ready, without taking it.\n\n" + gateCodes + "\nExit 3: the time-out passed.",
		Example: "  sidenote wait && sidenote pull\n  sidenote wait --timeout 600",
	}
	withTimeout := timeoutFlag(cmd)
	return statusCommand(a, cmd, func(interrupted context.Context, ws *review.Workspace) (runs.Status, error) {
		ctx, cancel := withTimeout(interrupted)
		defer cancel()
		status, err := ws.Runs.Wait(ctx)
		if interrupted.Err() != nil {
			return status, errors.New("interrupted")
		}
		return status, err
	})
}
