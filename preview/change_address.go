package preview

import (
	"net/url"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/redline"
)

// A changeAddress is what a page's query says of the change that it shows. See web/address.js.
type changeAddress struct {
	// diff is "base:REV", "round:BATCH", or "seen:REVISION" for one file against a text that was shown. "" is no change.
	diff  string
	paths []string
	manner
}

// A manner is how a file's change is shown.
type manner struct {
	source   bool // a document as its lines
	unfolded bool // a generated file
	redline.LineOptions
}

func changeAddressOf(query url.Values) changeAddress {
	return changeAddress{query.Get("diff"), query["path"], manner{
		query.Has("source"), query.Has("unfold"), redline.LineOptions{SideBySide: query.Has("split"), IgnoreSpace: query.Has("nospace")},
	}}
}

// key names the change, whichever of its files is shown and how.
func (a changeAddress) key(file string) string {
	if !strings.HasPrefix(a.diff, "seen:") {
		file = ""
	}
	return strings.Join(append([]string{a.diff, file}, a.paths...), "\x00")
}

// ownQuery names the change that the server was started on, or is "".
func (s *Server) ownQuery() string {
	if s.options.Change == nil {
		return ""
	}
	return s.options.Change.Spec.Query()
}
