package preview

import (
	"fmt"
	"io"
	"net/http"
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
