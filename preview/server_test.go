package preview

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/sidenote-lsp/sidenote/internal/review"
)

// Every test closes its server, so this shows that Close leaves nothing running.
func TestMain(m *testing.M) {
	// The lexers' regular expressions share one clock, which stops by itself.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

// A fixture is a running server on a temporary workspace.
type fixture struct {
	*Server
	t           *testing.T
	page, frame string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, o Options, files map[string]string) fixture {
	t.Helper()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	root := filepath.Join(t.TempDir(), "project")
	for name, content := range files {
		write(t, filepath.Join(root, name), content)
	}
	w := must(review.Open(root))
	s := must(Start(w, o))
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
		_ = w.Close()
	})
	return fixture{s, t, originOf(loopback, s.page.Port), s.FrameURL()}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// do makes a request. headers are names and values in turn.
func do(method, url, body string, headers ...string) reply {
	request := must(http.NewRequest(method, url, strings.NewReader(body)))
	request.Close = true
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

func get(url string, headers ...string) reply { return do(http.MethodGet, url, "", headers...) }

func (f fixture) post(route, body string, headers ...string) reply {
	return do(http.MethodPost, f.page+"api/"+route, body, append([]string{"Sidenote-Token", f.keys.owner}, headers...)...)
}

// comment adds one to the first element of a.md, as the page does.
func (f fixture) comment(text string, headers ...string) reply {
	revision := must(f.workspace.View("a.md")).Doc.Revision()
	at := f.post("locate?file=a.md", `{"where":{"revision":"`+revision+`","spot":{"whole":true}}}`)
	return f.post("add?file=a.md", fmt.Sprintf(`{"comment":%q,"where":%s}`, text, at.body), headers...)
}

func (f fixture) dial(header http.Header) (*websocket.Conn, error) {
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(f.page, "http")+"live", header)
	if response != nil {
		_ = response.Body.Close()
	}
	if err == nil {
		f.t.Cleanup(func() { _ = conn.Close() })
		err = conn.SetReadDeadline(time.Now().Add(time.Minute))
	}
	return conn, err
}

func (f fixture) connect(token, file string) *websocket.Conn {
	conn := must(f.dial(nil))
	if err := conn.WriteJSON(hello{Token: token, File: file}); err != nil {
		f.t.Fatal(err)
	}
	return conn
}

// await reads pushes until one holds some text.
func await(t *testing.T, conn *websocket.Conn, text string) string {
	t.Helper()
	for {
		_, message, err := conn.ReadMessage()
		if err != nil {
			t.Fatalf("waiting for %q: %v", text, err)
		}
		if strings.Contains(string(message), text) {
			return string(message)
		}
	}
}

var oneDocument = map[string]string{"a.md": "Private text.\n"}

func TestNothingIsReadOrWrittenWithoutTheToken(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	for _, token := range []string{"", "wrong", f.keys.files, f.keys.frame, f.keys.sandboxed, f.keys.guest} {
		if got := f.comment("hello", "Sidenote-Token", token); got.status != http.StatusUnauthorized {
			t.Errorf("add with %q: %v", token, got)
		}
		if got := get(f.page+"api/opening?file=a.md&token="+f.keys.owner, "Sidenote-Token", token); got.status != http.StatusUnauthorized {
			t.Errorf("opening with %q: %v", token, got)
		}
		if _, message, err := f.connect(token, "a.md").ReadMessage(); !websocket.IsCloseError(err, closeRefused) {
			t.Errorf("live with %q: %s, %v", token, message, err)
		}
	}
	if threads := must(f.workspace.View("a.md")).Threads; len(threads) > 0 {
		t.Errorf("wrote %v", threads)
	}
	shell := get(f.page + "?file=a.md%22%3E%3Cimg%3E").body
	for _, secret := range []string{"Private", f.keys.owner, f.keys.files, "project", "<img>"} {
		if strings.Contains(shell, secret) {
			t.Errorf("the shell holds %q", secret)
		}
	}
	if got := f.comment("hello"); got.status != http.StatusOK {
		t.Errorf("add with the token: %v", got)
	}
}

func TestOriginMustMatchHost(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	for origin, allowed := range map[string]bool{
		strings.TrimSuffix(f.page, "/"): true, strings.TrimSuffix(f.frame, "/"): false, "null": false, "https://other.test": false,
	} {
		if got := f.comment("hello", "Origin", origin); (got.status == http.StatusOK) != allowed {
			t.Errorf("add from %s: %v", origin, got)
		}
		if _, err := f.dial(http.Header{"Origin": {origin}}); (err == nil) != allowed {
			t.Errorf("live from %s: %v", origin, err)
		}
	}
}

