package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// The commands that the server itself offers, in code actions and lenses.
const (
	commandApply       = "sidenote.apply"
	commandApplyAll    = "sidenote.applyAll"
	commandAskAgent    = "sidenote.askAgent"
	commandHandOver    = "sidenote.handOver"
	commandMove        = "sidenote.move"
	commandOpenPreview = "sidenote.openPreview"
	commandReject      = "sidenote.reject"
	commandResolve     = "sidenote.resolve"
	commandSend        = "sidenote.send"
)

var commands = map[string]func(*call) (any, error){
	commandApply:            onThread((*call).apply),
	commandApplyAll:         (*call).applyAll,
	commandAskAgent:         (*call).askAgent,
	commandHandOver:         onThread((*call).handOver),
	commandMove:             (*call).move,
	commandOpenPreview:      (*call).openPreview,
	commandReject:           onThread((*call).reject),
	commandResolve:          onThread((*call).resolve),
	commandSend:             (*call).sendBatch,
	"sidenote.approve":      (*call).approve,
	"sidenote.comment":      (*call).comment,
	"sidenote.delete":       onThread((*call).delete),
	"sidenote.edit":         onThread((*call).edit),
	"sidenote.openChange":   (*call).openChange,
	"sidenote.reopen":       onThread((*call).reopen),
	"sidenote.reply":        onThread((*call).reply),
	"sidenote.select":       (*call).selection,
	"sidenote.sendFile":     (*call).sendFile,
	"sidenote.undo":         onThread((*call).undo),
	"sidenote.share":        (*call).share,
	"sidenote.pullReview":   (*call).pullReview,
	"sidenote.handImported": (*call).handImported,
	"sidenote.threads":      (*call).threads,
}

// arguments are a command's second argument. The first is a document's URI. Both are optional.
type arguments struct {
	ID       string          `json:"id,omitempty"`
	Range    *protocol.Range `json:"range,omitempty"`
	Revision string          `json:"revision,omitempty"` // the text that Range is in; the buffer's if empty
	Cell     int             `json:"cell,omitempty"`     // without Revision: the notebook's cell that Range is in
	Wording  string          `json:"wording,omitempty"`  // names the edit that a menu showed
	Base     string          `json:"base,omitempty"`     // of a change
	Comment  string          `json:"comment,omitempty"`
	Suggest  *string         `json:"suggest,omitempty"`
	For      queue.Party     `json:"for,omitempty"`
	Number   int             `json:"number,omitempty"` // of a pull request
}

func command(title, name string, u documentURI, args arguments) protocol.Command {
	first, _ := json.Marshal(u) // neither can fail
	second, _ := json.Marshal(args)
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{first, second}}
}

// errNoFile is the answer of a command that needs a document, and was given a folder.
var errNoFile = errors.New("open a file first")

// A call is one command being run.
type call struct {
	arguments
	ctx       context.Context
	server    *server
	workspace *workspace
	file      string    // empty when the URI named a folder
	thread    store.Key // set by onThread
}

func (s *server) ExecuteCommand(ctx context.Context, p *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	result, err := s.execute(ctx, p)
	switch {
	case err == nil:
		return json.Marshal(result)
	case errors.Is(err, context.Canceled):
		return nil, protocol.ErrRequestCancelled
	case !s.settings.Plugin: // Helix only logs a command's error
		s.tell(protocol.MessageTypeError, err.Error())
	}
	return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), inert(err.Error()))
}

func (s *server) execute(ctx context.Context, p *protocol.ExecuteCommandParams) (any, error) {
	run := commands[p.Command]
	if run == nil {
		return nil, fmt.Errorf("unknown command %q", p.Command)
	}
	c := &call{ctx: ctx, server: s}
	var u documentURI
	for i, into := range []any{&u, &c.arguments} {
		if i < len(p.Arguments) {
			if err := json.Unmarshal(p.Arguments[i], into); err != nil {
				return nil, fmt.Errorf("%s takes a document URI, then an object: %w", p.Command, err)
			}
		}
	}
	if err := c.find(u); err != nil {
		return nil, err
	}
	c.workspace.flush(c.file)
	return run(c)
}

// find settles which file the call is about: the one named, else the active one, else the first folder.
func (c *call) find(u documentURI) (err error) {
	s := c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if u == "" && s.buffers[s.active] != nil {
		u = s.active
	} else if u == "" && len(s.folders) > 0 {
		u = uri.File(s.folders[0].path)
	}
	if b := s.buffers[u]; b != nil {
		c.workspace, c.file = b.workspace, b.file
		return nil
	}
	if !u.IsFile() {
		return errors.New("open a file that is saved on disk first")
	}
	c.workspace, c.file, err = s.locate(u.FsPath())
	if isFolder(u.FsPath()) && c.workspace != nil {
		c.file, err = "", nil
	}
	return err
}

// onThread adapts a command that changes one thread and has no result.
func onThread(run func(*call) error) func(*call) (any, error) {
	return func(c *call) (_ any, err error) {
		if c.thread, err = c.key(); err != nil {
			return nil, err
		}
		return nil, run(c)
	}
}

// key addresses the thread that the call names. It is looked for in the call's document alone, since a copy of that
// document can hold the same id. Only a call that names a folder searches the workspace.
func (c *call) key() (store.Key, error) {
	if c.ID == "" {
		return store.Key{}, errors.New("no comment was named: use a code action on one")
	}
	return c.workspace.Names.Lookup(c.ID, c.file)
}

// writing returns the context for a step that takes the writers' lock. Later messages are handled while it waits.
func (c *call) writing() context.Context {
	release(c.ctx)
	return c.ctx
}

func (c *call) snapshot() (*snapshot, error) {
	if c.file == "" {
		return nil, errNoFile
	}
	return c.workspace.snapshot(c.file)
}
