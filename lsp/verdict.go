package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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
	asks := c.workspace.Runs.Asks()
	if i := slices.IndexFunc(asks, func(ask runs.Ask) bool { return ask.Live && !slices.Contains(ask.Files, c.file) }); i >= 0 {
		text += ". An agent still waits for the verdict on " + asks[i].Files[0]
	}
	c.server.tell(protocol.MessageTypeInfo, text+".")
	return map[string]any{"batch": sent.Batch, "marks": sent.Marks}, nil
}
