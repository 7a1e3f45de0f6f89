package preview

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

//go:embed web
var embedded embed.FS

var web, _ = fs.Sub(embedded, "web") // The name is valid.

// libraries are the browser libraries that `make` adds to a build, each with its main file under web/lib.
var libraries = map[string]string{
	"katex":   "katex/katex.min.js",
	"mermaid": "mermaid/mermaid.min.js",
	"snapdom": "snapdom/snapdom.mjs",
}

// Libraries tells for each optional browser library ("katex", "mermaid", "snapdom") whether this build has it.
func Libraries() map[string]bool {
	bundled := map[string]bool{}
	for name, file := range libraries {
		_, err := fs.Stat(web, path.Join("lib", file))
		bundled[name] = err == nil
	}
	return bundled
}

// staticPath is where the page's own files are served. It changes with them, so a browser may keep them for good.
var staticPath = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(web, ".", func(name string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(name, "lib/") {
			fmt.Fprint(hash, name, info.Size()) // They are large, and a new version has a new size.
		} else if !entry.IsDir() {
			fmt.Fprint(hash, name, readWeb(name))
		}
		return nil
	})
	return "static/" + hex.EncodeToString(hash.Sum(nil)[:6])
})

func readWeb(name string) string {
	data, _ := fs.ReadFile(web, name) // The names come from the same embedded folder.
	return string(data)
}

func staticHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("path")
		kind := assetType(name)
		if kind == "" || kind == htmlType {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", kind)
		if "static/"+r.PathValue("version") == staticPath() {
			w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		}
		http.ServeFileFS(w, r, web, name)
	})
}

// styleSheets are inlined in this order.
var styleSheets = []string{
	"base", "icons", "toolbar", "notices", "layout", "navigation", "document", "dialects", "code", "notebook",
	"change", "redline", "diff", "folds", "reasons", "cards", "comments", "composer", "dialogs", "suggestion", "app",
	"overview", "verdict", "pull-request",
}

// shell is the page before it has a document. Its styles and first script are inline, so that nothing but the
// document's own first screenful stands between it and the first paint.
var shell = sync.OnceValues(func() (page, policy string) {
	var styles, modules strings.Builder
	for _, name := range styleSheets {
		styles.WriteString(readWeb("styles/" + name + ".css"))
	}
	for _, pattern := range []string{"*.js", "*/*.js"} {
		names, _ := fs.Glob(web, pattern)
		for _, name := range names {
			if name != "boot.js" && name != "wire.js" && name != pickerEntry {
				fmt.Fprintf(&modules, `<link rel="modulepreload" href="%s/%s">`, staticPath(), name)
			}
		}
	}
	boot := readWeb("boot.js")
	page = strings.NewReplacer(
		"<!--boot-->", "<script>"+boot+"</script>",
		"<!--styles-->", "<style>"+styles.String()+"</style>",
		"<!--modules-->", modules.String(),
		"%STATIC%", staticPath(),
	).Replace(readWeb("index.html"))

	// Editors show the page in a frame, so frame-ancestors is left open: without the token there is nothing in it.
	sum := sha256.Sum256([]byte(boot))
	policy = "default-src 'none'; script-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; " +
		"style-src 'self' 'unsafe-inline'; img-src * data: blob:; font-src 'self' data:; connect-src 'self'; " +
		"frame-src http: https:; base-uri 'none'; form-action 'none'"
	return page, policy
})

// serveShell needs no token, so it tells nothing about the workspace: not even whether the file exists.
func (s *Server) serveShell(w http.ResponseWriter, r *http.Request) {
	file := r.URL.Query().Get("file")
	page, policy := shell()
	w.Header().Set("Content-Type", htmlType)
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-cache")
	address := changeAddressOf(r.URL.Query())
	_, _ = io.WriteString(w, strings.NewReplacer("%KIND%", s.surfaceFor(visitor{}, file, address).kind(), "%FORMAT%", formatName(file, address), "%FILE%", html.EscapeString(file)).Replace(page))
}

// formatName tells the page's styles and scripts that an article is code, or a change.
func formatName(file string, address changeAddress) string {
	switch {
	case address.diff != "" && isRendered(file, address.manner):
		return "redline"
	case address.diff != "":
		return "diff"
	case file != "" && document.FormatOf(file) == document.Plain:
		return "code"
	}
	return ""
}
