package proxy

import (
	_ "embed"
	"html"
	"net/http"
	"strings"
)

//go:embed down.html
var downPage string

// serveDown answers for an app that does not. The header tells the page's script that it is still so.
func (p *Proxy) serveDown(w http.ResponseWriter, r *http.Request, cause error) {
	w.Header().Set("Sidenote-Down", "1")
	w.Header().Set("Cache-Control", "no-store")
	if !isNavigation(r) {
		http.Error(w, p.target.String()+" is not answering: "+cause.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusBadGateway)
	filled := strings.NewReplacer("%TARGET%", html.EscapeString(p.target.String()), "%CAUSE%", html.EscapeString(cause.Error()))
	_, _ = filled.WriteString(w, downPage) // The browser has gone.
}
