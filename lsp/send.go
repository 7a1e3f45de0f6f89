package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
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
	sent, err := c.workspace.Runs.Send(c.writing(), runs.Scope{From: cmp.Or(c.file, ".")}, d)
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

// sendBatch sends one thread, or the whole workspace's.
func (c *call) sendBatch() (any, error) {
	if c.ID == "" {
		return c.send(runs.Scope{})
	}
	key, err := c.key()
	if err != nil {
		return nil, err
	}
	return c.send(runs.Scope{Threads: []store.Key{key}})
}

func (c *call) sendFile() (any, error) {
	if c.file == "" {
		return nil, errNoFile
	}
	return c.send(runs.Scope{Files: []string{c.file}})
}

func (c *call) send(scope runs.Scope) (any, error) {
	sent, err := c.workspace.Runs.Send(c.writing(), scope, runs.Decision{Message: c.Comment})
	if err != nil {
		return nil, err
	}
	switch {
	case sent.Batch == "":
		c.server.tell(protocol.MessageTypeInfo, "Nothing to send: no new comment is meant for the agent.")
	case sent.Marks == 0:
		c.server.tell(protocol.MessageTypeInfo, "Sent your message to the agent.")
	default:
		c.server.tell(protocol.MessageTypeInfo, fmt.Sprintf("Sent %s to the agent.", count(sent.Marks, "comment", "comments")))
	}
	return map[string]any{"batch": sent.Batch, "marks": sent.Marks}, nil
}
