package preview

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

// hasOldPicture reports whether the base has a picture that the working tree does not.
func hasOldPicture(f *change.File) bool {
	return isMedia(assetType(f.Name)) && f.OldMode != "" && (f.Opaque == "" || f.Opaque == change.Binary)
}

// picturesVersion is different as soon as one of a change's old pictures is.
func picturesVersion(c *change.Change) string {
	var versions strings.Builder
	for _, f := range c.Files {
		if hasOldPicture(f) {
			versions.WriteString(f.Summary().Version)
		}
	}
	return versions.String()
}

// oldURL returns the address of a file's bytes in the base.
func (s *Server) oldURL(f *change.File) string {
	return "old/" + s.keys.picture("") + "/" + f.Summary().Version + "/" + escapePath(f.Name)
}

// sideRenderer renders both sides of a document. The old one gets the base's pictures, so one that was replaced under
// its own name is a difference too.
func (s *Server) sideRenderer(page *comparison, c *change.Change) redline.Render {
	oldName := cmp.Or(page.old.OldFile, page.name)
	renderers := [2]func(document.Chunk) string{
		s.rendererWith(oldName, oldName, func(file string) string {
			if f, differs := c.File(file); differs && hasOldPicture(f) && cmp.Or(f.OldName, f.Name) == file {
				if f.Before == f.After {
					return s.fileURL(f.Name)
				}
				return s.oldURL(f)
			}
			return s.fileURL(file)
		}),
		s.rendererWith(page.name, oldName, s.fileURL),
	}
	return func(side redline.Side, chunk document.Chunk) string { return renderers[side](chunk) }
}

// serveOld serves a picture as a change's base has it. Its version is known only to a page that may read the change.
func (s *Server) serveOld(w http.ResponseWriter, r *http.Request) {
	s.changes.mu.Lock()
	all := slices.Collect(maps.Values(s.changes.all))
	s.changes.mu.Unlock()
	for _, followed := range all {
		followed.mu.Lock()
		c := cmp.Or(followed.last, &change.Change{})
		followed.mu.Unlock()
		if f, ok := c.File(r.PathValue("path")); ok && hasOldPicture(f) && matches(r.PathValue("key"), s.keys.picture("")) && matches(r.PathValue("version"), f.Summary().Version) {
			w.Header().Set("Content-Security-Policy", filePolicy)
			w.Header().Set("Content-Type", assetType(f.Name))
			http.ServeContent(w, r, path.Base(f.Name), time.Time{}, strings.NewReader(f.Before))
			return
		}
	}
	http.NotFound(w, r)
}
