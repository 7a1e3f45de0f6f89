package preview

import (
	"html"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
)

// A picture's address can carry anything to its host, and a document that is new may have been written by an agent that
// was talked into it. So a remote picture loads only if the committed file (in a change, the base's) has that very
// address, or if the owner has allowed its host.
// Any other gets data-held, with its host, in place of its address.

// imageAddress finds attributes in sanitised HTML, where a quotation mark in text is always escaped.
var imageAddress = lazy.Regexp(` (src|srcset)="([^"]*)"`)

// candidate is one address of a srcset and its size, as a browser splits them. An address may hold commas.
var candidate = lazy.Regexp(`[\s,]*([^\s,](?:\S*[^\s,])?)(?:\s+([\w.]+)\s*(?:,|$))?`)

// eachAddress rewrites the pictures' addresses in sanitised HTML. change returns the new one, or "" and a host to name.
func eachAddress(rendered string, change func(address string) (next, held string)) string {
	if !strings.Contains(rendered, " src") {
		return rendered
	}
	return imageAddress().ReplaceAllStringFunc(rendered, func(attribute string) string {
		match := imageAddress().FindStringSubmatch(attribute)
		name, value := match[1], html.UnescapeString(match[2])
		candidates := [][]string{{"", value, ""}}
		if name == "srcset" {
			candidates = candidate().FindAllStringSubmatch(value, -1)
		}
		var kept []string
		for _, c := range candidates {
			next, held := change(c[1])
			if next == "" {
				return ` data-held="` + html.EscapeString(held) + `"`
			}
			kept = append(kept, strings.TrimSpace(next+" "+c[2]))
		}
		return " " + name + `="` + html.EscapeString(strings.Join(kept, ", ")) + `"`
	})
}

// renderer renders the chunks of a file, with their pictures pointing into the workspace, or held back.
func (s *Server) renderer(file string) func(document.Chunk) string {
	return s.rendererWith(file, file, s.fileURL)
}

// rendererWith is renderer for a file that was committed under another name, or whose pictures are served elsewhere.
func (s *Server) rendererWith(file, committedAs string, urlOf func(file string) string) func(document.Chunk) string {
	committed := sync.OnceValue(func() map[string]bool { return s.committedPictures(committedAs) })
	return func(c document.Chunk) string {
		return eachAddress(c.HTML(), func(address string) (string, string) {
			switch u, err := url.Parse(address); {
			case err == nil && u.Scheme == "" && u.Host == "":
				if !path.IsAbs(u.Path) {
					u.Path = path.Join("/", path.Dir(file), u.Path)
				}
				return urlOf(path.Clean(u.Path)[1:]) + (&url.URL{Fragment: u.Fragment}).String(), ""
			case err == nil && u.Scheme == "data", committed()[address]:
				return address, ""
			case err != nil || u.Host == "":
				return "", ""
			case s.workspace.Reach.Has(consent.Host, strings.ToLower(u.Host)):
				return address, ""
			default:
				return "", strings.ToLower(u.Host)
			}
		})
	}
}

// A pictureSet holds the addresses in the committed file that was asked about last, so that typing does not parse it again.
type pictureSet struct {
	text      string
	addresses map[string]bool
}

func (s *Server) committedPictures(file string) map[string]bool {
	text, _, _ := charset.Decode(file, strings.Join(s.workspace.Git.Now().In(s.trusted(), file), "")) // What is no text allows nothing.
	if last := s.committed.Load(); last != nil && last.text == text {
		return last.addresses
	}
	addresses := map[string]bool{}
	if doc, err := s.workspace.Text.Syntax(file).Parse(text); err == nil {
		for _, c := range doc.Chunks() {
			eachAddress(c.HTML(), func(address string) (string, string) {
				addresses[address] = true
				return address, ""
			})
		}
	}
	s.committed.Store(&pictureSet{text, addresses})
	return addresses
}
