package preview

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

// URL returns the address of a document's page, or for "" that of the index or the app. It holds the token.
func (s *Server) URL(file string) string {
	if s.options.Change == nil {
		s.files.Admit(file)
	}
	return pageURL(s.pageOrigin(), file, s.ownQuery(), s.keys.owner)
}

// URLAt is [Server.URL] for another process's server of a workspace, which has announced its origin. query is that of a
// change, or "".
func URLAt(w *review.Workspace, origin, file, query string) string {
	return pageURL(origin, file, query, keysFor(w.Root()).owner)
}

// GuestURLs returns the addresses at which other devices reach a document's page, if [Options.Listen] was set.
// Whoever opens one is asked for their name.
func (s *Server) GuestURLs(file string) []string {
	if s.options.Listen == "" {
		return nil
	}
	var urls []string
	for _, ip := range reachableIPs(s.page.IP) {
		urls = append(urls, pageURL(originOf(ip, s.page.Port), file, s.ownQuery(), s.keys.guest))
	}
	return urls
}

// FrameURL returns the second origin, for an editor to forward.
func (s *Server) FrameURL() string { return originOf(s.ownIP(), s.frame.Port) }

// ownIP is where this machine's own browser finds the server.
func (s *Server) ownIP() net.IP {
	if s.page.IP.IsUnspecified() {
		return loopback
	}
	return s.page.IP
}

func originOf(ip net.IP, port int) string {
	return "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(port)) + "/"
}

func pageURL(origin, file, query, token string) string {
	if file != "" {
		query = strings.TrimSuffix("file="+strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(file))+"&"+query, "&")
	}
	if query != "" {
		origin += "?" + query
	}
	return fmt.Sprintf("%s#token=%s", origin, token)
}

// ChangeURL returns the address of a change's first page. It fails for a change with no files.
func (s *Server) ChangeURL(spec change.Spec) (string, error) {
	c, err := s.workspace.Changes.Read(spec, nil)
	if err == nil {
		err = c.Empty()
	}
	if err != nil {
		return "", err
	}
	s.startChange(spec, c)
	return pageURL(s.pageOrigin(), c.First(), spec.Query(), s.keys.owner), nil
}

// pageOrigin is where this machine's browser finds the page. Cookies go by host name, so under the app's own name the
// reviewer is still signed in.
func (s *Server) pageOrigin() string {
	if s.app != nil && s.app.isLocalhost() && s.ownIP().Equal(loopback) {
		return "http://" + net.JoinHostPort(s.app.target.Hostname(), strconv.Itoa(s.page.Port)) + "/"
	}
	return originOf(s.ownIP(), s.page.Port)
}
