package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A threadCall is a command's request to change one thread.
type threadCall struct {
	*review.Workspace
	ctx  context.Context
	by   queue.Author
	key  store.Key
	args []string // those after the ID
}

// threadCommand completes a command that changes the thread named by its first argument.
func threadCommand(a *app, cmd *cobra.Command, change func(threadCall) error) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = args(1, 1)
	}
	cmd.RunE = a.in(func(cmd *cobra.Command, ws *review.Workspace, args []string) error {
		key, err := a.lookup(ws, args[0])
		if err != nil {
			return err
		}
		return change(threadCall{ws, cmd.Context(), a.author(ws), key, args[1:]})
	})
	return a.takesID(cmd)
}

func newReplyCommand(a *app) *cobra.Command {
	return threadCommand(a, &cobra.Command{
		Use:     "reply ID TEXT",
		Short:   "Answer in a thread",
		Example: `  sidenote reply 3f2a "Agreed, but keep the link."`,
		Args:    args(2, 2),
	}, func(c threadCall) error {
		return c.Threads.Reply(c.ctx, c.by, c.key, c.args[0])
	})
}

func newEditCommand(a *app) *cobra.Command {
	var change threads.Revise
	var source *string
	var party partyFlag
	cmd := threadCommand(a, &cobra.Command{
		Use:   "edit ID [TEXT]",
		Short: "Change a comment's text, its suggested wording, or whom it is for",
		Example: `  sidenote edit 3f2a "Which team owns this, and from when?"
  sidenote edit 3f2a --suggest "by 1 October"
  sidenote edit 3f2a --for human`,
		Args: args(1, 2),
	}, func(c threadCall) error {
		if len(c.args) == 1 {
			change.Comment = &c.args[0]
		}
		if change.After = cmp.Or(change.After, source); change != (threads.Revise{}) {
			if err := c.Revise(c.ctx, c.by, c.key, change, source != nil, nil); err != nil || party == "" {
				return err
			}
		}
		if party == "" {
			return errors.New("usage: sidenote edit ID TEXT")
		}
		return c.Threads.HandTo(c.ctx, c.by, c.key, queue.Party(party))
	})
	textFlag(cmd.Flags(), &change.After, "suggest", "the new suggested `TEXT`; a comment becomes a suggestion")
	textFlag(cmd.Flags(), &source, "source", "the new suggestion, as source `TEXT`")
	cmd.MarkFlagsMutuallyExclusive("suggest", "source")
	cmd.Flags().Var(&party, "for", "who must resolve it")
	return cmd
}

func newResolveCommand(a *app) *cobra.Command {
	var force bool
	cmd := threadCommand(a, &cobra.Command{
		Use:     "resolve ID",
		Short:   "Close a thread",
		Example: "  sidenote resolve 3f2a",
	}, func(c threadCall) error {
		return c.Threads.Resolve(c.ctx, c.by, c.key, force)
	})
	cmd.Flags().BoolVar(&force, "force", false, "as the agent, resolve a thread that is for a human")
	return cmd
}

func newReopenCommand(a *app) *cobra.Command {
	return threadCommand(a, &cobra.Command{
		Use:     "reopen ID",
		Short:   "Open a resolved thread again",
		Example: "  sidenote reopen 3f2a",
	}, func(c threadCall) error { return c.Threads.Reopen(c.ctx, c.by, c.key) })
}

func newDeleteCommand(a *app) *cobra.Command {
	return threadCommand(a, &cobra.Command{
		Use:     "delete ID",
		Short:   "Delete a thread",
		Example: "  sidenote delete 3f2a",
	}, func(c threadCall) error { return c.Threads.Delete(c.ctx, c.by, c.key) })
}

func newProposeCommand(a *app) *cobra.Command {
	var source *string
	cmd := threadCommand(a, &cobra.Command{
		Use:     "propose ID --source TEXT",
		Short:   "Offer replacement source for a thread's range, for a person to accept",
		Example: `  sidenote propose 3f2a --source "by **30 September**" --as agent`,
	}, func(c threadCall) error {
		if source == nil {
			return errors.New("usage: sidenote propose ID --source TEXT")
		}
		return c.Propose(c.ctx, c.by, c.key, *source)
	})
	textFlag(cmd.Flags(), &source, "source", "the source `TEXT` that replaces the range")
	return cmd
}

func newRestoreCommand(a *app) *cobra.Command {
	return a.takesID(&cobra.Command{
		Use:     "restore ID...",
		Short:   "Bring back threads that were deleted or set aside",
		Example: "  sidenote list --everywhere\n  sidenote restore 3f2a",
		Args:    args(1, -1),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, names []string) error {
			in, err := a.chosenFile(ws)
			keys := make([]store.Key, len(names))
			for i := 0; i < len(names) && err == nil; i++ {
				keys[i], err = ws.Names.LookupUnlisted(names[i], in)
			}
			for i := 0; i < len(keys) && err == nil; i++ {
				err = ws.Threads.Restore(cmd.Context(), a.author(ws), keys[i])
			}
			return err
		}),
	})
}
