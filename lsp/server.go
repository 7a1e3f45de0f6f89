package lsp

import (
	"context"
	"errors"
	"log"
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// documentURI is a document as the editor names it. Several may be the same file.
type documentURI = uri.URI

// A server is one session with one editor.
type server struct {
	protocol.UnimplementedServer

	options    Options
	log        *log.Logger
	conn       jsonrpc2.Conn
	client     protocol.Client
	lifetime   context.Context
	stop       context.CancelCauseFunc
	background sync.WaitGroup
	stale      chan struct{} // wakes refreshSummaries

	// Set by Initialize, and constant afterwards.
	settings settings
	can      abilities
	showsCR  bool
	initial  []documentURI // the workspace folders

	// Used only by handlers that have not been released.
	phase         phase
	reportsCursor bool

	// syncing orders what the review hears about buffers. It is taken before mu.
	syncing sync.Mutex

	mu         sync.Mutex
	folders    []folder
	workspaces map[string]*workspace // by root
	buffers    map[documentURI]*buffer
	active     documentURI // the document last opened, edited or pointed at
	jobs       map[protocol.String]context.CancelFunc
}

type phase int

const (
	starting phase = iota
	running
	shutDown
)

var errNoShutdown = errors.New("the editor sent exit without shutdown")

// admit refuses a message that the protocol does not allow in the current phase.
func (s *server) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
		return nil
	case s.phase == shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case s.phase == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize comes first")
	case s.phase == running && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	}
	return nil
}

// Initialize touches no file, so it answers at once in a repository of any size.
func (s *server) Initialize(_ context.Context, p *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	var err error
	if s.settings, err = readSettings(p.InitializationOptions); err != nil {
		return nil, err
	}
	s.can, s.showsCR = readAbilities(p.Capabilities), showsCR(p.ClientInfo.Name)
	folders, _ := p.WorkspaceFolders.Get()
	for _, f := range folders {
		s.initial = append(s.initial, f.URI)
	}
	if root := p.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // older editors send nothing else
		s.initial = append(s.initial, *root)
	}
	s.phase = running

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKindUTF16,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      protocol.Boolean(true),
		},
		HoverProvider:          protocol.Boolean(true),
		CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported:           new(true),
			ChangeNotifications: protocol.Boolean(true),
		}, FileOperations: &protocol.FileOperationOptions{DidRename: renamesOfFiles}},
	}
	if s.settings.CodeLens {
		capabilities.CodeLensProvider = &protocol.CodeLensOptions{}
	}
	if s.settings.InlayHints {
		capabilities.InlayHintProvider = protocol.Boolean(true)
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: "sidenote", Version: protocol.NewOptional(s.options.Version)},
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.background.Go(s.refreshSummaries)
	return s.changeFolders(s.initial, nil)
}

// Shutdown stops the previews and lets go of the workspaces, since an editor may kill the process once it is answered.
func (s *server) Shutdown(ctx context.Context) error {
	s.phase = shutDown
	release(ctx)
	s.closeWorkspaces()
	return nil
}

func (s *server) Exit(context.Context) error {
	if s.phase != shutDown {
		s.stop(errNoShutdown)
	}
	s.stop(nil)
	return nil
}

// Request handles the methods that the protocol does not define.
func (s *server) Request(_ context.Context, method string, params any) (any, error) {
	if method == methodCursor {
		return nil, s.cursorMoved(params.(protocol.LSPAny))
	}
	return nil, jsonrpc2.ErrMethodNotFound
}
