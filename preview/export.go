package preview

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

// export returns the review's open threads as Markdown.
func (s *Server) export(c call, _ struct{}) (any, error) {
	listing, err := handoff.List(s.workspace, handoff.Filter{})
	listing.Threads = slices.DeleteFunc(listing.Threads, func(t handoff.ThreadJSON) bool { return t.File != "" && !s.mayList(c.by, t.File) })
	return map[string]any{"text": listing.Markdown(), "threads": len(listing.Threads)}, err
}
