// Package proxy fronts one running app, so that a script can be added to its pages.
//
// The app should not notice. Requests arrive as if they had been made to it directly, and responses are passed on as
// they come. Only HTML documents are changed (document.go, policy.go), and headers that name the app's own origin
// (origin.go).
package proxy

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"
)

// A Rewriter copies an HTML document from r to w and adds a script that carries nonce. It passes the text of each
// <meta> policy through admit.
type Rewriter func(w io.Writer, r io.Reader, nonce string, admit func(policy string) string) error

// A Proxy is an [http.Handler] that talks to one origin and nothing else. It is safe for concurrent use.
type Proxy struct {
	target    *url.URL
	rewrite   Rewriter
	transport *http.Transport
}

// New returns a proxy for the origin of target. A certificate is checked unless the target is on loopback, where dev
// servers sign their own.
func New(target *url.URL, rewrite Rewriter) *Proxy {
	return &Proxy{
		target:  &url.URL{Scheme: target.Scheme, Host: target.Host},
		rewrite: rewrite,
		transport: &http.Transport{
			DialContext:         dialer(target),
			TLSClientConfig:     &tls.Config{InsecureSkipVerify: isLoopback(target.Hostname())},
			DisableCompression:  true,
			MaxIdleConnsPerHost: 16,
			// Node drops an idle connection after five seconds, and a POST that is sent just then cannot be retried.
			IdleConnTimeout: 4 * time.Second,
		},
	}
}

// Close drops idle connections. Those in use end with their request's context.
func (p *Proxy) Close() { p.transport.CloseIdleConnections() }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// An app may answer while it is still reading.
	_ = http.NewResponseController(w).EnableFullDuplex()
	(&httputil.ReverseProxy{
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0), // A response that is cut short reaches the browser as such.
		Rewrite:       p.direct,
		ErrorHandler:  p.serveDown,
		ModifyResponse: func(response *http.Response) error {
			p.relocate(response.Header, r.Host)
			if isNavigation(r) {
				return p.admitScript(response, r.Host)
			}
			return nil
		},
	}).ServeHTTP(w, r)
}

// direct makes a request look as if the browser had sent it to the app.
func (p *Proxy) direct(r *httputil.ProxyRequest) {
	out := r.Out
	out.Host = p.target.Host
	out.URL = &url.URL{
		Scheme: p.target.Scheme, Host: p.target.Host,
		Path: r.In.URL.Path, RawPath: r.In.URL.RawPath, RawQuery: r.In.URL.RawQuery, ForceQuery: r.In.URL.ForceQuery,
	}
	// Another site's name is left as it is, so the app's own defences against that site still work.
	for _, name := range []string{"Origin", "Referer"} {
		if from, err := url.Parse(out.Header.Get(name)); err == nil && from.Host == r.In.Host {
			from.Scheme, from.Host = p.target.Scheme, p.target.Host
			out.Header.Set(name, from.String())
		}
	}
	if isNavigation(r.In) {
		out.Header.Set("Accept-Encoding", "identity")
		// A copy in the browser's cache may lack the script.
		out.Header.Del("If-None-Match")
		out.Header.Del("If-Modified-Since")
	}
}

// maxFetch holds the source map of a large bundle.
const maxFetch = 64 << 20

// Fetch returns a file of the app. Only the path and query of address count, and no redirect is followed.
func (p *Proxy) Fetch(ctx context.Context, address *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.target.String(), nil)
	if err != nil {
		return nil, err
	}
	request.URL.Path, request.URL.RawPath, request.URL.RawQuery = address.Path, address.RawPath, address.RawQuery
	request.Header.Set("Accept", "*/*")
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	decode := decoders[encodingOf(response)]
	if response.StatusCode != http.StatusOK || decode == nil {
		return nil, fmt.Errorf("%s cannot be read: %s", address.Path, response.Status)
	}
	body, err := decode(response.Body)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(body, maxFetch))
}