func TestHostMustBeOurs(t *testing.T) {
	f := start(t, Options{AllowHosts: []string{"Dev.Test"}}, map[string]string{"a.css": ""})
	for host, allowed := range map[string]bool{
		"localhost:1": true, "127.0.0.1": true, "[::1]:8080": true, "dev.test:443": true,
		"other.test": false, "127.0.0.1.other.test": false, "localhost.other.test": false, "sub.dev.test": false, "192.0.2.1": false,
	} {
		for _, url := range []string{f.page, f.frame + f.keys.frame + "/a.css"} {
			if got := get(url, "Host", host); (got.status == http.StatusOK) != allowed {
				t.Errorf("%s as %s: %d", url, host, got.status)
			}
		}
	}
}

func TestOnlyWebAssetsInsideTheWorkspaceAreServed(t *testing.T) {
	const secret = "SECRET"
	f := start(t, Options{}, map[string]string{
		"ok.png": "fine", "site/a.html": "", "site/data.json": "fine",
		"../out.png": secret, "../out.md": secret, ".hidden.png": secret, ".hidden/a.png": secret, ".hidden/a.md": secret,
		".env": secret, "key.pem": secret, "keys.json": secret, "main.go": secret, "site/feedback-a.jsonl": secret,
	})
	root := f.workspace.Root()
	for link, target := range map[string]string{
		"out.png": "../out.png", "out.md": "../out.md", "up": "..", "env.png": ".env", "key.png": "key.pem", "key.md": "key.pem",
		"absolute.png": filepath.Join(root, "../out.png"), "shown": ".hidden", "link.png": "ok.png", "site/keys.json": "../keys.json",
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	await(t, f.connect(f.keys.owner, "site/a.html"), "threads")
	framed := f.frame + f.keys.frame + "/"
	bases := []string{f.page + f.fileURL(""), framed, f.frame + f.keys.sandboxed + "/", f.frame, f.page + "api/opening?file="}
	for _, name := range []string{
		"../out.png", "%2e%2e/out.png", "..%2fout.png", "..%5cout.png", "../out.md", "/" + root + "/../out.png", "out.png", "out.md",
		"up/out.png", "up/out.md", "absolute.png", ".hidden.png", ".hidden/a.png", ".hidden/a.md", "shown/a.png", "shown/a.md", ".env",
		"env.png", "key.pem", "key.png", "key.md", "keys.json", "site/keys.json", "main.go", "site/feedback-a.jsonl",
	} {
		for _, base := range bases {
			for _, accept := range []string{"*/*", "text/html"} {
				got := get(base+name, "Accept", accept, "Sidenote-Token", f.keys.owner, "Referer", framed+"site/a.html")
				if got.status == http.StatusOK || strings.Contains(got.body, secret) {
					t.Errorf("%s%s: %d %s", base, name, got.status, got.body)
				}
			}
		}
	}
	for url, want := range map[string]int{
		bases[0] + "ok.png": 200, bases[0] + "link.png": 200, framed + "ok.png": 200, framed + "site/data.json": 200,
		f.page + "files/wrong/ok.png": 404, f.frame + "ok.png": 404, f.frame + f.keys.owner + "/ok.png": 404,
	} {
		if got := get(url); got.status != want {
			t.Errorf("%s: %d, want %d", url, got.status, want)
		}
	}
}

func TestADocumentInAHiddenFolderOpensOnceItIsNamed(t *testing.T) {
	f := start(t, Options{Paths: []string{".github/a.md"}}, map[string]string{".github/a.md": "Text", ".github/a.png": "", ".github/.b.png": ""})
	await(t, f.connect(f.keys.owner, ".github/a.md"), "Text")
	if beside, hidden := get(f.page+f.fileURL(".github/a.png")), get(f.page+f.fileURL(".github/.b.png")); beside.status != 200 || hidden.status != 404 {
		t.Errorf("got %d and %d", beside.status, hidden.status)
	}
}

func TestNoFileIsAProgramOnThePagesOrigin(t *testing.T) {
	f := start(t, Options{}, map[string]string{"a.svg": "<svg><script>alert(1)</script></svg>", "a.html": "<p>", "a.js": "", "a.css": ""})
	policy := get(f.page + f.fileURL("a.svg")).header.Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "sandbox; default-src 'none'") {
		t.Errorf("an SVG has the policy %q", policy)
	}
	for _, name := range []string{"a.html", "a.js", "a.css"} {
		if got := get(f.page + f.fileURL(name)); got.status != http.StatusNotFound {
			t.Errorf("%s: %d", name, got.status)
		}
	}
	for _, name := range []string{"a.html", "a.svg"} {
		policy = get(f.frame+f.keys.sandboxed+"/"+name, "Accept", "text/html").header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "sandbox ") || strings.Contains(policy, "allow-same-origin") {
			t.Errorf("under the sandboxed key, %s has the policy %q", name, policy)
		}
	}
}

