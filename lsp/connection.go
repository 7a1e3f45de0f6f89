package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

// Preview is a running preview of one workspace.
type Preview interface {
	// URL is the address of a file's page, or of the index for "".
	URL(file string) string
	// ChangeURL is the address of a change's first page. It fails if there is none.
	ChangeURL(change.Spec) (string, error)
	// FrameURL is the origin that HTML files and apps are shown from.
	FrameURL() string
	// Pages is the number of pages that are open now.
	Pages() int
	Close() error
}

// Options configure [Serve].
type Options struct {
	Version string
	// StartPreview is called once for each workspace, when the editor first asks for its preview.
	StartPreview func(*review.Workspace) (Preview, error)
	// Log receives faults that have no request to answer. Nil discards them.
	Log io.Writer
}

// Serve speaks the protocol on stream until the editor exits or hangs up, or ctx ends. It closes stream, which must
// interrupt a pending Read, and returns once all that it started has stopped.
func Serve(ctx context.Context, stream io.ReadWriteCloser, o Options) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if o.Log == nil {
		o.Log = io.Discard
	}
	// protocol.NewServer would handle every message concurrently, and so apply edits out of order.
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(hangUp{stream, stop}), jsonrpc2.WithCodec(codec{}))
	s := &server{
		options:    o,
		log:        log.New(o.Log, "sidenote: ", 0),
		conn:       conn,
		client:     protocol.ClientDispatcher(conn),
		lifetime:   ctx,
		stop:       stop,
		workspaces: map[string]*workspace{},
		buffers:    map[documentURI]*buffer{},
		jobs:       map[protocol.String]context.CancelFunc{},
		stale:      make(chan struct{}, 1),
	}
	conn.Go(ctx, s.handler())
	select {
	case <-ctx.Done():
	case <-conn.Done():
	}
	stop(nil)
	_ = stream.Close() // the connection may have closed it already
	<-conn.Done()
	s.closeWorkspaces()
	s.background.Wait()
	if cause := context.Cause(ctx); errors.Is(cause, errNoShutdown) {
		return cause
	}
	return conn.Err()
}

// hangUp ends the session when the editor goes away. The connection alone would wait for a running agent first.
type hangUp struct {
	io.ReadWriteCloser
	stop context.CancelCauseFunc
}

func (h hangUp) Read(p []byte) (int, error) {
	n, err := h.ReadWriteCloser.Read(p)
	if err != nil {
		h.stop(nil)
	}
	return n, err
}

// codec encodes the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

type releaseKey struct{}

// release lets later messages be handled while the current one continues.
func release(ctx context.Context) { ctx.Value(releaseKey{}).(func())() }

// handler dispatches to the server's methods. Neither a panic nor a bad notification ends the session.
func (s *server) handler() jsonrpc2.Handler {
	dispatch := protocol.CancelHandler(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))
	return func(pooled context.Context, req *jsonrpc2.Request) (result any, err error) {
		// The library reuses a request's context for the next one, so nothing may be derived from it.
		ctx := context.WithValue(jsonrpc2.DetachContext(pooled), releaseKey{}, sync.OnceFunc(func() { jsonrpc2.Async(pooled) }))
		if err = s.admit(req.Method()); err == nil {
			err = s.guard(func() (err error) {
				result, err = dispatch(ctx, req)
				return err
			})
		}
		if err != nil && !req.IsCall() {
			if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
				s.log.Printf("%s: %v", req.Method(), err)
			}
			return nil, nil
		}
		return result, err
	}
}

// guard runs f and turns a panic into an error, with the stack in the log.
func (s *server) guard(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			s.log.Printf("panic: %v\n%s", r, debug.Stack())
			err = jsonrpc2.NewError(jsonrpc2.InternalError, fmt.Sprint("internal error: ", r))
		}
	}()
	return f()
}

// wake signals a channel of capacity one, unless a signal is waiting there already.
func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
