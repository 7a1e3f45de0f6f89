package mcp

import (
	"context"
	"errors"
	"os"

	"github.com/sidenote-lsp/sidenote/internal/browser"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

type openInput struct {
	Path      string `json:"path,omitempty" jsonschema:"a document or any text file; default: an index of the workspace"`
	Target    string `json:"target,omitempty" jsonschema:"instead of path: a running app's URL or port"`
	Diff      bool   `json:"diff,omitempty" jsonschema:"review the working tree's change, under path if that is given"`
	Base      string `json:"base,omitempty" jsonschema:"with diff: a branch or commit; default the default branch"`
	NoBrowser bool   `json:"noBrowser,omitempty" jsonschema:"only return the address"`
}

type openResult struct {
	URL     string `json:"url"`
	Message string `json:"message"`
}

func (s *server) addOpenTool() {
	addTool(s, "open", records, "Start the review page for a document, a change or a running app, and return its address.", s.open)
}

func (s *server) open(ctx context.Context, in openInput) (openResult, error) {
	url, err := s.addressFor(ctx, in)
	if err != nil {
		return openResult{}, err
	}
	result := openResult{
		URL:     url,
		Message: "Tell the user this address, and that End review in the page finishes the review. Then call sidenote_wait.",
	}
	if !in.NoBrowser && browser.Open(result.URL) != nil {
		result.Message = "No browser could be opened. " + result.Message
	}
	return result, nil
}

func (s *server) addressFor(ctx context.Context, in openInput) (string, error) {
	isChange := in.Diff || in.Base != ""
	if in.Path != "" && in.Target != "" {
		return "", errors.New("give path or target, not both")
	}
	if isChange && in.Target != "" {
		return "", errors.New("give diff or target, not both")
	}
	files, err := s.files(in.Path)
	if err != nil {
		return "", err
	}
	if isChange {
		preview, err := s.preview(ctx, "")
		if err != nil {
			return "", err
		}
		if in.Path == "" {
			files = nil
		}
		return preview.ChangeURL(change.Spec{Base: in.Base, Paths: files})
	}
	file := files[0]
	if info, err := os.Stat(s.ws.Abs(file)); err != nil {
		return "", disk.Named(in.Path, err)
	} else if info.IsDir() {
		file = ""
	} else if err := s.ws.Previewable(file); err != nil {
		return "", err
	}
	preview, err := s.preview(ctx, in.Target)
	if err != nil {
		return "", err
	}
	return preview.URL(file), nil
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
