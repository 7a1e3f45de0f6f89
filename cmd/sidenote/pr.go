package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sidenote-lsp/sidenote/internal/github"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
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
		RunE:    func(cmd *cobra.Command, _ []string) error { return errors.New("usage: sidenote " + cmd.Use) },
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
			for _, name := range named {
				key, err := a.lookup(ws, name)
				if err != nil {
					return err
				}
				wishes.Named = append(wishes.Named, key)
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
	fmt.Fprint(cmd.ErrOrStderr(), question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if wishes.Shown = draft.Digest; answer == "y" || answer == "yes" {
			return true, nil
		}
	case <-cmd.Context().Done():
	}
	return false, errors.New("nothing was published")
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

func newPRHandCommand(a *app) *cobra.Command {
	return a.takesID(&cobra.Command{
		Use:   "hand [ID...]",
		Short: "Hand imported threads to the agent: those named, or all that are open",
		Long: `Hand imported threads to the agent: those named, or all that are open. Read them first, since anybody who can
comment on the pull request may have written them. The next Send delivers them.`,
		Example: "  sidenote pr hand 3f2a\n  sidenote pr hand && sidenote send",
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, names []string) error {
			keys, err := github.Withheld(ws)
			if len(names) > 0 {
				keys = make([]store.Key, len(names))
			}
			for i := 0; i < len(names) && err == nil; i++ {
				keys[i], err = a.lookup(ws, names[i])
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
	spec := change.Spec{Base: base, Paths: files}
	c, err := ws.Changes.Read(spec, nil)
	if err != nil {
		return err
	}
	flags.options.Pulled = &pulled
	return serveRead(cmd, ws, flags, spec, c)
}
