package preview

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// pickerEntry is the module that starts the picker in a frame.
const pickerEntry = "picker/frame.js"

// framePrefix holds the picker's files on the frame's origin. No workspace file is served under a name with a dot first.
const framePrefix = ".sidenote"

// sandboxPolicy takes a page's origin away, wherever it is opened. web/frame/hosting.js sets the same on the frame.
const sandboxPolicy = "sandbox allow-scripts allow-forms allow-modals allow-popups allow-downloads allow-pointer-lock"

// frameHandler serves the second origin: /KEY/path is a file of the workspace.
func (s *Server) frameHandler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /"+framePrefix+"/static/{version}/{path...}", anyOrigin(staticHandler()))
	mux.HandleFunc("GET /", s.serveFramed)
	return mux
}

// anyOrigin lets a sandboxed page, which has no origin, load modules and fonts.
func anyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		next.ServeHTTP(w, r)
	})
}

// frameKey splits a path on the frame's origin. The key is "" if it is not one of ours.
func (s *Server) frameKey(urlPath string) (key, name string) {
	key, name, _ = strings.Cut(strings.TrimPrefix(urlPath, "/"), "/")
	if _, known := s.programs.find(key); !known {
		return "", ""
	}
	return key, name
}

func (s *Server) serveFramed(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin") // The key is in the address.
	key, name := s.frameKey(r.URL.Path)
	if key == "" {
		s.redirectRooted(w, r)
		return
	}
	asking, _ := s.programs.find(key)
	if asking.sandboxed {
		w.Header().Set("Content-Security-Policy", sandboxPolicy)
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	// Browsers name the destination only to loopback and https. Elsewhere, what accepts HTML is navigating.
	navigating := strings.Contains(r.Header.Get("Accept"), "text/html")
	if file, err := s.files.Document(name); err == nil && navigating && document.FormatOf(file) != document.Plain {
		s.serveProgram(w, r, file, s.mayRunAs(asking, file))
		return
	}
	s.assets.serve(w, r, name, func(file string) string { return s.typeFor(asking, file) })
}

// serveProgram sends an HTML file with its elements numbered and the picker added. For a link to a Markdown document, or
// to a file that may not run under this key, it sends the picker alone, which tells the page where the reader went.
func (s *Server) serveProgram(w http.ResponseWriter, r *http.Request, file string, mayRun bool) {
	view, err := s.workspace.View(file)
	if err == nil {
		err = view.Problem
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	source := "<!doctype html>"
	if view.Doc.Format() == document.HTML && mayRun {
		source = view.Doc.Chunks()[0].HTML()
	}
	w.Header().Set("Content-Type", htmlType)
	w.Header().Set("Cache-Control", "no-store")
	up := strings.Repeat("../", strings.Count(r.URL.Path, "/")-1)
	query := url.Values{"file": {file}, "revision": {view.Doc.Revision()}}
	_ = injectScript(w, strings.NewReader(source), pickerURL(up, query)) // The browser has gone.
}

// pickerURL returns the address of the picker, given the way to the root of the frame's origin.
func pickerURL(root string, options url.Values) string {
	return root + path.Join(framePrefix, staticPath(), pickerEntry) + "?" + options.Encode()
}

// redirectRooted serves a page that asks for "/style.css". It gets the file from the nearest folder above the page that
// has it, which is where the root of its site must be. The referrer shows that the page has the key.
func (s *Server) redirectRooted(w http.ResponseWriter, r *http.Request) {
	referrer, err := url.Parse(r.Referer())
	if err != nil {
		referrer = &url.URL{}
	}
	key, from := s.frameKey(referrer.Path)
	for dir, last := path.Dir(path.Clean("/"+from)), ""; key != "" && dir != last; dir, last = path.Dir(dir), dir {
		name := path.Join(dir, r.URL.Path)[1:]
		if info, err := s.files.root.Stat(cmp.Or(name, ".")); err == nil && !s.files.isHidden(cmp.Or(name, ".")) {
			if info.IsDir() {
				name = path.Join(name, "index.html")
			}
			http.Redirect(w, r, "/"+key+"/"+escapePath(name), http.StatusTemporaryRedirect)
			return
		}
	}
	http.NotFound(w, r)
}
