package preview

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// link says what a link in a document leads to: another file to review, or a picture.
func (s *Server) link(c call, r struct{ Path string }) (any, error) {
	name := path.Clean(r.Path)
	switch file, err := s.linked(name); {
	case err != nil:
		return nil, err
	case file == "":
		return nil, fmt.Errorf("there is no document at %s", name)
	case isMedia(assetType(file)) && (!c.by.guest || !s.files.isIgnoredAsset(file) && s.linksTo(c.file, name)):
		return map[string]string{"url": s.fileURL(file)}, nil
	default:
		file, err = s.files.DocumentFor(c.by, file)
		return map[string]string{"file": file}, err
	}
}

// linksTo reports whether a document has a link to a path.
func (s *Server) linksTo(file, target string) bool {
	v, err := s.workspace.View(file)
	return err == nil && slices.ContainsFunc(v.Doc.Links(), func(link document.Link) bool {
		u, err := url.Parse(link.Address)
		return err == nil && u.Host == "" && (&url.URL{Path: "/" + file}).ResolveReference(u).Path == "/"+target
	})
}

// linked returns the file that a link's path means, or "" if there is none.
func (s *Server) linked(name string) (string, error) {
	for _, spelling := range view.Spellings(name) {
		file, err := s.files.Resolve(spelling)
		if err != nil {
			return "", err
		}
		if info, err := s.files.root.Stat(file); err == nil && !info.IsDir() {
			return file, nil
		}
	}
	return "", nil
}

type deadLink struct {
	Element int    `json:"element"`
	Reason  string `json:"reason"`
}

// dead lists the links of a revision that lead to no file, or to no heading in it.
func (s *Server) dead(c call, r struct{ Revision string }) (any, error) {
	doc, ok := s.workspace.Text.Revision(c.file, r.Revision)
	if !ok {
		return nil, errStale
	}
	reasons := map[string]string{}
	links := []deadLink{}
	for _, link := range doc.Links() {
		if _, known := reasons[link.Address]; !known {
			reasons[link.Address] = s.whyDead(c, doc, link.Address)
		}
		links = append(links, deadLink{link.Element, reasons[link.Address]})
	}
	return map[string]any{"links": slices.DeleteFunc(links, func(link deadLink) bool { return link.Reason == "" })}, nil
}

// whyDead returns "" for an address that works, and for one that only the published site can tell about.
func (s *Server) whyDead(c call, doc *document.Document, address string) string {
	from := c.file
	name, fragment, ok := view.Destination(from, address)
	if !ok || strings.HasPrefix(address, "/") {
		return ""
	}
	file, err := s.linked(name)
	if _, missing := s.files.root.Stat(name); err == nil && file == "" && missing != nil {
		if doc.Syntax().Dialect != document.GitHub && path.Ext(name) == "" {
			return "" // It may be a route, such as "../install/", which is relative to the page's own.
		}
		return "there is no file " + name
	}
	if fragment == "" || !slices.Contains([]document.Format{document.Markdown, document.Notebook}, document.FormatOf(file)) { // A script may make an HTML file's ids.
		return ""
	}
	if file != from {
		if _, err := s.files.DocumentFor(c.by, file); err != nil {
			return ""
		}
		v, err := s.workspace.View(file)
		if err != nil || v.Problem != nil {
			return ""
		}
		doc = v.Doc
	}
	if doc.HasFragment(fragment) {
		return ""
	}
	return fmt.Sprintf("%s has no heading #%s", path.Base(file), fragment)
}
