package preview

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

const htmlType = "text/html; charset=utf-8"

// assetTypes lists all that is ever served from a workspace. The system's own table differs between machines, and
// knows far more than a web page needs.
var assetTypes = map[string]string{
	".html": htmlType, ".htm": htmlType, ".css": "text/css; charset=utf-8", ".wasm": "application/wasm",
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8",
	".png": "image/png", ".apng": "image/apng", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
	".webp": "image/webp", ".avif": "image/avif", ".svg": "image/svg+xml", ".ico": "image/x-icon", ".bmp": "image/bmp",
	".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf",
	".mp4": "video/mp4", ".webm": "video/webm", ".mov": "video/quicktime", ".vtt": "text/vtt",
	".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav", ".m4a": "audio/mp4",
}

func assetType(file string) string { return assetTypes[strings.ToLower(path.Ext(file))] }

func isMedia(kind string) bool {
	return strings.HasPrefix(kind, "image/") || strings.HasPrefix(kind, "video/") || strings.HasPrefix(kind, "audio/")
}

// assets serves the files that documents load, and remembers which it has served.
type assets struct {
	workspace *review.Workspace
	files     *FileSet
	shown     sync.Map // the pictures that documents name, which are served even if git ignores them

	mu     sync.Mutex
	served map[string]*asset
}

// An asset is a file that a page has loaded. Its version counts the changes since.
type asset struct {
	info    fs.FileInfo // nil while it does not exist
	version int
}

func newAssets(w *review.Workspace, files *FileSet) *assets {
	return &assets{workspace: w, files: files, served: map[string]*asset{}}
}

// serve sends a file whose type typeOf knows, and follows it from then on.
func (a *assets) serve(w http.ResponseWriter, r *http.Request, name string, typeOf func(file string) string) {
	file, err := a.files.Resolve(name)
	if err != nil || typeOf(file) == "" {
		http.NotFound(w, r)
		return
	}
	a.follow(file)
	info, err := disk.Regular(a.files.root, file)
	var content *os.File
	if err == nil {
		content, err = a.files.root.Open(file)
	}
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer content.Close()
	w.Header().Set("Content-Type", typeOf(file))
	w.Header().Set("Cache-Control", "no-cache")
	// Last-Modified counts whole seconds, and would hide a quick second save.
	w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	http.ServeContent(w, r, "", info.ModTime(), content)
}

// maxFollowed bounds what a script can make the server remember by asking for files that do not exist.
const maxFollowed = 10_000

func (a *assets) follow(file string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.served[file] == nil && len(a.served) < maxFollowed {
		a.workspace.Text.Follow(file)
		info, _ := a.files.root.Stat(file)
		a.served[file] = &asset{info: info}
	}
}

// version returns how often a served asset has changed, and 0 for any other file. A workspace's events may name files
// that are as they were, and a page must not reload for those.
func (a *assets) version(file string) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	known := a.served[file]
	if known == nil {
		return 0
	}
	info, _ := a.files.root.Stat(file)
	if (info == nil) != (known.info == nil) || info != nil && !disk.Same(info, known.info) {
		known.info = info
		known.version++
	}
	return known.version
}

// versions returns the version of every asset that has changed.
func (a *assets) versions() map[string]int {
	a.mu.Lock()
	defer a.mu.Unlock()
	versions := map[string]int{}
	for file, known := range a.served {
		if known.version > 0 {
			versions[file] = known.version
		}
	}
	return versions
}

const filePolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'"

// serveFile serves a Markdown document's images on the page's origin. Opened by itself, an SVG runs no script there.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	if !matches(r.PathValue("key"), s.keys.picture(r.PathValue("path"))) {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", filePolicy)
	s.assets.serve(w, r, r.PathValue("path"), func(file string) string {
		_, isShown := s.assets.shown.Load(path.Clean(r.PathValue("path")))
		if kind := assetType(file); isMedia(kind) && (isShown || !s.files.isIgnoredAsset(file)) {
			return kind
		}
		return ""
	})
}

// fileURL returns the address of a file's bytes, relative to the page, for a document that names it.
func (s *Server) fileURL(file string) string {
	s.assets.shown.Store(file, true)
	return "files/" + s.keys.picture(file) + "/" + escapePath(file)
}

func escapePath(file string) string { return (&url.URL{Path: "/" + file}).EscapedPath()[1:] }