func TestRequestsHaveLimits(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	if got := f.post("reply", strings.Repeat(" ", maxRequest+1)); got.status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large body: %v", got)
	}
	if got := f.post("reply", "{"); got.status != http.StatusBadRequest {
		t.Errorf("broken JSON: %v", got)
	}
	if got := f.comment(strings.Repeat("x", review.MaxComment+1)); !strings.Contains(got.body, "limit") {
		t.Errorf("a long comment: %v", got)
	}
	conn := must(f.dial(nil))
	_ = conn.WriteJSON(hello{Token: f.keys.owner, Have: []string{strings.Repeat("x", maxHello)}}) // It may be cut off.
	if _, message, err := conn.ReadMessage(); err == nil {
		t.Errorf("a large hello got %s", message)
	}
}

func TestAPageThatStopsReadingDelaysNobody(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	stuck, live := f.connect(f.keys.owner, "a.md"), f.connect(f.keys.owner, "a.md")
	await(t, stuck, "Private")
	if err := stuck.NetConn().(*net.TCPConn).SetReadBuffer(1); err != nil {
		t.Fatal(err)
	}
	// Far more than the sockets can hold.
	for i := range 6 {
		version := fmt.Sprint("Version ", i)
		f.workspace.OpenBuffer("a.md", "Private text.\n")
		f.workspace.ChangeBuffer("a.md", "```\n"+version+strings.Repeat(`"`, 400<<10)+"\n```\n")
		await(t, live, version)
	}
	if got := f.comment("still works"); got.status != http.StatusOK {
		t.Fatal(got)
	}
	await(t, live, "still works")
	if got := f.Pages(); got != 2 {
		t.Errorf("%d pages are connected", got)
	}
}

func TestAPanicEndsOnlyItsRequest(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	recorder := httptest.NewRecorder()
	f.guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("oops") })).ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, f.page, nil))
	if recorder.Code != http.StatusInternalServerError || !strings.Contains(recorder.Body.String(), "oops") || !strings.Contains(logged.String(), "oops") {
		t.Errorf("got %d %s, and logged %q", recorder.Code, recorder.Body, logged.String())
	}
	if got := f.comment("hello"); got.status != http.StatusOK {
		t.Error(got)
	}
}

func TestAGuestGoesByTheirOwnName(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, oneDocument)
	f.comment("hello", "Sidenote-Token", f.keys.guest, "Sidenote-Name", "Zo%C3%AB%0A%20B")
	if author := must(f.workspace.View("a.md")).Threads[0].Author; author.Name != "Zoë B" || author.Email != "" {
		t.Errorf("the author is %+v", author)
	}
	if got := f.post("end", "", "Sidenote-Token", f.keys.guest); got.status == http.StatusOK {
		t.Error("a guest ended the review")
	}
	elsewhere := httptest.NewRequest(http.MethodGet, f.page, nil)
	if by := must(f.identify(elsewhere, f.keys.owner, "")); !by.guest {
		t.Errorf("the owner's token from %s speaks as %+v", elsewhere.RemoteAddr, by)
	}
}

func TestTheAddressOutlastsARestart(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	second := must(Start(f.workspace, Options{}))
	if second.page.Port == f.Server.page.Port || second.keys != f.keys {
		t.Errorf("a second server is at %s, the first at %s", second.URL(""), f.URL(""))
	}
	_, _ = second.Close(), f.Close()
	again := must(Start(f.workspace, Options{}))
	defer again.Close()
	if got, want := again.URL("my notes/a&b.md"), f.page+"?file=my%20notes/a%26b.md#token="+f.keys.owner; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if keysFor("/another/root").owner == f.keys.owner {
		t.Error("two workspaces share a token")
	}
}

func TestTailnetNeedsTailscalesInterface(t *testing.T) {
	carrier, lan := interfaceIP{"wwan0", net.ParseIP("100.70.0.1")}, interfaceIP{"utun2", net.ParseIP("192.0.2.1")}
	if ip, err := tailnetIP([]interfaceIP{carrier, lan}); err == nil {
		t.Errorf("chose %s", ip)
	}
	if ip, _ := tailnetIP([]interfaceIP{carrier, lan, {"tailscale0", net.ParseIP("100.101.2.3")}}); ip.String() != "100.101.2.3" {
		t.Errorf("chose %s", ip)
	}
}

func TestThePageFollowsTheEditor(t *testing.T) {
	f := start(t, Options{}, map[string]string{"a.md": "One.\n\nTwo.\n\n\nThree.\n"})
	conn := f.connect(f.keys.owner, "a.md")
	await(t, conn, "status")
	for offset, want := range map[int]int{0: 0, 8: 1, 12: 2, 20: 2} {
		f.workspace.SetFocus(review.Focus{File: "a.md", Offset: offset})
		var focus struct{ Element int }
		if err := json.Unmarshal([]byte(await(t, conn, "focus")), &focus); err != nil || focus.Element != want {
			t.Errorf("offset %d is in element %d, want %d (%v)", offset, focus.Element, want, err)
		}
	}
}
