package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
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
			warn(cmd, listing.Warnings)
			for _, dir := range ws.Tree.Nested() {
				if _, err := os.Stat(ws.Abs(dir + "/.sidenote")); err == nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "%s is a workspace of its own: list its comments from there.\n", pathFromHere(ws)(dir))
				}
			}
			if listing.Warnings = nil; format == "json" {
				return printJSON(cmd.OutOrStdout(), listing)
			}
			if len(listing.Threads) == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "No comments to list.")
			}
			if listing.SetAside > 0 && !filter.Everywhere {
				fmt.Fprintf(cmd.ErrOrStderr(), "Set aside, as on another branch: %s. See --everywhere.\n", handoff.Count(listing.SetAside, "thread"))
			}
			if format == "rdjsonl" {
				return listing.WriteDiagnostics(cmd.OutOrStdout())
			}
			if format == "markdown" {
				_, err := fmt.Fprint(cmd.OutOrStdout(), listing.Markdown())
				return err
			}
			path := pathFromHere(ws)
			for _, t := range listing.Threads {
				printThread(cmd.OutOrStdout(), path(t.File), t)
			}
			return nil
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

// printThread writes one line that an editor can jump from. All else is indented, so that no
// comment can pass for another thread's line.
func printThread(out io.Writer, path string, t handoff.ThreadJSON) {
	t.Comment = queue.PlainMentions(t.Comment)
	first, rest, _ := strings.Cut(strings.TrimSpace(handoff.Gist(t)), "\n")
	terminal.Print(out, terminal.Bold, strings.ReplaceAll(handoff.Location(path, t), "\n", `\n`)+":")
	if t.IsOld() {
		terminal.Print(out, terminal.Yellow, " (old side)")
	} else if t.Anchor.State != anchor.Exact && t.File != "" {
		terminal.Print(out, terminal.Yellow, " ("+string(t.Anchor.State)+")")
	}
	if t.Type == queue.Point && t.Visual == nil {
		fmt.Fprint(out, " Insert here:")
	}
	fmt.Fprint(out, " ", strings.TrimSpace(first))
	tags := []string{handoff.ShortID(t.ID), t.Author.Name}
	if at := t.Anchor.SpanJSON; at != nil && at.Cell > 0 {
		tags = append(tags, fmt.Sprintf("cell %d", at.Cell))
	}
	if t.SetAside {
		tags = append(tags, strings.TrimSuffix("set aside, from "+t.Branch, ", from "))
	}
	if t.ResolvedBy != nil {
		tags = append(tags, "resolved by "+string(*t.ResolvedBy))
	} else if t.ResolutionTarget == queue.Human {
		tags = append(tags, "for a human")
	}
	terminal.Print(out, terminal.Faint, " ["+strings.Join(strings.Fields(strings.Join(tags, " ")), " ")+"]")
	fmt.Fprintln(out)

	detail := func(label, text string) { printIndented(out, label+text) }
	detail("", rest)
	printSubject(t, detail)
	for _, candidate := range t.Anchor.Candidates {
		detail("perhaps at ", fmt.Sprintf("%d:%d", candidate.Line, candidate.Column))
	}
	if t.After != nil && t.Comment != "" {
		t.Comment = ""
		detail("suggestion: ", handoff.Gist(t))
	}
	if len(t.Places) > 1 {
		detail("", fmt.Sprintf("at %d places, which --json lists", len(t.Places)))
	}
	if t.Applied && t.ResolvedBy == nil {
		detail("", "its edit has been made")
	}
	if t.Proposal != nil {
		detail("proposal: ", strconv.QuoteToGraphic(*t.Proposal))
	}
	for _, reply := range t.Replies {
		detail(cmp.Or(reply.Author.Name, string(reply.Author.Kind))+": ", queue.PlainMentions(reply.Comment))
	}
	if t.Origin != nil {
		detail("", t.Origin.URL)
	}
}

// printIndented sets a text off, so that none of it can pass for a line of ours.
func printIndented(out io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(out, "   ", strings.TrimRight(line, "\r\n"))
	}
}

// printSubject says what a thread is on, and what has become of that.
func printSubject(t handoff.ThreadJSON, detail func(label, text string)) {
	quote := t.Anchor.Quote
	if t.Page != nil { // The anchor is only the nearest source.
		quote = t.Page.Text
	}
	if t.Scope != "" {
		detail("on ", "the whole file")
	} else if quote != "" {
		detail("on ", excerpt(quote))
	}
	if t.Page != nil && t.Page.Context != "" {
		detail("in ", excerpt(t.Page.Context))
	}
	if t.Page != nil {
		detail("selector when commented: ", strconv.QuoteToGraphic(t.Page.Selector))
	}
	switch {
	case t.Anchor.State != anchor.Changed:
	case t.Anchor.CurrentQuote == "":
		detail("", "the source here was edited")
	case t.Page != nil:
		detail("its source now ", excerpt(t.Anchor.CurrentQuote))
	default:
		detail("now ", excerpt(t.Anchor.CurrentQuote))
	}
}

func excerpt(text string) string {
	const width = 72
	if runes := []rune(plaintext.OneLine(text)); len(runes) > width {
		return `"` + string(runes[:width]) + `…"`
	}
	return `"` + plaintext.OneLine(text) + `"`
}
