package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// editTimeout is how long an editor may take to report an edit that it has accepted. Emacs waits until it has been
// idle for half a second; a longer wait only delays the news that an edit was dropped.
const editTimeout = 5 * time.Second

var errTyping = errors.New("the text changed just then: try again")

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

// editor lets the review, and through it the page, act in the editor.
type editor struct{ *workspace }

// ApplyEdits returns once the editor has reported the changed text. Its answer alone is no proof: Neovim says
// "applied" of an edit that it skipped.
func (e editor) ApplyEdits(ctx context.Context, v *view.View, edits []document.Edit) error {
	snap, err := e.snapshotOf(v)
	if err != nil || len(snap.buffers) == 0 {
		return errTyping
	}
	b := snap.buffers[len(snap.buffers)-1]
	result, err := e.server.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Edit: e.workspaceEdit(snap, b, edits)})
	if err != nil {
		return fmt.Errorf("the editor did not take the edit: %w", err)
	}
	if !result.Applied {
		if reason := orZero(result.FailureReason); reason != "" {
			return fmt.Errorf("the editor did not take the edit: %s", reason)
		}
		return errTyping
	}
	select {
	case <-b.changed:
		e.flush(b.file)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(editTimeout):
		return errors.New("the editor did not make the edit")
	}
}

func (e editor) workspaceEdit(snap *snapshot, b buffer, edits []document.Edit) protocol.WorkspaceEdit {
	plain := make([]protocol.TextEdit, len(edits))
	versioned := &protocol.TextDocumentEdit{}
	versioned.TextDocument.URI, versioned.TextDocument.Version = b.uri, &b.version
	for i, edit := range edits {
		plain[i] = protocol.TextEdit{Range: snap.toProtocol(edit.Range), NewText: edit.Text}
		versioned.Edits = append(versioned.Edits, &plain[i])
	}
	if e.server.can.versionedEdits || e.server.settings.Plugin {
		return protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{versioned}}
	}
	return protocol.WorkspaceEdit{Changes: map[documentURI][]protocol.TextEdit{b.uri: plain}}
}

// Reveal shows a range in the editor.
func (e editor) Reveal(ctx context.Context, v *view.View, r document.Range) error {
	s := e.server
	if !s.can.showDocument {
		return errors.New("this editor cannot be asked to show a file")
	}
	// An editor that is behind the disk will reload, so the view's own positions are the right ones.
	snap, err := e.snapshotOf(v)
	if err != nil {
		snap = &snapshot{View: v, mapper: s.mapperFor(v.Doc.Source(), plaintext.BOMLength(v.Doc.Source()))}
	}
	s.mu.Lock()
	u := s.uriOf(e.Abs(v.File))
	for _, b := range e.buffers[v.File] {
		u = b.uri
	}
	s.mu.Unlock()
	result, err := s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: u, TakeFocus: new(true), Selection: new(snap.toProtocol(r))})
	if err == nil && !result.Success {
		err = errors.New("the editor could not show " + v.File)
	}
	return err
}
