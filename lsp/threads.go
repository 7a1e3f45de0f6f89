package lsp

import (
	"errors"
	"fmt"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

// The commands that read and change threads. All act as the person at the editor.

func (c *call) user() queue.Author { return c.workspace.User() }

func (c *call) comment() (any, error) {
	target, _, err := c.target()
	if err != nil {
		return nil, err
	}
	draft := review.Draft{Target: target, Type: queue.Comment, Comment: c.Comment, For: c.For}
	if c.Suggest != nil {
		if draft.Type, draft.After = queue.Text, *c.Suggest; draft.After == "" {
			draft.Type = queue.Remove
		}
	}
	ids, err := c.workspace.Add(c.user(), draft)
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": ids[0]}, nil
}

func (c *call) move() error {
	target, _, err := c.target()
	if err != nil {
		return err
	}
	return c.workspace.Move(c.user(), c.ID, target, nil)
}

func (c *call) handOver() error {
	if c.For != queue.Agent && c.For != queue.Human {
		return errors.New(`"for" must be "agent" or "human"`)
	}
	return c.workspace.HandTo(c.user(), c.ID, c.For)
}

func (c *call) edit() error {
	return c.workspace.Edit(c.user(), c.ID, review.Revise{Comment: &c.Comment, After: c.Suggest})
}

func (c *call) reply() error   { return c.workspace.ReplyAndReopen(c.user(), c.ID, c.Comment) }
func (c *call) resolve() error { return c.workspace.Resolve(c.user(), c.ID, false) }
func (c *call) reopen() error  { return c.workspace.Reopen(c.user(), c.ID) }
func (c *call) reject() error  { return c.workspace.Reject(c.user(), c.ID) }
func (c *call) delete() error  { return c.workspace.Delete(c.user(), c.ID) }

// sendBatch sends one thread, or the whole workspace's.
func (c *call) sendBatch() (any, error) {
	if c.ID != "" {
		return c.send(review.Scope{IDs: []string{c.ID}})
	}
	return c.send(review.Scope{})
}

func (c *call) sendFile() (any, error) {
	if c.file == "" {
		return nil, errors.New("open a file first")
	}
	return c.send(review.Scope{Files: []string{c.file}})
}

func (c *call) send(scope review.Scope) (any, error) {
	release(c.ctx) // it may wait for the search for queues
	sent, err := c.workspace.Send(scope)
	if err != nil {
		return nil, err
	}
	if sent.Marks == 0 {
		c.server.tell(protocol.MessageTypeInfo, "Nothing to send: no new comment is meant for the agent.")
	} else {
		c.server.tell(protocol.MessageTypeInfo, fmt.Sprintf("Sent %s to the agent.", count(sent.Marks, "comment", "comments")))
	}
	return map[string]any{"batch": sent.Batch, "marks": sent.Marks}, nil
}

// A listedThread is a thread as `sidenote list --json` gives it, with what an editor needs to draw it.
type listedThread struct {
	Thread  review.ThreadJSON `json:"thread"`
	Range   protocol.Range    `json:"range"`
	Detail  string            `json:"detail"`  // Markdown: what became of the text, and the edit as a diff
	HasEdit bool              `json:"hasEdit"` // a suggestion or a proposal
	Applied bool              `json:"applied"` // in the buffer, and not yet saved
}

// threads lists a file's threads, resolved ones too.
func (c *call) threads() (any, error) {
	release(c.ctx)
	snap, err := c.snapshot()
	if err != nil {
		return nil, err
	}
	list := make([]listedThread, len(snap.Threads))
	for i := range snap.Threads {
		t, detail := &snap.Threads[i], markup{markdown: true}
		snap.describe(&detail, t)
		list[i] = listedThread{snap.JSON(*t), snap.toProtocol(place(t)), detail.String(), t.HasEdit(), t.Applied}
	}
	return map[string]any{"threads": list}, nil
}
