package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/goleak"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

var (
	ada    = queue.Author{Name: "Ada", Email: "ada@example.com", Kind: queue.Human}
	myself = queue.Author{Name: "Me", Email: "me@example.com", Kind: queue.Human}
)

func TestMain(m *testing.M) {
	for key, value := range map[string]string{
		"GIT_CONFIG_COUNT": "2",
		"GIT_CONFIG_KEY_0": "user.name", "GIT_CONFIG_VALUE_0": myself.Name,
		"GIT_CONFIG_KEY_1": "user.email", "GIT_CONFIG_VALUE_1": myself.Email,
	} {
		if err := os.Setenv(key, value); err != nil {
			panic(err)
		}
	}
	goleak.VerifyTestMain(m)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// await waits until get gives want.
func await[T any](t testing.TB, get func() T, want T) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !cmp.Equal(get(), want) && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
	equal(t, get(), want)
}

// A project is a workspace on disk, as another process such as the CLI sees it.
type project struct {
	*review.Workspace
	t *testing.T
}

func newProject(t *testing.T, files map[string]string) project {
	return projectAt(t, t.TempDir(), files)
}

func projectAt(t *testing.T, dir string, files map[string]string) project {
	check(t, os.MkdirAll(filepath.Join(dir, ".git"), 0o755))
	w, err := review.Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, w.Close()) })
	p := project{w, t}
	for file, text := range files {
		p.write(file, text)
	}
	return p
}

func (p project) uri(file string) uri.URI { return uri.File(p.Abs(file)) }

func (p project) write(file, text string) {
	check(p.t, os.MkdirAll(filepath.Dir(p.Abs(file)), 0o755))
	check(p.t, os.WriteFile(p.Abs(file), []byte(text), 0o644))
}

// add has Ada leave a comment on the first place where source stands.
func (p project) add(file, source string, draft review.Draft) string {
	p.t.Helper()
	v, err := p.View(file)
	check(p.t, err)
	draft.File, draft.Range.Start = file, strings.Index(v.Doc.Source(), source)
	draft.Range.End = draft.Range.Start + len(source)
	ids, err := p.Add(p.t.Context(), ada, draft)
	check(p.t, err)
	return ids[0]
}

func (p project) comment(file, source, comment string) string {
	p.t.Helper()
	return p.add(file, source, review.Draft{Type: queue.Comment, Comment: comment})
}

func (p project) suggest(file, source, after string) string {
	p.t.Helper()
	return p.add(file, source, review.Draft{Type: queue.Text, After: after})
}

func (p project) key(id string) store.Key {
	p.t.Helper()
	key, err := p.Names.Lookup(id, "")
	check(p.t, err)
	return key
}

func (p project) thread(id string) view.Thread {
	p.t.Helper()
	_, thread, err := p.Thread(p.key(id))
	check(p.t, err)
	return thread
}

// A fakeEditor is a client that keeps its own buffers, and does its own UTF-16 arithmetic.
type fakeEditor struct {
	t      *testing.T
	conn   jsonrpc2.Conn
	server protocol.Server
	exited func() error

	mu          sync.Mutex
	texts       map[uri.URI]string
	versions    map[uri.URI]int32
	diagnostics map[uri.URI][]protocol.Diagnostic
	received    map[string][]string // the params of the server's messages, by method
	refuseEdits bool
}

type session struct {
	editor  string // whose capabilities to replay, from testdata; vscode by default
	folders []string
	options map[string]any
	preview func(*review.Workspace) (Preview, error)
}

// connect starts a server and leaves it uninitialized.
func connect(t *testing.T, options Options) *fakeEditor {
	ours, theirs := net.Pipe()
	done := make(chan error, 1)
	go func() { done <- Serve(context.Background(), theirs, options) }()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(ours), jsonrpc2.WithCodec(codec{}))
	e := &fakeEditor{
		t: t, conn: conn, server: protocol.ServerDispatcher(conn), exited: sync.OnceValue(func() error { return <-done }),
		texts: map[uri.URI]string{}, versions: map[uri.URI]int32{},
		diagnostics: map[uri.URI][]protocol.Diagnostic{}, received: map[string][]string{},
	}
	conn.Go(context.Background(), e.handle)
	t.Cleanup(func() {
		_ = ours.Close()
		<-conn.Done()
		_ = e.exited()
	})
	return e
}

