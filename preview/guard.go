package preview

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"
)

// maxHeader leaves room for the cookies of every other program on the same host name.
const maxHeader = 256 << 10

// guard stands before both origins. It refuses a foreign Host, which is how a web site that has pointed its own name
// at this machine would arrive, and keeps a panic to its one request.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.running.TryRLock() {
			http.Error(w, "Sidenote is stopping", http.StatusServiceUnavailable)
			return
		}
		defer s.running.RUnlock()
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // A panic's value is never wrapped.
				panic(cause)
			} else if cause != nil {
				log.Printf("[preview] panic: %v\n%s", cause, debug.Stack())
				writeError(w, http.StatusInternalServerError, fmt.Errorf("internal error: %v", cause))
			}
		}()
		if host := hostName(r.Host); !s.allowsHost(host, r) {
			message := fmt.Sprintf("Sidenote does not answer to the name %q. If it is yours, start with --allow-host.", host)
			http.Error(w, message, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func hostName(host string) string {
	return strings.ToLower((&url.URL{Host: host}).Hostname())
}

func (s *Server) allowsHost(host string, r *http.Request) bool {
	ip := net.ParseIP(host)
	return strings.HasSuffix("."+host, ".localhost") || ip.IsLoopback() || ip != nil && ip.Equal(localIP(r)) ||
		slices.ContainsFunc(s.options.AllowHosts, func(allowed string) bool { return hostName(allowed) == host })
}

// localIP is the address of this machine at which a request arrived.
func localIP(r *http.Request) net.IP {
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		return address.IP
	}
	return nil
}

// sameOrigin refuses what another origin's script asks of the page's origin. The frame is another origin too.
func sameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		if origin := r.Header.Get("Origin"); origin != "" {
			if from, err := url.Parse(origin); err != nil || !strings.EqualFold(from.Host, r.Host) {
				writeError(w, http.StatusForbidden, fmt.Errorf("requests from %s are refused", origin))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
