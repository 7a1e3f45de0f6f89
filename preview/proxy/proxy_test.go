package proxy

import (
	"bufio"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// front returns the address of a proxy for an app. It puts "[script]" before each document.
func front(t *testing.T, app *httptest.Server) string {
	t.Helper()
	p := New(must(ParseTarget(app.URL)), func(w io.Writer, r io.Reader, _ string, _ func(string) string) error {
		_, err := io.Copy(w, io.MultiReader(strings.NewReader("[script]"), r))
		return err
	})
	server := httptest.NewServer(p)
	t.Cleanup(func() {
		server.Close()
		p.Close()
		app.Close()
	})
	return server.URL
}

func mock(t *testing.T, app http.HandlerFunc) string { return front(t, httptest.NewServer(app)) }

var client = &http.Client{
	Timeout:       time.Minute,
	Transport:     &http.Transport{DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type reply struct {
	status int
	header http.Header
	body   *bufio.Reader
}

func (r reply) text() string { return string(must(io.ReadAll(r.body))) }

// navigate asks for a page as a browser does. headers are names and values in turn.
func navigate(t *testing.T, address string, headers ...string) reply {
	t.Helper()
	request := must(http.NewRequest(http.MethodGet, address, nil))
	request.Header.Set("Sec-Fetch-Dest", "iframe")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return reply{response.StatusCode, response.Header, bufio.NewReader(response.Body)}
}

func TestParseTarget(t *testing.T) {
	for given, want := range map[string]string{
		"5173":                     "http://localhost:5173",
		":3000":                    "http://localhost:3000",
		"3000/admin?x=1":           "http://localhost:3000/admin?x=1",
		"LocalHost:3000":           "http://localhost:3000",
		"[::1]:8080":               "http://[::1]:8080",
		"https://127.0.0.1:8443/a": "https://127.0.0.1:8443/a",
	} {
		equal(t, must(ParseTarget(given)).String(), want)
	}
	for given, want := range map[string]string{
		"0": "not a port", "70000": "not a port", "ftp://localhost": "http or https", "http://": "http or https",
		"a b": "http or https", "http://me:secret@localhost": "me:xxxxx@",
	} {
		if _, err := ParseTarget(given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", given, err, want)
		}
	}
}

func TestCompressedDocuments(t *testing.T) {
	for encoding, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
	} {
		address := mock(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", encoding)
			body := compress(w)
			fmt.Fprint(body, "<p>é")
			_ = body.Close()
		})
		page := navigate(t, address)
		equal(t, []string{page.text(), page.header.Get("Content-Encoding")}, []string{"[script]<p>é", ""})
		equal(t, navigate(t, address, "Sec-Fetch-Dest", "empty").header.Get("Content-Encoding"), encoding)
	}
}

func TestOnlyDocumentsAreChanged(t *testing.T) {
	address := mock(t, func(w http.ResponseWriter, r *http.Request) {
		maps.Copy(w.Header(), http.Header(r.URL.Query()))
		fmt.Fprint(w, "<p>")
	})
	html := address + "?Content-Type=text/html"
	equal(t, navigate(t, html).text(), "[script]<p>")
	equal(t, navigate(t, html, "Sec-Fetch-Dest", "", "Accept", "text/html", "Referer", address).text(), "[script]<p>")
	equal(t, navigate(t, html, "Sec-Fetch-Dest", "", "Accept", "*/*", "Referer", address).text(), "<p>")
	equal(t, navigate(t, html, "Sec-Fetch-Dest", "empty", "Accept", "text/html").text(), "<p>")
	equal(t, navigate(t, html+"&Content-Disposition=attachment").text(), "<p>")
	equal(t, navigate(t, html+"&Content-Encoding=unknown").text(), "<p>")
	equal(t, navigate(t, address+"?Content-Type=text/plain").text(), "<p>")
}

func TestStreamsPassAtOnce(t *testing.T) {
	for kind, want := range map[string]string{"text/event-stream": ":\n", "text/html": "[script]:\n"} {
		read := make(chan struct{})
		address := mock(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, ":\n")
			_ = http.NewResponseController(w).Flush()
			select {
			case <-read:
				fmt.Fprint(w, "rest")
			case <-r.Context().Done():
			}
		})
		stream := navigate(t, address)
		equal(t, must(stream.body.ReadString('\n')), want)
		close(read)
		equal(t, stream.text(), "rest")
	}
}

