package api

import (
	"io"
	"net/http"
	"net/url"
)

// A transport carries requests to the endpoint, and keeps the headers of the last reply, which say when a rate limit ends.
type transport struct {
	network  http.RoundTripper
	endpoint *url.URL // nil for the host's own
	host     string
	headers  http.Header
	read     int64 // bytes of all replies
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if t.endpoint != nil {
		request = request.Clone(request.Context())
		request.URL, request.Host = t.endpoint, t.endpoint.Host
	}
	reply, err := t.network.RoundTrip(request)
	if t.headers = nil; err == nil {
		t.headers, reply.Body = reply.Header, http.MaxBytesReader(nil, counted{reply.Body, &t.read}, maxReply)
	}
	return reply, err
}

// A counted body adds what is read of it to a total.
type counted struct {
	io.ReadCloser
	total *int64
}

func (c counted) Read(into []byte) (int, error) {
	n, err := c.ReadCloser.Read(into)
	*c.total += int64(n)
	return n, err
}
