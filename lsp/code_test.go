package lsp

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestCodeIsLeftToItsOwnServer(t *testing.T) {
	p := newProject(t, map[string]string{"a.go": "package a\n\nvar one, two = 1, 2\n", "b.go": "package a\n"})
	p.suggest("a.go", "two", "second")
	e, u := p.edit(session{}, "a.go", "b.go"), p.uri("a.go")
	e.shows(u, "3 [two] Ada suggests “second”")
	equal(t, []string{e.hover(u, "var"), e.hover(p.uri("b.go"), "package")}, []string{"", ""})
	_, offered := e.actions(u, e.find(u, "two"))
	equal(t, offered["Apply suggestion: “second”"].IsPreferred, new(false))

	var unasked []protocol.CodeAction
	e.call(protocol.MethodTextDocumentCodeAction, &protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: u}, Range: e.find(u, "var"),
		Context: protocol.CodeActionContext{TriggerKind: protocol.CodeActionTriggerKindAutomatic},
	}, &unasked)
	equal(t, len(unasked), 0)

	e.replace(p.uri("b.go"), "package", "// Package a.\npackage")
	p.comment("b.go", "package a", "Rename")
	e.shows(p.uri("b.go"), "2 [package a] Ada: Rename")
}

func TestAMisreadBufferIsNotEdited(t *testing.T) {
	const page = "<meta charset=windows-1252><p>caf\xe9</p>\n<p>soon</p>\n"
	p := newProject(t, map[string]string{"a.html": page})
	p.suggest("a.html", "soon", "today")
	e, u := p.edit(session{}, "a.html"), p.uri("a.html") // It reads every file as UTF-8.
	e.shows(u, "2 [soon] Ada suggests “today”")
	fails(t, e.choose(u, "soon", "Apply suggestion: “today”"), "reopen it with the encoding windows-1252")
}
