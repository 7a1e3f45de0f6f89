package main

import (
	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An ID on the command line is a prefix of a thread's id, or a mark's ref.

// takesID gives a command that names threads its completions, and --in.
func (a *app) takesID(cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = a.completeID
	cmd.Flags().StringVar(&a.inFile, "in", "", "the thread's `FILE`, when two hold its id")
	return cmd
}

// chosenFile returns the file that --in names, or "".
func (a *app) chosenFile(ws *review.Workspace) (string, error) {
	if a.inFile == "" {
		return "", nil
	}
	return ws.Rel(a.inFile)
}

// lookup finds the thread that an ID on the command line names.
func (a *app) lookup(ws *review.Workspace, name string) (store.Key, error) {
	in, err := a.chosenFile(ws)
	if err != nil {
		return store.Key{}, err
	}
	return ws.Names.Lookup(name, in)
}

// lookupAll is lookup for several IDs.
func (a *app) lookupAll(ws *review.Workspace, names []string) (keys []store.Key, err error) {
	keys = make([]store.Key, len(names))
	for i, name := range names {
		if keys[i], err = a.lookup(ws, name); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func (a *app) completeID(cmd *cobra.Command, given []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	if ws, err := a.workspace(); err == nil && (len(given) == 0 || cmd.Name() == "apply") {
		listing, _ := handoff.List(ws, handoff.Filter{All: cmd.Name() == "reopen" || cmd.Name() == "undo", Everywhere: cmd.Name() == "restore"})
		for _, t := range listing.Threads {
			ids = append(ids, cobra.CompletionWithDesc(handoff.ShortID(t.ID), excerpt(queue.PlainMentions(handoff.Gist(t)))))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
