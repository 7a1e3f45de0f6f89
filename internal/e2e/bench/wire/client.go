package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

type object = map[string]any

// A client is the least of an editor.
type client struct {
	process     *exec.Cmd
	conn        jsonrpc2.Conn
	diagnostics chan []byte // the params of each publication
}

func startServer() *client {
	c := &client{process: exec.Command(binary, "lsp"), diagnostics: make(chan []byte, 64)}
	c.process.Stderr = os.Stderr
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{must(c.process.StdoutPipe()), must(c.process.StdinPipe())}))
	check(c.process.Start())
	c.conn.Go(context.Background(), func(_ context.Context, req *jsonrpc2.Request) (any, error) {
		if req.Method() == "textDocument/publishDiagnostics" {
			c.diagnostics <- bytes.Clone(req.Params())
		}
		return nil, nil
	})
	return c
}

func (c *client) initialize(root string) {
	c.call("initialize", object{"capabilities": object{}, "rootUri": uri.File(root)})
	c.notify("initialized", object{})
}

func (c *client) open(u uri.URI, text string) {
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": u, "languageId": "markdown", "version": 1, "text": text}})
}

func (c *client) call(method string, params object) {
	must(c.conn.Call(context.Background(), method, params, nil))
}

func (c *client) notify(method string, params object) {
	check(c.conn.Notify(context.Background(), method, params))
}

// await returns the next diagnostics that hold text.
func (c *client) await(text string) []byte {
	for timeout := time.After(2 * time.Minute); ; {
		select {
		case params := <-c.diagnostics:
			if bytes.Contains(params, []byte(text)) {
				return params
			}
		case <-timeout:
			panic("no diagnostics with " + text)
		}
	}
}

func (c *client) stop() {
	check(c.conn.Close())
	check(c.process.Wait())
}
