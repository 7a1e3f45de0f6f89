package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newAddCommand(a *app) *cobra.Command {
	var request handoff.Request
	var fromStdin bool
	cmd := &cobra.Command{
		Use:   "add FILE (--range START:END | --line N | --quote TEXT | --whole) [-m TEXT]",
		Short: "Add a comment and print its id",
		Long: `Add a comment and print its id.

With --stdin, each line is a JSON object with file, one of range ([start,end]), line, quote and whole,
comment, and optionally suggest, source, remove, everywhere, side, base and for. One bad line adds nothing.`,
		Example: `  sidenote add plan.md --line 12 -m "Which team owns this?"
  sidenote add plan.md --quote "in Q3" --suggest "by 30 September"
  sidenote add plan.md --quote "log in" --suggest "sign in" --everywhere
  sidenote add plan.md --quote "the guide" --source "[the guide](install.md)"
  sidenote add plan.md --whole -m "Too long for a first version"
  sidenote add main.go --side old --line 40 -m "Why did this check go?"
  sidenote add plan.md --range 120:131 --remove
  echo '{"file":"plan.md","line":3,"comment":"Too long","for":"human"}' | sidenote add --stdin`,
		RunE: func(cmd *cobra.Command, given []string) error {
			if !fromStdin {
				if err := args(1, 1)(cmd, given); err != nil {
					return err
				}
				request.File = given[0]
				return a.add(cmd, []handoff.Request{request}, nil)
			}
			if len(given) > 0 {
				return errors.New("with --stdin, each line names its own file")
			}
			requests, lines, err := readRequests(cmd.InOrStdin())
			if err != nil {
				return err
			}
			return a.add(cmd, requests, lines)
		},
	}
	flags := cmd.Flags()
	placeFlags(flags, &request)
	flags.BoolVar(&request.Whole, "whole", false, "the file as a whole")
	flags.StringVar(&request.Side, "side", "", "with `old`, the place is in the text that the change's base has")
	flags.StringVar(&request.Base, "base", "", "with --side old, compare with `REV` (default: the default branch)")
	flags.StringVarP(&request.Comment, "message", "m", "", "the comment's `TEXT`")
	textFlag(flags, &request.Suggest, "suggest", "suggest that it read `TEXT` (not source)")
	textFlag(flags, &request.Source, "source", "suggest the source `TEXT` for it and its markup")
	flags.BoolVar(&request.Everywhere, "everywhere", false, "with --quote, suggest it at every whole-word match in the workspace's documents")
	flags.BoolVar(&request.Remove, "remove", false, "suggest removing it")
	flags.Var((*partyFlag)(&request.For), "for", "who must resolve it (default agent)")
	flags.BoolVar(&fromStdin, "stdin", false, "read comments as JSON lines")
	for _, name := range []string{"range", "line", "quote", "whole", "side", "base", "message", "suggest", "source", "everywhere", "remove", "for"} {
		cmd.MarkFlagsMutuallyExclusive("stdin", name)
	}
	return cmd
}

// add stores requests. lines has the input line of each, if they came from stdin.
func (a *app) add(cmd *cobra.Command, requests []handoff.Request, lines []int) error {
	blame := func(i int, err error) error {
		if lines == nil {
			return err
		}
		return badLine(lines[i], err)
	}
	paths := make([]string, len(requests))
	for i, request := range requests {
		paths[i] = request.File
	}
	ws, files, err := a.files(paths...)
	if err != nil {
		return err
	}
	drafts, reader := make([]review.Draft, len(requests)), ws.As(queue.Party(a.as)).AtOnce()
	for i, request := range requests {
		if drafts[i], err = request.Draft(ws, reader, files[i]); err != nil {
			return blame(i, err)
		}
	}
	ids, err := ws.Add(cmd.Context(), a.author(ws), drafts...)
	if bad, ok := errors.AsType[*review.DraftError](err); ok {
		return blame(bad.Index, err)
	}
	// A trial parses the document, which is too slow for each of many lines.
	if err == nil && lines == nil && drafts[0].Type != "" {
		trial, _ := ws.TryDraft(drafts[0]) // It has just been composed.
		if warn(cmd, trial.Warnings); trial.Refusal != "" {
			warn(cmd, []string{"it cannot be applied: " + trial.Refusal})
		}
	}
	if err == nil && len(ids) > 0 {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(ids, "\n"))
	}
	return err
}
