package lsp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// editTimeout is how long an editor may take to report an edit that it has accepted. Emacs waits until it has been
// idle for half a second; a longer wait only delays the news that an edit was dropped.
const editTimeout = 5 * time.Second

var errTyping = errors.New("the text changed just then: try again")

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

// methodSave asks Sidenote's own editor code to save a document. The protocol has no such request.
const methodSave = "sidenote/save"

// pluginEditor is an editor that understands methodSave.
type pluginEditor struct{ editor }

// Save returns once the file on disk is what the editor shows. The editor's answer can come before its didSave.
func (e pluginEditor) Save(ctx context.Context, file string) error {
	changes := e.Events.Subscribe()
	defer changes.Close()
	var params struct {
		URI documentURI `json:"uri"`
	}
	e.server.mu.Lock()
	for _, b := range e.buffers[file] {
		params.URI = b.uri
	}
	e.server.mu.Unlock()
	var saved bool
	if _, err := e.server.conn.Call(ctx, methodSave, params, &saved); err != nil {
		return fmt.Errorf("the editor did not save %s: %w", file, err)
	}
	for late := time.After(editTimeout); saved; changes.Take() {
		if v, err := e.View(file); err != nil || !v.Unsaved {
			return err
		}
		select {
		case <-changes.Ready():
		case <-late:
			saved = false
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errors.New("the editor did not save " + file)
}
