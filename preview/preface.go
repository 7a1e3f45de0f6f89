package preview

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

// prefaceOf says what a change did to a file, where its text does not show that. It is HTML, or "".
func (s *Server) prefaceOf(page *comparison, c *change.Change, how manner) string {
	var out strings.Builder
	// Each %s is a name, and {action:Label} a button that web/change/bar.js acts on.
	say := func(format string, names ...string) {
		quoted := make([]any, len(names))
		for i, name := range names {
			quoted[i] = "<code>" + html.EscapeString(name) + "</code>"
		}
		format = strings.NewReplacer("{", `<button type="button" data-action="`, ":^", `">`, "}", "</button>").Replace(format)
		fmt.Fprintf(&out, "<p>"+format+"</p>", quoted...)
	}
	f := page.file
	if f == nil {
		if c.Base.Name == lostText {
			say("The text that you saw is no longer kept, so what has changed cannot be marked.")
		} else if len(page.page.Blocks) == 0 && textRevision(page.id) != "" {
			say("This file is the same as in " + strings.ReplaceAll(html.EscapeString(c.Base.Name), "%", "%%") + ".")
		}
		return wrapPreface(out.String())
	}
	switch f.Status {
	case change.Renamed:
		say("Renamed from %s.", f.OldName)
	case change.Deleted:
		say("This file was deleted.")
	}
	if f.ModeChanged() {
		say(map[bool]string{true: "It is now executable", false: "It is no longer executable"}[f.Mode == git.ModeExecutable]+": its mode went from %s to %s.", f.OldMode, f.Mode)
	}
	for _, side := range []struct{ when, mode, text string }{{"It was", f.OldMode, f.Before}, {"It is", f.Mode, f.After}} {
		switch {
		case side.mode == git.ModeLink:
			say(side.when+" a symbolic link to %s.", side.text)
		case side.mode == git.ModeSubmodule:
			say(side.when+" a submodule at the commit %s.", side.text[:min(len(side.text), 12)])
		case side.mode != "" && (f.Opaque == change.Link || f.Opaque == change.Submodule):
			say(side.when + " an ordinary file.")
		}
	}
	switch {
	case f.Opaque == change.Binary:
		say("A binary file: " + sizes(f) + ".")
	case f.Opaque == change.Undecodable:
		say("It is not UTF-8, so it is not compared as text: " + sizes(f) + ".")
	case f.Opaque == change.LFS:
		say("It is kept in Git LFS, so the base has only a pointer to it.")
	case f.Opaque == change.Large:
		say("It is too large to compare. The limit is 16 MB for a file, and 256 MB for a change.")
	case f.Opaque == change.Unreadable:
		say("One side of it cannot be read, as in a partial clone or a sparse checkout.")
	case f.Opaque != "":
	case !how.unfolded:
		say("This is a lock file, or one that a program wrote. {unfold:^Show its change}")
	case len(page.page.Blocks) > 0 || f.Before == f.After:
		if f.Before == f.After && f.After == "" {
			say("It is empty.")
		}
	case page.page.Doc(redline.New).Format() != document.Plain:
		say("It reads the same: only its source differs. {source:^Show the source}")
	case how.IgnoreSpace:
		say("Only its white space differs. {space:^Show white space}")
	}
	if strings.HasPrefix(assetType(f.Name), "image/") && (f.Opaque == "" || f.Opaque == change.Binary || f.Opaque == change.LFS) {
		out.WriteString(`<div class="pictures">`)
		if f.OldMode != "" && f.Opaque != change.LFS && f.Before != f.After {
			fmt.Fprintf(&out, `<figure data-diff="removed"><figcaption>Before</figcaption><img alt="Before" src="%s"></figure>`, html.EscapeString(s.oldURL(f)))
		}
		if f.Mode != "" {
			fmt.Fprintf(&out, `<figure data-diff="added"><figcaption>After</figcaption><img alt="After" src="%s?%s"></figure>`, html.EscapeString(s.fileURL(f.Name)), f.Summary().Version)
		}
		out.WriteString(`</div>`)
	}
	return wrapPreface(out.String())
}

func wrapPreface(markup string) string {
	if markup == "" {
		return ""
	}
	return `<div class="preface">` + markup + `</div>`
}

func sizes(f *change.File) string {
	size := func(data string) string {
		if len(data) < 10<<10 {
			return fmt.Sprint(len(data), " bytes")
		}
		return fmt.Sprint(len(data)>>10, " KB")
	}
	if f.OldMode == "" || f.Mode == "" || f.Before == f.After {
		return size(cmp.Or(f.After, f.Before))
	}
	return size(f.Before) + " before, and " + size(f.After) + " now"
}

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
