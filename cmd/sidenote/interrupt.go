package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// catchSignals gives a command a context that the first signal ends, so that it can finish its write or close its server.
// A second signal ends the process at once.
func catchSignals(cmd *cobra.Command, _ []string) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	cmd.SetContext(ctx)
}

// onlyPrints marks a command that has nothing to finish, so that the first Ctrl-C stops it. It also starts sooner.
func onlyPrints(cmd *cobra.Command) *cobra.Command {
	cmd.PersistentPreRun = func(*cobra.Command, []string) {}
	return cmd
}