func start(t *testing.T, s session) *fakeEditor {
	t.Helper()
	e := connect(t, Options{StartPreview: s.preview})
	if s.editor == "" {
		s.editor = "vscode"
	}
	capabilities, err := os.ReadFile(filepath.Join("testdata", s.editor+".json"))
	check(t, err)
	var folders []protocol.WorkspaceFolder
	for _, folder := range s.folders {
		folders = append(folders, protocol.WorkspaceFolder{URI: uri.File(folder)})
	}
	e.call(protocol.MethodInitialize, map[string]any{
		"capabilities": json.RawMessage(capabilities), "workspaceFolders": folders, "initializationOptions": s.options,
	}, nil)
	check(t, e.server.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

// edit starts an editor on a project, with the given files open.
func (p project) edit(s session, files ...string) *fakeEditor {
	s.folders = append(s.folders, p.Root())
	e := start(p.t, s)
	for _, file := range files {
		e.open(p.uri(file))
	}
	return e
}

func (e *fakeEditor) call(method string, params, result any) {
	e.t.Helper()
	encoded, err := json.Marshal(params)
	check(e.t, err)
	_, err = e.conn.Call(e.t.Context(), method, jsonrpc2.RawMessage(encoded), result)
	check(e.t, err)
}

func (e *fakeEditor) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	if req.IsCall() {
		jsonrpc2.Async(ctx)
	}
	e.mu.Lock()
	method := strings.Clone(req.Method())
	e.received[method] = append(e.received[method], string(req.Params()))
	refuse := e.refuseEdits
	e.mu.Unlock()
	switch method {
	case protocol.MethodTextDocumentPublishDiagnostics:
		var p protocol.PublishDiagnosticsParams
		err := protocol.Unmarshal(req.Params(), &p)
		e.mu.Lock()
		defer e.mu.Unlock()
		e.diagnostics[p.URI] = p.Diagnostics
		return nil, err
	case protocol.MethodWorkspaceApplyEdit:
		var p protocol.ApplyWorkspaceEditParams
		if err := protocol.Unmarshal(req.Params(), &p); err != nil || refuse {
			return &protocol.ApplyWorkspaceEditResult{}, err
		}
		for u, edits := range p.Edit.Changes {
			e.change(u, edits...)
		}
		for _, change := range p.Edit.DocumentChanges {
			var edits []protocol.TextEdit
			for _, edit := range change.(*protocol.TextDocumentEdit).Edits {
				edits = append(edits, *edit.(*protocol.TextEdit))
			}
			e.change(change.(*protocol.TextDocumentEdit).TextDocument.URI, edits...)
		}
		return &protocol.ApplyWorkspaceEditResult{Applied: true}, nil
	case protocol.MethodWindowShowDocument:
		return &protocol.ShowDocumentResult{Success: true}, nil
	}
	return nil, nil
}

// heard returns the params of every message of one method so far.
func (e *fakeEditor) heard(method string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.received[method])
}

// awaitHeard waits for a message of one method that holds part.
func (e *fakeEditor) awaitHeard(method, part string) {
	e.t.Helper()
	await(e.t, func() string {
		if all := strings.Join(e.heard(method), "\n"); !strings.Contains(all, part) {
			return all
		}
		return part
	}, part)
}

func onDisk(u uri.URI) string {
	data, _ := os.ReadFile(u.FsPath())
	return strings.TrimPrefix(string(data), "\ufeff")
}

// text is the buffer, or the file when it is not open.
func (e *fakeEditor) text(u uri.URI) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if text, ok := e.texts[u]; ok {
		return text
	}
	return onDisk(u)
}

func (e *fakeEditor) open(u uri.URI) {
	text := onDisk(u)
	e.mu.Lock()
	e.texts[u] = text
	e.mu.Unlock()
	check(e.t, e.server.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: u, Text: text}}))
}

func (e *fakeEditor) close(u uri.URI) {
	e.mu.Lock()
	delete(e.texts, u)
	e.mu.Unlock()
	check(e.t, e.server.DidClose(e.t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: u}}))
}

func (e *fakeEditor) save(u uri.URI) {
	check(e.t, os.WriteFile(u.FsPath(), []byte(e.text(u)), 0o644))
	check(e.t, e.server.DidSave(e.t.Context(), &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: u}}))
}

