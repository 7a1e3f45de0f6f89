package lsp

import (
	"errors"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/queue"
)

// The commands that read and change threads. All act as the person at the editor.

func (c *call) user() queue.Author { return c.workspace.People.User() }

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
	ids, err := c.workspace.Add(c.writing(), c.user(), draft)
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": ids[0]}, nil
}

// move takes its document for the new place, so the thread may be in another.
func (c *call) move() (any, error) {
	target, _, err := c.target()
	if err != nil {
		return nil, err
	}
	key, err := c.key()
	if errors.Is(err, store.ErrUnknown) {
		key, err = c.workspace.Names.Lookup(c.ID, "")
	}
	if err != nil {
		return nil, err
	}
	return nil, c.workspace.Move(c.writing(), c.user(), key, target, nil)
}

func (c *call) handOver() error {
	if c.For != queue.Agent && c.For != queue.Human {
		return errors.New(`"for" must be "agent" or "human"`)
	}
	return c.workspace.Threads.HandTo(c.writing(), c.user(), c.thread, c.For)
}

func (c *call) edit() error {
	return c.workspace.Revise(c.writing(), c.user(), c.thread, threads.Revise{Comment: &c.Comment, After: c.Suggest}, false, nil)
}

func (c *call) reply() error {
	return c.workspace.Threads.ReplyAndReopen(c.writing(), c.user(), c.thread, c.Comment)
}
func (c *call) resolve() error {
	return c.workspace.Threads.Resolve(c.writing(), c.user(), c.thread, false)
}
func (c *call) reopen() error { return c.workspace.Threads.Reopen(c.writing(), c.user(), c.thread) }
func (c *call) reject() error { return c.workspace.Threads.Reject(c.writing(), c.user(), c.thread) }
func (c *call) delete() error { return c.workspace.Threads.Delete(c.writing(), c.user(), c.thread) }

// A listedThread is a thread as `sidenote list --json` gives it, with what an editor needs to draw it.
type listedThread struct {
	Thread  handoff.ThreadJSON `json:"thread"`
	Range   protocol.Range     `json:"range"`
	Detail  string             `json:"detail"`  // Markdown: what became of the text, and the edit as a diff
	HasEdit bool               `json:"hasEdit"` // a suggestion or a proposal
	Applied bool               `json:"applied"` // in the buffer, and not yet saved
	Wording string             `json:"wording"` // names the edit, for apply
	Cell    *cellPlace         `json:"cell,omitempty"`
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
		list[i] = listedThread{
			handoff.Public(c.workspace.Workspace, snap.View, *t), snap.toProtocol(place(t)), detail.String(), t.HasEdit(), t.Applied,
			t.Wording(), cellPlaceOf(snap.Doc, t),
		}
	}
	return map[string]any{"threads": list}, nil
}
