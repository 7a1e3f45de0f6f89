package lsp

import (
	"errors"
	"fmt"
	"net/url"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/browser"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

type openedPreview struct {
	URL      string `json:"url"`
	FrameURL string `json:"frameUrl"`
	// Shown says that a page which was open already has gone to the thread, so there is nothing to open.
	Shown bool `json:"shown,omitempty"`
}

// openPreview shows a file's page, or the index if it is given none. With an id it goes to that thread.
func (c *call) openPreview() (any, error) {
	preview, err := c.workspace.startPreview()
	if err != nil {
		return nil, err
	}
	release(c.ctx)
	page := c.file
	c.workspace.Reach.Opened(page)
	opened := openedPreview{URL: preview.URL(page), FrameURL: preview.FrameURL()}
	if c.ID != "" && page != "" {
		opened.URL += "&thread=" + url.QueryEscape(c.ID)
		if opened.Shown = preview.Pages() > 0; opened.Shown {
			c.workspace.Events.SetFocus(event.Focus{File: page, Offset: -1, Thread: c.ID})
		}
	}
	if c.server.settings.OpenBrowser && !opened.Shown {
		c.openBrowser(opened.URL)
	}
	return opened, nil
}

// openChange shows what the current branch has changed, against the default branch or another base.
func (c *call) openChange() (any, error) {
	preview, err := c.workspace.startPreview()
	if err != nil {
		return nil, err
	}
	release(c.ctx)
	address, err := preview.ChangeURL(change.Spec{Base: c.Base})
	if err != nil {
		return nil, err
	}
	if c.server.settings.OpenBrowser {
		c.openBrowser(address)
	}
	return openedPreview{URL: address, FrameURL: preview.FrameURL()}, nil
}

// startPreview is called only by handlers that have not been released, so never twice at once.
func (w *workspace) startPreview() (Preview, error) {
	s := w.server
	if w.preview != nil {
		return w.preview, nil
	}
	if s.options.StartPreview == nil {
		return nil, errors.New("cannot start the preview: this server has none")
	}
	preview, err := s.options.StartPreview(w.Workspace)
	if err != nil {
		return nil, fmt.Errorf("cannot start the preview: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.preview = preview
	wake(w.work) // so that the first page opens at the cursor
	return preview, nil
}

// openBrowser prefers the editor, which may be on another machine than the server.
func (c *call) openBrowser(address string) {
	s := c.server
	if s.can.showDocument {
		result, err := s.client.ShowDocument(c.ctx, &protocol.ShowDocumentParams{URI: documentURI(address), External: new(true)})
		if err == nil && result.Success {
			return
		}
	} else if browser.Open(address) == nil {
		return
	}
	s.tell(protocol.MessageTypeWarning, "[open] The browser could not be opened. The preview is at "+address)
}
