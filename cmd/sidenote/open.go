package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

func newOpenCommand(a *app) *cobra.Command {
	var flags serveFlags
	var diff diffFlags
	var pull string
	cmd := &cobra.Command{
		Use:   "open [PATH... | --diff [PATH...] | --pr N | --target URL]",
		Short: "Review files, a change, a pull request or a running app in the browser",
		Long: "Serve files or folders for review, until stopped or until the review is ended.\n" +
			"One file opens by itself; anything else opens an index. The default is the current folder.\n" +
			"With --diff, review what the working tree has changed against a base, as it renders.\n" +
			"With --pr, pull a pull request's threads, and review the change against its base.\n" +
			"With --target, review a running app whose source is in the current folder's workspace.",
		Example: "  sidenote open README.md\n  sidenote open docs --no-browser\n  sidenote open --diff --base main\n  sidenote open plan.md --listen tailnet\n  sidenote open --target 5173",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("target") && (len(paths) > 0 || flags.options.Target == "") {
				return errors.New("give either paths, or --target with an app's URL or port")
			}
			if cmd.Flags().Changed("pr") {
				return a.servePullRequest(cmd, flags, pull, paths)
			}
			if diff.wanted() {
				ws, files, err := a.files(paths...)
				if err != nil {
					return err
				}
				return serveChange(cmd, ws, flags, change.Spec{Base: diff.base, Paths: files})
			}
			if len(paths) == 0 {
				paths = []string{cmp.Or(a.root, ".")}
			}
			ws, files, err := a.existing(paths...)
			if err != nil {
				return err
			}
			return serve(cmd, ws, flags, files)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.options.Target, "target", "", "review the running app at `URL`; a port is enough")
	diff.register(cmd)
	cmd.Flags().StringVar(&pull, "pr", "", "review pull request `N`, which must be checked out")
	cmd.MarkFlagsMutuallyExclusive("target", "diff")
	cmd.MarkFlagsMutuallyExclusive("target", "base", "pr")
	return cmd
}
