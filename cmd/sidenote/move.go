package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

func newMoveCommand(a *app) *cobra.Command {
	var to handoff.Request
	var from string
	cmd := &cobra.Command{
		Use:   "move (ID | --from FILE) [--file FILE] [--range START:END | --line N | --quote TEXT]",
		Short: "Put a thread on other text, or on another file",
		Long: `Put a thread on other text, or on another file. With --file and no place, a thread looks for
its own text in that file. --from does that for every thread of a renamed file.`,
		Example: `  sidenote move 3f2a --line 40
  sidenote move 3f2a --file docs/roadmap.md --quote "in Q3"
  sidenote move --from plan.md --file docs/roadmap.md`,
		Args: args(0, 1),
		RunE: a.in(func(cmd *cobra.Command, ws *review.Workspace, ids []string) (err error) {
			hasPlace := to.Range != nil || to.Line != nil || to.Quote != nil
			if (from == "") == (len(ids) == 0) || from != "" && hasPlace || !hasPlace && to.File == "" {
				return errors.New("usage: sidenote move ID with --file, --range, --line or --quote; or sidenote move --from OLD --file NEW")
			}
			if to.File != "" {
				if to.File, err = ws.Rel(to.File); err != nil {
					return err
				}
			}
			keys := make([]store.Key, 1)
			if from != "" {
				keys, err = threadsOn(ws, from)
			} else {
				keys[0], err = a.lookup(ws, ids[0])
			}
			if err != nil {
				return err
			}
			if hasPlace {
				return moveTo(cmd.Context(), ws, a.author(ws), keys[0], to)
			}
			if err := ws.Carry(cmd.Context(), a.author(ws), to.File, keys...); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Moved %s to %s.\n", handoff.Count(len(keys), "thread"), pathFromHere(ws)(to.File))
			return nil
		}),
	}
	cmd.Flags().StringVar(&from, "from", "", "move all threads of this `FILE`, resolved ones too")
	cmd.Flags().StringVar(&to.File, "file", "", "move it to this `FILE`")
	placeFlags(cmd.Flags(), &to)
	return a.takesID(cmd)
}

func moveTo(ctx context.Context, ws *review.Workspace, by queue.Author, key store.Key, to handoff.Request) error {
	if to.File == "" {
		if to.File = key.File; to.File == "" {
			return errors.New("the comment is in no file; name one with --file")
		}
	}
	target, err := to.Target(ws.As(by.Kind), to.File)
	if err != nil {
		return err
	}
	return ws.Move(ctx, by, key, target, nil)
}

func threadsOn(ws *review.Workspace, path string) (keys []store.Key, err error) {
	file, err := ws.Rel(path)
	if err != nil {
		return nil, err
	}
	if keys, err = ws.Store.OnceOn(file); err == nil && len(keys) == 0 {
		err = fmt.Errorf("%s has no comments", path)
	}
	return keys, err
}
