package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newListCommand(a *app) *cobra.Command {
	var filter handoff.Filter
	var asJSON bool
	var format string
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the open threads, where they are now",
		Example: `  sidenote list
  sidenote list docs --for human
  sidenote list plan.md --all --json
  sidenote list --for human --format markdown`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if asJSON {
				format = "json"
			}
			if !slices.Contains([]string{"text", "json", "markdown", "rdjsonl"}, format) {
				return fmt.Errorf("a format is text, json, markdown or rdjsonl, not %q", format)
			}
			debug.SetGCPercent(400) // Nearly all that a list allocates is needed until it is printed.
			ws, files, err := a.files(paths...)
			if err != nil {
				return err
			}
			filter.Paths, filter.By, filter.WithEdits = files, queue.Party(a.as), format == "rdjsonl"
			listing, err := handoff.List(ws, filter)
			if err != nil {
				return err
			}
			return printListing(cmd, ws, listing, format, filter.Everywhere)
		},
	}
	cmd.Flags().BoolVar(&filter.All, "all", false, "include resolved threads")
	cmd.Flags().Var((*partyFlag)(&filter.For), "for", "only threads that this party must resolve")
	cmd.Flags().StringVar(&filter.Mentions, "mentions", "", "only threads that mention this `EMAIL`")
	cmd.Flags().BoolVar(&filter.Everywhere, "everywhere", false, "include threads that are set aside, as on another branch")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&format, "format", "text", "print `text`, json, markdown to paste, or rdjsonl for reviewdog")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	return cmd
}

// printListing writes the threads to standard output, and all that is said about them to standard error.
func printListing(cmd *cobra.Command, ws *review.Workspace, listing handoff.Listing, format string, hasSetAside bool) error {
	out, log, path := cmd.OutOrStdout(), cmd.ErrOrStderr(), pathFromHere(ws)
	warn(cmd, listing.Warnings)
	for _, dir := range ws.Tree.Nested() {
		if _, err := os.Stat(ws.Abs(dir + "/.sidenote")); err == nil {
			fmt.Fprintf(log, "%s is a workspace of its own: list its comments from there.\n", path(dir))
		}
	}
	if format == "json" {
		return printListingJSON(out, listing)
	}
	if len(listing.Threads) == 0 {
		fmt.Fprintln(log, "No comments to list.")
	}
	if listing.SetAside > 0 && !hasSetAside {
		fmt.Fprintf(log, "Set aside, as on another branch: %s. See --everywhere.\n", handoff.Count(listing.SetAside, "thread"))
	}
	switch format {
	case "rdjsonl":
		return listing.WriteDiagnostics(out)
	case "markdown":
		_, err := fmt.Fprint(out, listing.Markdown())
		return err
	}
	for _, t := range listing.Threads {
		printThread(out, path(t.File), t)
	}
	return nil
}
