// Package mcp serves a workspace to a coding agent over the Model Context Protocol. Its tools are
// the CLI's verbs, and return what those print.
package mcp

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

// A Preview is a listening review page.
type Preview interface {
	URL(file string) string
	ChangeURL(change.Spec) (string, error)
	Close() error
}

// Options is what the server needs from its caller.
type Options struct {
	Version string
	// Folder is what relative paths start from.
	Folder string
	// StartPreview serves the workspace's documents, or the running app at target if that is set.
	StartPreview func(target string) (Preview, error)
}

type server struct {
	Options
	sdk       *sdk.Server
	ws        *review.Workspace
	arguments map[string]*jsonschema.Schema   // by tool; fixed once it serves
	long      atomic.Pointer[longResult]      // the result whose pages are being read
	pulled    atomic.Pointer[[]handoff.Batch] // the pages of the batch in hand

	mu       sync.Mutex
	previews map[string]Preview // by target
}

// Serve answers one client until it hangs up or ctx ends.
func Serve(ctx context.Context, ws *review.Workspace, in io.ReadCloser, out io.WriteCloser, o Options) error {
	s := &server{Options: o, ws: ws, previews: map[string]Preview{}, arguments: map[string]*jsonschema.Schema{}}
	s.sdk = sdk.NewServer(
		&sdk.Implementation{Name: "sidenote", Title: "Sidenote", Version: o.Version},
		&sdk.ServerOptions{Instructions: handoff.Guide},
	)
	s.sdk.AddReceivingMiddleware(s.checkArguments)
	s.addRunTools()
	s.addWaitTool()
	s.addListTools()
	s.addThreadTools()
	s.addOpenTool()
	s.addChangesTool()
	s.addImageTools()
	err := s.sdk.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		err = nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, preview := range s.previews {
		err = errors.Join(err, preview.Close())
	}
	return err
}

// An effect is what a tool does to the workspace, which a client may use to decide whether to ask.
type effect int

const (
	reads effect = iota
	records
	editsFiles
)

// describe returns a tool, and notes which arguments it takes. An Out of any gives it no structured result.
func describe[In, Out any](s *server, verb string, does effect, description string) *sdk.Tool {
	input := schemaOf[In](false)
	tool := &sdk.Tool{
		Name: "sidenote_" + verb, Description: description, InputSchema: input,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: does == reads, DestructiveHint: new(does == editsFiles), OpenWorldHint: new(false),
		},
	}
	if s.arguments[tool.Name] = input; reflect.TypeFor[Out]() != reflect.TypeFor[any]() {
		tool.OutputSchema = schemaOf[Out](true)
	}
	return tool
}

// addTool registers a tool that needs nothing but its arguments.
func addTool[In, Out any](s *server, verb string, does effect, description string, call func(context.Context, In) (Out, error)) {
	sdk.AddTool(s.sdk, describe[In, Out](s, verb, does, description),
		func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
			out, err := call(ctx, in)
			return nil, out, err
		})
}

// files names paths as the workspace does.
func (s *server) files(paths ...string) ([]string, error) {
	files := make([]string, len(paths))
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.Folder, path)
		}
		var err error
		if files[i], err = s.ws.Rel(path); err != nil {
			return nil, err
		}
	}
	return files, nil
}
