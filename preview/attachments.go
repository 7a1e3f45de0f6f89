package preview

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// What a comment can hold besides words: pasted pictures, and links to the review's documents.

// paste stores a picture, and returns the path by which a comment names it.
func (s *Server) paste(c call, r struct{ PNG []byte }) (any, error) {
	address, err := s.workspace.Captures.KeepPasted(c.ctx, r.PNG)
	return map[string]string{"path": address}, err
}

// servePasted needs no key: a picture's name is its hash, which only those who can read its comment know.
func (s *Server) servePasted(w http.ResponseWriter, r *http.Request) {
	picture, _, err := s.workspace.Captures.Pasted(r.PathValue("path"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	_, _ = w.Write(picture) // The browser has gone.
}

// maxLinkable is as many choices as fit under a text field.
const maxLinkable = 6

type linkChoice struct {
	Label string `json:"label"`
	Href  string `json:"href"` // from the workspace's root, so that it means the same wherever the comment is read
}

// linkable returns what a comment could link to. "roll" finds the page's own headings and the documents with that in
// their name; "guide#roll" finds the headings of those documents.
func (s *Server) linkable(c call, r struct{ Query string }) (any, error) {
	choices := []linkChoice{}
	has := func(text, part string) bool {
		return len(choices) < maxLinkable && strings.Contains(strings.ToLower(text), strings.ToLower(part))
	}
	add := func(label, file, fragment string) {
		href := (&url.URL{Path: "/" + file, Fragment: fragment}).String()
		choices = append(choices, linkChoice{label, strings.NewReplacer("(", "%28", ")", "%29").Replace(href)})
	}
	addHeadings := func(file, part string) {
		if v, err := s.workspace.View(file); err == nil {
			for _, heading := range v.Doc.Outline() {
				if heading.ID != "" && has(heading.Text, part) {
					add(heading.Text, file, heading.ID)
				}
			}
		}
	}
	name, part, inFile := strings.Cut(r.Query, "#")
	if c.file != "" && (!inFile || name == "") {
		addHeadings(c.file, cmp.Or(part, name))
	}
	files, _ := s.documents(c.by)
	read := 0
	for _, file := range files {
		switch {
		case !has(file, name):
		case !inFile:
			add(path.Base(file), file, "")
		case name != "" && read < maxLinkable: // Each costs a parse.
			addHeadings(file, part)
			read++
		}
	}
	return map[string]any{"choices": choices}, nil
}
