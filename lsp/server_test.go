package lsp

import (
	"context"
	"errors"
	"net"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
)

func TestLifecycle(t *testing.T) {
	e := connect(t, Options{Version: "1.2.3"})
	_, err := e.server.Hover(t.Context(), &protocol.HoverParams{})
	fails(t, err, "initialize comes first")
	_, err = e.server.Initialize(t.Context(), &protocol.InitializeParams{InitializationOptions: []byte(`{"agentCommand":"sh -c x"}`)})
	fails(t, err, "agentCommand")

	result, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{InitializationOptions: []byte(`{"codeLens":false}`)})
	check(t, err)
	version, _ := result.ServerInfo.Version.Get()
	equal(t, version, "1.2.3")
	equal(t, result.Capabilities.CodeLensProvider, nil)
	_, err = e.server.Initialize(t.Context(), &protocol.InitializeParams{})
	fails(t, err, "already initialized")

	check(t, e.server.Shutdown(t.Context()))
	_, err = e.server.Hover(t.Context(), &protocol.HoverParams{})
	fails(t, err, "shut down")
	check(t, e.server.Exit(t.Context()))
	check(t, e.exited())
}

func TestExitWithoutShutdown(t *testing.T) {
	e := start(t, session{})
	check(t, e.server.Exit(t.Context()))
	fails(t, e.exited(), "without shutdown")
}

func TestServeEndsWithItsContext(t *testing.T) {
	ours, theirs := net.Pipe()
	defer ours.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check(t, Serve(ctx, theirs, Options{}))
}

func TestOneBadMessageEndsNothing(t *testing.T) {
	p, u := planProject(t)
	p.comment("docs/plan.md", "Monday", "Too soon")
	e := p.edit(session{preview: func(*review.Workspace) (Preview, error) { panic("broken") }}, "docs/plan.md")

	_, err := e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: commandOpenPreview})
	fails(t, err, "internal error: broken")
	for _, method := range []string{protocol.MethodTextDocumentDidChange, protocol.MethodCancelRequest, methodCursor, "$/unknown"} {
		check(t, e.conn.Notify(t.Context(), method, jsonrpc2.RawMessage(`{"textDocument":7}`)))
	}
	_, err = e.conn.Call(t.Context(), "unknown/request", jsonrpc2.RawMessage(`{}`), nil)
	equal(t, errors.Is(err, jsonrpc2.ErrMethodNotFound), true)

	e.replace(u, "# Plan", "# Plan\n")
	e.shows(u, "4 [Monday] Ada: Too soon")
}
