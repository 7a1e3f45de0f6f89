package lsp

import (
	"cmp"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/queue"
)

// approve says yes to the document as the editor shows it, with the call's comment as the round's message.
func (c *call) approve() (any, error) {
	d := runs.Decision{Approve: true, By: queue.Human, Message: c.Comment}
	if c.file != "" {
		snap, err := c.snapshot()
		if err != nil {
			return nil, err
		}
		d.Seen = map[string]string{c.file: cmp.Or(c.Revision, snap.Doc.Revision())}
	}
	sent, err := c.workspace.Runs.Decide(c.writing(), runs.Scope{From: cmp.Or(c.file, ".")}, d)
	if changed, ok := errors.AsType[*runs.ChangedError](err); ok {
		return nil, fmt.Errorf("%s has changed on disk, so nothing was approved: reload it, and approve again", changed.File)
	} else if err != nil {
		return nil, err
	}
	text := "Approved " + cmp.Or(c.file, "the review")
	if sent.Marks > 0 {
		text += ", with " + count(sent.Marks, "note", "notes")
	}
	for _, ask := range c.workspace.Runs.Asks() {
		if own, _ := c.workspace.Runs.Asks().Of(c.file); ask.Live && ask.ID != own.ID {
			text += ". An agent still waits for the verdict on " + ask.Files[0]
		}
	}
	c.server.tell(protocol.MessageTypeInfo, text+".")
	return map[string]any{"batch": sent.Batch, "marks": sent.Marks}, nil
}
