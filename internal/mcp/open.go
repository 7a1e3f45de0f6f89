package mcp

import (
	"context"
	"errors"
	"os"

	"github.com/sidenote-lsp/sidenote/internal/browser"
	"github.com/sidenote-lsp/sidenote/internal/disk"
)

type openInput struct {
	Path      string `json:"path,omitempty" jsonschema:"a Markdown or HTML file; default: an index of the workspace"`
	Target    string `json:"target,omitempty" jsonschema:"instead of path: a running app's URL or port"`
	NoBrowser bool   `json:"noBrowser,omitempty" jsonschema:"only return the address"`
}

type openResult struct {
	URL     string `json:"url"`
	Message string `json:"message"`
}

func (s *server) addOpenTool() {
	addTool(s, "open", records, "Start the review page for a document or a running app, and return its address.", s.open)
}

func (s *server) open(ctx context.Context, in openInput) (openResult, error) {
	if in.Path != "" && in.Target != "" {
		return openResult{}, errors.New("give path or target, not both")
	}
	files, err := s.files(in.Path)
	if err != nil {
		return openResult{}, err
	}
	file := files[0]
	if info, err := os.Stat(s.ws.Abs(file)); err != nil {
		return openResult{}, disk.Named(in.Path, err)
	} else if info.IsDir() {
		file = ""
	} else if err := s.ws.Previewable(file); err != nil {
		return openResult{}, err
	}
	preview, err := s.preview(ctx, in.Target)
	if err != nil {
		return openResult{}, err
	}
	result := openResult{
		URL:     preview.URL(file),
		Message: "Tell the user this address, and that End review in the page finishes the review. Then call sidenote_wait.",
	}
	if !in.NoBrowser && browser.Open(result.URL) != nil {
		result.Message = "No browser could be opened. " + result.Message
	}
	return result, nil
}

func (s *server) preview(ctx context.Context, target string) (Preview, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if preview := s.previews[target]; preview != nil {
		return preview, s.ws.Runs.Resume(ctx)
	}
	preview, err := s.StartPreview(target)
	if err == nil {
		s.previews[target] = preview
	}
	return preview, err
}
