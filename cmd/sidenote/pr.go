package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/github"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newPRCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pr (pull | push | hand)",
		Short: "Carry a review to and from a GitHub pull request",
		Long: `Carry a review to and from a GitHub pull request. Without a number N, that is the current branch's.
The token and the repository are those that gh would use. GH_TOKEN and GH_REPO override them.`,
		Example: "  sidenote pr pull\n  sidenote pr push --dry-run",
		Args:    args(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return usage(cmd) },
	}
	cmd.AddCommand(newPRPullCommand(a), newPRPushCommand(a), newPRHandCommand(a))
	return cmd
}

// findPullRequest finds the one that the arguments name, or the branch's.
func findPullRequest(cmd *cobra.Command, ws *review.Workspace, given ...string) (*github.PullRequest, error) {
	var number uint64
	if len(given) > 0 {
		var err error
		if number, err = strconv.ParseUint(strings.TrimPrefix(given[0], "#"), 10, 31); err != nil || number == 0 {
			return nil, fmt.Errorf("%q is not the number of a pull request", given[0])
		}
	}
	return github.Find(cmd.Context(), ws, int(number), func(step string) { fmt.Fprintln(cmd.ErrOrStderr(), plaintext.OneLine(step)) })
}

func newPRPullCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "pull [N]",
		Short:   "Import the pull request's review threads, for a human",
		Example: "  sidenote pr pull\n  sidenote pr pull 12",
		Args:    args(0, 1),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, given []string) error {
			pull, err := findPullRequest(cmd, ws, given...)
			if err != nil {
				return err
			}
			pulled, err := pull.Pull(cmd.Context())
			if err != nil {
				return err
			}
			a.printPulled(cmd, cmd.OutOrStdout(), pulled)
			return nil
		}),
	}
}

func (a *app) printPulled(cmd *cobra.Command, out io.Writer, pulled github.Pulled) {
	warn(cmd, pulled.Warnings)
	fmt.Fprintln(out, pulled)
	if queue.Party(a.as) == queue.Agent { // What strangers wrote is for a person to read first.
		return
	}
	for _, summary := range pulled.Reviews {
		terminal.Print(out, terminal.Bold, plaintext.OneLine(summary.Author))
		fmt.Fprintln(out, "", summary.Verdict)
		printIndented(out, summary.Message)
	}
}

func newPRHandCommand(a *app) *cobra.Command {
	return a.takesID(&cobra.Command{
		Use:   "hand [ID...]",
		Short: "Hand imported threads to the agent: those named, or all that are open",
		Long: `Hand imported threads to the agent: those named, or all that are open. Read them first, since anybody who can
comment on the pull request may have written them. The next Send delivers them.`,
		Example: "  sidenote pr hand 3f2a\n  sidenote pr hand && sidenote send",
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, names []string) error {
			keys, err := a.lookupAll(ws, names)
			if len(names) == 0 {
				keys, err = github.Withheld(ws)
			}
			if err == nil {
				err = ws.Threads.HandAllTo(cmd.Context(), a.author(ws), keys, queue.Agent)
			}
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Handed %s to the agent.\n", handoff.Count(len(keys), "thread"))
			}
			return err
		}),
	})
}

// servePullRequest pulls a pull request's threads, and serves the change against its base.
func (a *app) servePullRequest(cmd *cobra.Command, flags serveFlags, number string, paths []string) error {
	ws, files, err := a.files(paths...)
	if err != nil {
		return err
	}
	pull, err := findPullRequest(cmd, ws, number)
	if err != nil {
		return err
	}
	base, err := pull.Base()
	if err = cmp.Or(pull.CheckCheckout(), err); err != nil {
		return err
	}
	pulled, err := pull.Pull(cmd.Context())
	if err != nil {
		return err
	}
	a.printPulled(cmd, cmd.ErrOrStderr(), pulled)
	flags.options.Pulled = &pulled
	return serveChange(cmd, ws, flags, change.Spec{Base: base, Paths: files})
}
