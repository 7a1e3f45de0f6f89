package lsp

import (
	"context"
	"errors"
	"fmt"
	"time"
)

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
