package lsp

import (
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

func (c *call) apply() error { return c.accept(edits.Shown{Key: c.thread, Wording: c.Wording}) }

func (c *call) undo() error { return c.workspace.Edits.Undo(c.writing(), c.user(), c.thread) }

// applyAll makes one edit of all the file's suggestions, which the editor undoes in one step.
func (c *call) applyAll() (any, error) {
	release(c.ctx)
	snap, err := c.snapshot()
	if err != nil {
		return nil, err
	}
	shown := snap.withEdits()
	if len(shown) == 0 {
		return nil, errors.New("this file has no suggestion to apply")
	}
	return nil, c.accept(shown...)
}

func (c *call) accept(shown ...edits.Shown) error {
	outcome, err := c.workspace.Edits.Accept(c.writing(), c.user(), shown...)
	if len(outcome.Links) > 0 {
		c.server.tell(protocol.MessageTypeInfo, linkNews(outcome.Links))
	}
	switch {
	case err != nil || len(outcome.Refused) == 0:
		return err
	case len(shown) == 1:
		return fmt.Errorf("not applied: %s", outcome.Refused[0].Reason)
	}
	c.server.tell(protocol.MessageTypeWarning, fmt.Sprintf("Applied %d of %d suggestions. The first that was not: %s",
		len(outcome.Applied), len(shown), outcome.Refused[0].Reason))
	return nil
}

// linkNews says what became of the links to a heading, which may be in files that are not open.
func linkNews(links []view.Link) string {
	var news []string
	for _, link := range links {
		verb := "Broke"
		if link.Mended {
			verb = "Mended"
		}
		news = append(news, fmt.Sprintf("%s the link at %s:%d.", verb, link.File, link.Line))
	}
	return strings.Join(news, " ")
}
