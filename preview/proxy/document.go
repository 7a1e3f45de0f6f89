package proxy

import (
	"compress/gzip"
	"compress/zlib"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
)

// decoders undo the encodings that servers send even when asked for none.
var decoders = map[string]func(io.Reader) (io.Reader, error){
	"":        func(r io.Reader) (io.Reader, error) { return r, nil },
	"gzip":    func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"deflate": func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
	"br":      func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil }, //nolint:unparam // The others can fail.
}

func encodingOf(response *http.Response) string {
	return strings.TrimPrefix(strings.ToLower(response.Header.Get("Content-Encoding")), "identity")
}

// isNavigation tells a request for a page from a script's request for a piece of HTML, which must stay as it is.
func isNavigation(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Dest") {
	case "document", "iframe", "frame":
		return true
	case "": // Browsers name the destination only to loopback and https.
		return r.Header.Get("Upgrade") == "" && (strings.Contains(r.Header.Get("Accept"), "text/html") || r.Referer() == "")
	}
	return r.Header.Get("Upgrade-Insecure-Requests") != "" // A service worker is passing a navigation on.
}

// admitScript lets a document be framed, and has the script added while it streams through.
func (p *Proxy) admitScript(response *http.Response, host string) error {
	header := response.Header
	if kind, _, _ := mime.ParseMediaType(header.Get("Content-Type")); kind != "text/html" ||
		strings.HasPrefix(header.Get("Content-Disposition"), "attachment") {
		return nil
	}
	nonce := rand.Text()
	admit := func(policy string) string { return p.admit(policy, nonce, host) }
	header.Del("X-Frame-Options")
	for _, name := range []string{"Content-Security-Policy", "Content-Security-Policy-Report-Only"} {
		for i, policy := range header[name] {
			header[name][i] = admit(policy)
		}
	}
	decode := decoders[encodingOf(response)]
	if decode == nil || response.Body == http.NoBody || response.StatusCode == http.StatusPartialContent {
		return nil
	}
	for _, name := range []string{"Content-Encoding", "Content-Length", "ETag", "Last-Modified", "Accept-Ranges"} {
		header.Del(name)
	}
	header.Set("Cache-Control", "no-store") // Another app may be behind this port tomorrow.

	upstream := response.Body
	rewritten, w := io.Pipe()
	response.ContentLength, response.Body = -1, pipedBody{rewritten, upstream}
	go func() {
		plain, err := decode(upstream)
		if err == nil {
			err = p.rewrite(w, plain, nonce, admit)
		}
		w.CloseWithError(err)
	}()
	return nil
}

// A pipedBody is a response's body after rewriting. Closing it ends the rewriter, whichever side that waits for.
type pipedBody struct {
	*io.PipeReader
	upstream io.Closer
}

func (b pipedBody) Close() error { return errors.Join(b.PipeReader.Close(), b.upstream.Close()) }
