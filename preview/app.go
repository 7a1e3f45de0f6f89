package preview

import (
	"context"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/preview/proxy"
)

// An app is the running program that a server shows in place of its index.
type app struct {
	*proxy.Proxy
	target *url.URL
}

// newApp returns nil for no target.
func newApp(target string) (*app, error) {
	if target == "" {
		return nil, nil
	}
	parsed, err := proxy.ParseTarget(target)
	if err != nil {
		return nil, err
	}
	return &app{proxy.New(parsed, addPicker), parsed}, nil
}

func (a *app) origin() string { return a.target.Scheme + "://" + a.target.Host }

func (a *app) isLocalhost() bool { return strings.HasSuffix("."+a.target.Hostname(), ".localhost") }

// checkPorts refuses a target that is the server itself, where each request would make another.
func (a *app) checkPorts(own ...*net.TCPAddr) error {
	if a == nil {
		return nil
	}
	for _, address := range own {
		ip := net.ParseIP(a.target.Hostname())
		isHere := a.isLocalhost() || ip.IsLoopback() || ip.IsUnspecified() || ip.Equal(address.IP)
		if isHere && a.target.Port() == strconv.Itoa(address.Port) {
			return fmt.Errorf("port %d is Sidenote's own, so the app cannot be there: choose another --port", address.Port)
		}
	}
	return nil
}

func addPicker(w io.Writer, r io.Reader, nonce string, admit func(string) string) error {
	src := pickerURL("/", url.Values{"app": {"1"}})
	return injectTag(w, r, fmt.Sprintf(`<script type="module" nonce="%s" src="%s"></script>`, nonce, html.EscapeString(src)), admit)
}

// entryPath gives another device the cookie that lets it through to the app.
const entryPath = "/" + framePrefix + "/enter"

// withApp gives the frame's origin to the app, but for the picker's files and the workspace's.
func (s *Server) withApp(files http.Handler) http.Handler {
	if s.app == nil {
		return files
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, _ := s.frameKey(r.URL.Path)
		switch {
		case r.URL.Path == entryPath:
			s.enterApp(w, r)
		case key != "" || strings.HasPrefix(r.URL.Path, "/"+framePrefix+"/"):
			files.ServeHTTP(w, r)
		case !s.mayReachApp(r):
			http.Error(w, "Open the address that Sidenote printed first.", http.StatusForbidden)
		default:
			// Shutting down does not end a WebSocket, and would wait for an event stream.
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(s.closing, cancel)()
			s.app.ServeHTTP(w, s.withoutPass(r.Clone(ctx)))
		}
	})
}

// passName has the port in it, since a cookie is shared by all of a host's.
func (s *Server) passName() string { return "sidenote-app-" + strconv.Itoa(s.frame.Port) }

// mayReachApp keeps --listen from opening a dev server to everyone on the network. This machine can reach it anyway.
func (s *Server) mayReachApp(r *http.Request) bool {
	if from := net.ParseIP(hostName(r.RemoteAddr)); from.IsLoopback() || from != nil && from.Equal(localIP(r)) {
		return true
	}
	pass, err := r.Cookie(s.passName())
	return err == nil && matches(pass.Value, s.keys.app)
}

func (s *Server) enterApp(w http.ResponseWriter, r *http.Request) {
	route := r.URL.Query().Get("route")
	if !matches(r.URL.Query().Get("key"), s.keys.app) || !strings.HasPrefix(route, "/") {
		http.NotFound(w, r)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: s.passName(), Value: s.keys.app, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	w.Header().Set("Location", "/."+route) // The dot keeps a second slash from naming a host.
	w.WriteHeader(http.StatusSeeOther)
}

func (s *Server) withoutPass(r *http.Request) *http.Request {
	if _, err := r.Cookie(s.passName()); err != nil {
		return r
	}
	others := slices.DeleteFunc(strings.Split(r.Header.Get("Cookie"), "; "), func(cookie string) bool {
		return strings.HasPrefix(cookie, s.passName()+"=")
	})
	if r.Header.Del("Cookie"); len(others) > 0 {
		r.Header.Set("Cookie", strings.Join(others, "; "))
	}
	return r
}
