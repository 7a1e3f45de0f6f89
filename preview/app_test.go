package preview

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func startApp(t *testing.T, handler http.HandlerFunc) fixture {
	t.Helper()
	app := httptest.NewServer(handler)
	t.Cleanup(app.Close)
	return start(t, Options{Target: app.URL, Listen: "127.0.0.1"}, oneDocument)
}

func TestAnotherDeviceReachesTheAppOnlyWithItsPass(t *testing.T) {
	f := startApp(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "cookies: ", r.Header.Get("Cookie")) })
	ask := func(address, cookie string) *httptest.ResponseRecorder {
		request, answer := httptest.NewRequest(http.MethodGet, address, nil), httptest.NewRecorder() // Not from loopback.
		request.Header.Set("Cookie", cookie)
		f.withApp(f.frameHandler()).ServeHTTP(answer, request)
		return answer
	}
	for _, refused := range []*httptest.ResponseRecorder{ask("/", ""), ask("/", f.passName()+"=x"), ask(entryPath+"?key=x&route=/", "")} {
		if refused.Code < 400 {
			t.Errorf("got %d %s", refused.Code, refused.Body)
		}
	}
	var welcome welcomePush
	f.surfaceFor(visitor{}, "", changeAddress{}).greet(&welcome)
	entered := ask(welcome.App.Entry+"&route=//a", "").Header()
	if to := entered.Get("Location"); to != "/.//a" {
		t.Errorf("it leads to %s", to)
	}
	pass, _, _ := strings.Cut(entered.Get("Set-Cookie"), ";")
	if got := ask("/", `a="b"; `+pass+"; c=d").Body.String(); got != `cookies: a="b"; c=d` {
		t.Errorf("the app got %q", got)
	}
	if got := get(f.frame, "Host", "other.test"); got.status != http.StatusForbidden {
		t.Errorf("a foreign host name got %d", got.status)
	}
}

func TestCloseEndsTheAppsWebSockets(t *testing.T) {
	f := startApp(t, func(w http.ResponseWriter, r *http.Request) {
		conn := must(upgrader.Upgrade(w, r, nil))
		defer conn.Close()
		_, _, _ = conn.ReadMessage()
	})
	conn, response, err := websocket.DefaultDialer.Dial(strings.Replace(f.frame, "http", "ws", 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	defer conn.Close()
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := conn.ReadMessage(); err == nil {
		t.Error("the socket is still open")
	}
}

func TestTheServerIsNotItsOwnTarget(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	if err := must(newApp(f.frame)).checkPorts(f.Server.page, f.Server.frame); err == nil {
		t.Error("its own port was accepted")
	}
}
