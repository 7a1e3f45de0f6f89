package lsp

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// settings are the initialization options. They are never taken from workspace/configuration, which editors fill
// from files in the workspace: nothing there may name a command to run.
type settings struct {
	OpenBrowser  bool     `json:"openBrowser"`
	CodeLens     bool     `json:"codeLens"`
	InlayHints   bool     `json:"inlayHints"`
	AgentCommand []string `json:"agentCommand"`
	AgentTimeout float64  `json:"agentTimeout"` // seconds
	// Plugin says that Sidenote's own editor code is listening: it shows the errors of commands, understands
	// methodChangedOnDisk, and checks the version of an edit.
	Plugin bool `json:"plugin"`
}

func readSettings(options protocol.LSPAny) (settings, error) {
	s := settings{OpenBrowser: true, CodeLens: true, InlayHints: true, AgentTimeout: 120}
	if options.Kind() != '{' { // absent, null, or Lua's empty table
		return s, nil
	}
	if err := json.Unmarshal(options, &s); err != nil {
		return s, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "initialization options: %v", err)
	}
	if s.AgentTimeout <= 0 {
		return s, jsonrpc2.NewError(jsonrpc2.InvalidParams, "initialization options: agentTimeout must be above 0 seconds")
	}
	return s, nil
}

// abilities are the parts of the editor's capabilities that the server acts on.
type abilities struct {
	showDocument, progress           bool
	versionedEdits, disabledActions  bool
	refreshLenses, refreshInlayHints bool
	markdownHover                    bool
}

func readAbilities(c protocol.ClientCapabilities) abilities {
	window, workspace, text := orZero(c.Window), orZero(c.Workspace), orZero(c.TextDocument)
	return abilities{
		showDocument:      orZero(window.ShowDocument).Support,
		progress:          orZero(window.WorkDoneProgress),
		versionedEdits:    orZero(orZero(workspace.WorkspaceEdit).DocumentChanges),
		refreshLenses:     orZero(orZero(workspace.CodeLens).RefreshSupport),
		refreshInlayHints: orZero(orZero(workspace.InlayHint).RefreshSupport),
		disabledActions:   orZero(orZero(text.CodeAction).DisabledSupport),
		markdownHover:     slices.Contains(orZero(text.Hover).ContentFormat, protocol.MarkupKindMarkdown),
	}
}

func orZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