// change makes edits that are given in document order, and reports them incrementally.
func (e *fakeEditor) change(u uri.URI, edits ...protocol.TextEdit) {
	p := &protocol.DidChangeTextDocumentParams{}
	e.mu.Lock()
	for _, edit := range slices.Backward(edits) {
		text := e.texts[u]
		e.texts[u] = text[:offsetIn(text, edit.Range.Start)] + edit.NewText + text[offsetIn(text, edit.Range.End):]
		p.ContentChanges = append(p.ContentChanges, &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText})
	}
	e.versions[u]++
	p.TextDocument.URI, p.TextDocument.Version = u, e.versions[u]
	e.mu.Unlock()
	if err := e.server.DidChange(context.Background(), p); err != nil {
		e.t.Error(err)
	}
}

func (e *fakeEditor) replace(u uri.URI, old, text string) {
	e.change(u, protocol.TextEdit{Range: e.find(u, old), NewText: text})
}

// find returns the range of the first place where part stands.
func (e *fakeEditor) find(u uri.URI, part string) protocol.Range {
	e.t.Helper()
	text := e.text(u)
	contains(e.t, text, part)
	start := strings.Index(text, part)
	return protocol.Range{Start: positionIn(text, start), End: positionIn(text, start+len(part))}
}

func positionIn(text string, offset int) protocol.Position {
	lines := strings.Split(text[:offset], "\n")
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
}

func offsetIn(text string, p protocol.Position) int {
	lines := strings.SplitAfter(text, "\n")
	if int(p.Line) >= len(lines) {
		return len(text)
	}
	units := utf16.Encode([]rune(lines[p.Line]))
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(units[:min(int(p.Character), len(units))])))
}

func (e *fakeEditor) published(u uri.URI) []protocol.Diagnostic {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.diagnostics[u]
}

// shows waits for a document's diagnostics to be those given, each as "line [underlined text] message".
func (e *fakeEditor) shows(u uri.URI, want ...string) {
	e.t.Helper()
	await(e.t, func() (got []string) {
		text := e.text(u)
		for _, d := range e.published(u) {
			got = append(got, fmt.Sprintf("%d [%s] %s", d.Range.Start.Line+1, text[offsetIn(text, d.Range.Start):offsetIn(text, d.Range.End)], d.Message))
		}
		return got
	}, want)
}

func (e *fakeEditor) actions(u uri.URI, r protocol.Range) (titles []string, byTitle map[string]protocol.CodeAction) {
	e.t.Helper()
	var actions []protocol.CodeAction
	e.call(protocol.MethodTextDocumentCodeAction, map[string]any{
		"textDocument": map[string]any{"uri": u}, "range": r, "context": map[string]any{"diagnostics": []any{}},
	}, &actions)
	byTitle = map[string]protocol.CodeAction{}
	for _, action := range actions {
		titles, byTitle[action.Title] = append(titles, action.Title), action
	}
	return titles, byTitle
}

// action returns the command of the code action with this title, offered with part selected.
func (e *fakeEditor) action(u uri.URI, part, title string) *protocol.ExecuteCommandParams {
	e.t.Helper()
	titles, byTitle := e.actions(u, e.find(u, part))
	action, ok := byTitle[title]
	if !ok {
		e.t.Fatalf("%q is not among %q", title, titles)
	}
	return &protocol.ExecuteCommandParams{Command: action.Command.Command, Arguments: action.Command.Arguments}
}

// choose runs a code action.
func (e *fakeEditor) choose(u uri.URI, part, title string) error {
	e.t.Helper()
	_, err := e.server.ExecuteCommand(e.t.Context(), e.action(u, part, title))
	return err
}

// run runs a command that must succeed, and decodes its result as JSON.
func (e *fakeEditor) run(result any, name string, args ...any) {
	e.t.Helper()
	var raw protocol.LSPAny
	e.call(protocol.MethodWorkspaceExecuteCommand, map[string]any{"command": name, "arguments": args}, &raw)
	if result != nil {
		check(e.t, json.Unmarshal(raw, result))
	}
}

func (e *fakeEditor) hover(u uri.URI, part string) string {
	e.t.Helper()
	p := &protocol.HoverParams{}
	p.TextDocument.URI, p.Position = u, e.find(u, part).Start
	hover, err := e.server.Hover(e.t.Context(), p)
	check(e.t, err)
	if hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}
