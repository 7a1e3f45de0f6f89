package main

import "github.com/spf13/cobra"

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "sidenote",
		Short: "Review plans, documents and changes with your editor and your coding agent",
		Long: `Comment on a plan, a document, a change or a running app in the browser. Each comment
becomes a diagnostic on its exact source range in your editor, and a task for your coding agent.

Paths are relative to the current folder. An ID may be any unique prefix, or a mark's ref.`,
		Example: `  sidenote demo
  sidenote init --hooks
  sidenote open README.md
  sidenote open --diff
  sidenote list`,
		Version:            version(),
		PersistentPreRun:   catchSignals,
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true,
	}
	root.PersistentFlags().StringVar(&a.root, "root", "", "start from this `folder` to find the workspace")
	root.PersistentFlags().Var(&a.as, "as", "write as `agent` or as human (the default)")
	root.SetFlagErrorFunc(flagError)
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Read a document, a change or an app", newOpenCommand(a), onlyPrints(newChangesCommand(a)), newPlansCommand(a), newDemoCommand(a))
	group("Comment",
		onlyPrints(newListCommand(a)), newAddCommand(a), newReplyCommand(a), newEditCommand(a), newMoveCommand(a),
		newResolveCommand(a), newReopenCommand(a), newDeleteCommand(a), newRestoreCommand(a),
	)
	group("Make the suggested edits", newApplyCommand(a), newUndoCommand(a), newProposeCommand(a))
	group("Answer your agent", newSendCommand(a), newApproveCommand(a), newCancelCommand(a), newEndCommand(a), onlyPrints(newSummaryCommand(a)))
	group("Review with other people", newPRCommand(a), newShareCommand(a))
	group("As an agent, ask for a verdict", newAskCommand(a), newHookCommand(a))
	group("As an agent, work through a batch",
		onlyPrints(newStatusCommand(a)), newWaitCommand(a), newPullCommand(a), newShowCommand(a), newCropCommand(a), newProgressCommand(a),
		newDeferCommand(a), newDoneCommand(a), newFailCommand(a),
	)
	group("Set up", newInitCommand(a), newDoctorCommand(a), newLSPCommand(), newMCPCommand(a), onlyPrints(newVersionCommand()))
	root.SetHelpCommandGroupID("Set up")
	root.SetCompletionCommandGroupID("Set up")
	return root
}