func TestWebSocketKeepsItsSubprotocol(t *testing.T) {
	address := mock(t, func(w http.ResponseWriter, r *http.Request) {
		// This refuses an Origin that is not its own Host.
		conn, err := (&websocket.Upgrader{Subprotocols: []string{"hmr"}}).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		kind, message, _ := conn.ReadMessage()
		_ = conn.WriteMessage(kind, message)
	})
	dialer := websocket.Dialer{Subprotocols: []string{"hmr"}}
	conn, response, err := dialer.Dial(strings.Replace(address, "http", "ws", 1), http.Header{"Origin": {address}})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	defer conn.Close()
	_ = conn.WriteMessage(websocket.TextMessage, []byte("x"))
	_, echo, _ := conn.ReadMessage()
	equal(t, []string{conn.Subprotocol(), string(echo)}, []string{"hmr", "x"})
}

func TestRequestsArriveAsIfDirect(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "http://", r.Host, r.RequestURI, " ", r.Header.Get("Origin"), " ", r.Referer(), " ", r.Header.Get("Cookie"))
	}))
	address := front(t, app)
	const route = "//a/../b%2Fc?x=1;y=%zz"
	equal(t, navigate(t, address+route, "Origin", address, "Referer", address+"/from", "Cookie", `a="b c"`).text(),
		app.URL+route+" "+app.URL+" "+app.URL+`/from a="b c"`)
	equal(t, navigate(t, address, "Origin", "http://other.test").text(), app.URL+"/ http://other.test  ")
}

func TestRedirectsAndCookies(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.Header()["Set-Cookie"] = []string{`a="b c,d"; path=/;HttpOnly`, "e=f; Domain=app.test; Path=/"}
		w.WriteHeader(http.StatusFound)
	}))
	address, port := front(t, app), must(url.Parse(app.URL)).Port()
	for to, want := range map[string]string{
		app.URL + "/a%20b?c=d#e":             "/a%20b?c=d#e",
		app.URL:                              "/",
		"http://localhost:" + port + "/a":    "/a",
		"//localhost:" + port + "/a":         "/a",
		app.URL + "//other.test":             "/.//other.test",
		"../a":                               "../a",
		"http://localhost:1/a":               "http://localhost:1/a",
		"https://other.test/?to=" + app.URL:  "https://other.test/?to=" + app.URL,
		"http://other.test:" + port + "/abc": "http://other.test:" + port + "/abc",
	} {
		header := navigate(t, address+"?to="+url.QueryEscape(to)).header
		equal(t, header.Get("Location"), want)
		equal(t, header["Set-Cookie"], []string{`a="b c,d"; path=/;HttpOnly`, "e=f; Path=/"})
	}
}

func TestSelfSignedCertificateOnlyOnLoopback(t *testing.T) {
	app := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>") }))
	equal(t, navigate(t, front(t, app)).text(), "[script]<p>")
	equal(t, New(must(ParseTarget("https://app.test")), nil).transport.TLSClientConfig.InsecureSkipVerify, false)
}

func TestOnlyTheTargetIsAsked(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was asked") }))
	defer other.Close()
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, other.URL, http.StatusFound)
		}
		fmt.Fprint(w, "app")
	}))
	defer app.Close()
	p := New(must(ParseTarget(app.URL)), nil)
	defer p.Close()

	answer := httptest.NewRecorder()
	p.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, other.URL+"/a", nil))
	equal(t, answer.Body.String(), "app")
	equal(t, string(must(p.Fetch(t.Context(), must(url.Parse(other.URL+"/a"))))), "app")
	if _, err := p.Fetch(t.Context(), &url.URL{Path: "/away"}); err == nil {
		t.Error("a redirect was taken for the file")
	}
}

func TestAppThatHangsUp(t *testing.T) {
	page := navigate(t, mock(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	if text := page.text(); page.status != http.StatusBadGateway || !strings.Contains(text, "not answering") {
		t.Errorf("got %d %s", page.status, text)
	}
}

func TestPolicies(t *testing.T) {
	p := New(must(ParseTarget("5173")), nil)
	for policy, want := range map[string]string{
		"default-src 'none'; frame-ancestors 'none'":     "default-src 'none'; script-src 'nonce-N'",
		"default-src 'self';":                            "default-src 'self'; script-src 'self' 'nonce-N'",
		"script-src 'unsafe-inline'":                     "script-src 'unsafe-inline' 'self'",
		"script-src 'unsafe-inline' 'strict-dynamic'":    "script-src 'unsafe-inline' 'strict-dynamic' 'nonce-N'",
		"Script-Src 'sha256-x'; script-src-elem 'none'":  "Script-Src 'sha256-x' 'nonce-N'; script-src-elem 'nonce-N'",
		"img-src *, script-src a.test":                   "img-src *, script-src a.test 'nonce-N'",
		"connect-src ws://localhost:5173 localhost:5174": "connect-src ws://localhost:5173 localhost:5174 ws://here:1",
	} {
		equal(t, p.admit(policy, "N", "here:1"), want)
	}
}
