package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sidenote-lsp/sidenote/internal/github"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newPRPushCommand(a *app) *cobra.Command {
	var wishes github.Wishes
	var named []string
	var dryRun, yes bool
	cmd := &cobra.Command{
		Use:   "push [N]",
		Short: "Publish your threads for a human, your replies and your resolves, as one review",
		Long: `Publish, as one review, your open threads for a human on the pull request's files, and your replies and
resolves on its threads. On a terminal it shows them and asks first. Running it again posts nothing twice.`,
		Example: "  sidenote pr push --dry-run\n  sidenote pr push --verdict approve -m \"Two small notes.\"",
		Args:    args(0, 1),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, given []string) error {
			if queue.Party(a.as) == queue.Agent {
				return errors.New("only a person publishes a review")
			}
			var err error
			if wishes.Named, err = a.lookupAll(ws, named); err != nil {
				return err
			}
			if dryRun || !yes && term.IsTerminal(int(os.Stdin.Fd())) {
				if agreed, err := previewPush(cmd, ws, given, &wishes, !dryRun); !agreed {
					return err
				}
			}
			pull, err := findPullRequest(cmd, ws, given...) // Its head may have moved while the user read.
			if err != nil {
				return err
			}
			pushed, err := pull.Push(cmd.Context(), wishes)
			if warn(cmd, pushed.Warnings); err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), pushed.Summary, pushed.URL)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&wishes.Verdict, "verdict", "comment", "`comment`, approve or request-changes")
	flags.StringVarP(&wishes.Message, "message", "m", "", "the review's `TEXT`")
	flags.StringArrayVar(&named, "thread", nil, "also publish all of the thread `ID`, though it is for the agent or by somebody else")
	flags.StringVar(&a.inFile, "in", "", "that thread's `FILE`, when two hold its id")
	flags.BoolVar(&wishes.WithPending, "with-pending", false, "submit the review that you began on GitHub, with this one")
	flags.BoolVar(&dryRun, "dry-run", false, "only show what would be published")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return cmd
}

// previewPush shows what a push would publish and, with asks, holds the wishes to that if the user agrees.
func previewPush(cmd *cobra.Command, ws *review.Workspace, given []string, wishes *github.Wishes, asks bool) (agreed bool, err error) {
	pull, err := findPullRequest(cmd, ws, given...)
	if err != nil {
		return false, err
	}
	draft, err := pull.Preview(cmd.Context(), *wishes)
	if err != nil {
		return false, err
	}
	if printDraft(cmd.OutOrStdout(), draft); !asks || draft.IsEmpty() {
		return false, nil
	}
	question := "Publish?"
	if draft.Pending != "" && draft.Verdict != "" {
		question, wishes.WithPending = "Publish, and submit your pending review with it?", true
	}
	if !confirm(cmd, question) {
		return false, errors.New("nothing was published")
	}
	wishes.Shown = draft.Digest
	return true, nil
}

// confirm asks a question on the terminal. No answer, or an interrupt, is a no.
func confirm(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.ErrOrStderr(), question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-cmd.Context().Done():
		return false
	}
}

func printDraft(out io.Writer, d *github.Draft) {
	terminal.Print(out, terminal.Bold, fmt.Sprintf("Pull request %d: %s", d.Number, plaintext.OneLine(d.Title)))
	fmt.Fprintln(out, "", plaintext.OneLine(d.URL))
	if d.IsEmpty() {
		fmt.Fprintln(out, "\nNothing to publish.")
	} else if d.Verdict != "" {
		fmt.Fprintln(out, "\nVerdict:", d.Verdict)
		printIndented(out, d.Message)
	}
	for _, item := range d.Items {
		terminal.Print(out, terminal.Bold, "\n"+plaintext.OneLine(item.Where)+":")
		fmt.Fprintln(out, "", item.Kind)
		printIndented(out, item.Text)
	}
	if len(d.Kept) > 0 {
		fmt.Fprintln(out, "\nNot published (name a thread with --thread ID):")
		for _, kept := range d.Kept {
			printIndented(out, plaintext.OneLine(kept))
		}
	}
	if d.Pending != "" {
		fmt.Fprintln(out, "\n"+d.Pending)
	}
}
