package preview

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

func TestNothingIsReadOrWrittenWithoutTheToken(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	for _, token := range []string{"", "wrong", f.keys.files, f.keys.picture("a.png"), f.keys.frame, f.keyOf("a.html", false), f.keys.guest} {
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
		"localhost:1": true, "3000.localhost": true, "notlocalhost": false, "127.0.0.1": true, "[::1]:8080": true, "dev.test:443": true,
		"other.test": false, "127.0.0.1.other.test": false, "localhost.other.test": false, "sub.dev.test": false, "192.0.2.1": false,
	} {
		for _, url := range []string{f.page, f.frame + f.keyOf("a.html", false) + "/a.css"} {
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
	await(t, f.connect(f.keys.owner, "missing.html"), "threads")
	framed := f.frame + f.keyOf("site/a.html", false) + "/"
	const pictures = "the pictures"
	bases := []string{pictures, framed, f.frame + f.keyOf("site/a.html", true) + "/", f.frame, f.page + "api/opening?file="}
	for _, name := range []string{
		"../out.png", "%2e%2e/out.png", "..%2fout.png", "..%5cout.png", "../out.md", "/" + root + "/../out.png", "out.png", "out.md",
		"up/out.png", "up/out.md", "absolute.png", ".hidden.png", ".hidden/a.png", ".hidden/a.md", "shown/a.png", "shown/a.md", ".env",
		"env.png", "key.pem", "key.png", "key.md", "keys.json", "site/keys.json", "main.go", "site/feedback-a.jsonl",
	} {
		for _, base := range bases {
			if strings.HasSuffix(base, "=") && slices.Contains([]string{"key.pem", "key.png", "keys.json", "site/keys.json", "main.go"}, name) {
				continue // The owner may review any text: see TestWhoReadsWhichFile.
			}
			for _, accept := range []string{"*/*", "text/html"} {
				address := base + name
				if base == pictures {
					address = f.pictureAt(name)
				}
				got := get(address, "Accept", accept, "Sidenote-Token", f.keys.owner, "Referer", framed+"site/a.html")
				if got.status == http.StatusOK || strings.Contains(got.body, secret) {
					t.Errorf("%s%s: %d %s", base, name, got.status, got.body)
				}
			}
		}
	}
	for url, want := range map[string]int{
		f.pictureAt("ok.png"): 200, f.pictureAt("link.png"): 200, framed + "ok.png": 200, framed + "site/data.json": 404,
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
		policy = get(f.frame+f.keyOf("a.html", true)+"/"+name, "Accept", "text/html").header.Get("Content-Security-Policy")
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
	if got := f.comment(strings.Repeat("x", store.MaxText+1)); !strings.Contains(got.body, "limit") {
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
		f.workspace.Text.Open("a.md", "Private text.\n")
		f.workspace.Text.Change("a.md", "```\n"+version+strings.Repeat(`"`, 400<<10)+"\n```\n")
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
