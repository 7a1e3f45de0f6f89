package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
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
			filter.Paths, filter.By = files, queue.Party(a.as)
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

// threadsAtOnce is how many threads one processor encodes between two writes.
const threadsAtOnce = 256

// printListingJSON prints what [printJSON] would, without the warnings. Encoding is a third of the time that a long list
// takes, so it is spread over the processors.
func printListingJSON(out io.Writer, listing handoff.Listing) error {
	var frame bytes.Buffer
	err := printJSON(&frame, handoff.Listing{Threads: []handoff.ThreadJSON{}, SetAside: listing.SetAside})
	head, tail, _ := strings.Cut(frame.String(), "[]")
	write := func(text []byte) {
		if err == nil {
			_, err = out.Write(text)
		}
	}
	write([]byte(head + "["))
	chunks := slices.Collect(slices.Chunk(listing.Threads, threadsAtOnce))
	arrays, errs := make([]bytes.Buffer, runtime.GOMAXPROCS(0)), make([]error, runtime.GOMAXPROCS(0))
	separator := []byte{}
	for next := range slices.Chunk(chunks, len(arrays)) {
		parallel.Each(len(next), func(i int) {
			arrays[i].Reset()
			errs[i] = printJSON(&arrays[i], next[i])
		})
		for i := range next {
			err = cmp.Or(err, errs[i])
			write(separator)
			write(bytes.Trim(arrays[i].Bytes(), "[]\n"))
			separator = []byte(",")
		}
	}
	write([]byte("]" + tail))
	return err
}
