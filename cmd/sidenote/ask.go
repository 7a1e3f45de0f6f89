package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/plans"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/preview"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newAskCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask (PATH... | --diff [PATH...] | -)",
		Short: "Open a review, wait for the verdict, and print the batch",
		Long: `Open a review, wait for Send or Approve, and print the batch as pull does. It uses a running server and
an open tab if there is one. The batch needs no done: the next ask on those files closes it. If ask is
killed or times out, the next one gets the verdict. With -, it reviews Markdown from standard input.
With --diff, it reviews the working tree's change.

Exit 0: approved. Exit 4: changes were asked for. Exit 2: the review was ended. Exit 3: the time-out passed.`,
		Example: "  sidenote ask docs/plan.md --format markdown\n  sidenote ask --diff\n  ./release-notes.sh | sidenote ask - --title \"Release notes\" && ./publish.sh",
	}
	var diff diffFlags
	diff.register(cmd)
	withTimeout := timeoutFlag(cmd)
	noBrowser := cmd.Flags().Bool("no-browser", false, "only print the address")
	title := cmd.Flags().String("title", "", "with -, the `NAME` under which its rounds are kept (default: its first heading)")
	output := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		host := &host{log: cmd.ErrOrStderr(), noBrowser: *noBrowser}
		var ask runs.Ask
		var err error
		switch {
		case diff.wanted() && (*title != "" || slices.Contains(paths, "-")):
			err = errors.New("give either --diff, or - with an optional --title")
		case diff.wanted():
			ask, err = a.askedChange(host, diff.base, paths)
		default:
			if err = args(1, -1)(cmd, paths); err == nil {
				host.ws, ask.Files, err = a.asked(cmd, paths, *title)
			}
		}
		if err != nil {
			return err
		}
		ctx, cancel := withTimeout(cmd.Context())
		defer cancel()
		outcome := error(exitChanges)
		err = host.ask(ctx, ask, func(batch *handoff.Batch) error {
			if batch.Verdict == runs.Approved {
				outcome = nil
			}
			return output(batch)
		})
		switch {
		case errors.Is(err, runs.ErrEnded) || errors.Is(err, runs.ErrReplaced):
			fmt.Fprintf(cmd.ErrOrStderr(), "No verdict: %v.\n", err)
			return exitClosed
		case errors.Is(err, context.DeadlineExceeded):
			fmt.Fprintln(cmd.ErrOrStderr(), "No verdict yet. Ask again to go on waiting.")
			return exitNotYet
		case err != nil && cmd.Context().Err() != nil:
			return errors.New("interrupted")
		}
		return cmp.Or(err, outcome)
	}
	return cmd
}

// askedChange returns the ask about a change, whose first file is the one to begin with, and has a host show it.
func (a *app) askedChange(h *host, base string, paths []string) (runs.Ask, error) {
	ws, spec, c, err := a.change(base, paths)
	if err != nil {
		return runs.Ask{}, err
	}
	h.ws, h.change = ws, &preview.Change{Spec: spec, Read: c}
	first := c.First()
	others := slices.DeleteFunc(c.Names(), func(file string) bool { return file == first })
	return runs.Ask{Files: append([]string{first}, others...), Change: spec.Query()}, c.Empty()
}

// asked returns the documents that an ask's arguments stand for.
func (a *app) asked(cmd *cobra.Command, paths []string, title string) (*review.Workspace, []string, error) {
	if slices.Equal(paths, []string{"-"}) {
		ws, err := a.workspace()
		if err != nil {
			return nil, nil, err
		}
		text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), document.MaxSize+1))
		if err != nil {
			return nil, nil, err
		}
		file := plans.FileFor(cmp.Or(title, plans.Title(string(text))))
		return ws, []string{file}, ws.Plans.Put(cmd.Context(), file, string(text))
	}
	if title != "" || slices.Contains(paths, "-") {
		return nil, nil, errors.New("give either paths, or - with an optional --title")
	}
	ws, named, err := a.existing(paths...)
	if err != nil {
		return nil, nil, err
	}
	var files []string
	for _, name := range named {
		below := []string{name}
		if info, missing := os.Stat(ws.Abs(name)); missing == nil && info.IsDir() {
			if below, err = ws.Tree.Documents(name); err == nil && len(below) == 0 {
				err = fmt.Errorf("%s has no Markdown file, HTML file or notebook", name)
			}
		} else {
			err = ws.Previewable(name)
		}
		if err != nil {
			return nil, nil, err
		}
		files = append(files, below...)
	}
	if a.author(ws).Kind == queue.Human {
		ws.Reach.Opened(named...)
	}
	return ws, files, nil
}
