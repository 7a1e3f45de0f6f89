package preview

import (
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/highlight"
)

// A codeSurface shows any text file as numbered lines. They reach the page in chunks, as an article's blocks do.
type codeSurface struct{ articleSurface }

// excerptLines is how many lines "what changed" shows together.
const excerptLines = 6

func (*codeSurface) excerpt(doc *document.Document, element int) (first int, render func() string) {
	chunk := chunkOf(doc, element)
	first = element - (element-chunk.First)%excerptLines
	chunk.First, chunk.Count = first, min(excerptLines, chunk.First+chunk.Count-first)
	return first, chunk.HTML
}

type linesRequest struct {
	Revision    string
	First, Last int
}

// highlightLines colours some lines, counted from 1. It may answer for fewer than were asked for.
func (s *Server) highlightLines(c call, r linesRequest) (any, error) {
	doc, ok := s.workspace.Text.Revision(c.file, r.Revision)
	if !ok || doc.Format() != document.Plain {
		return nil, errStale
	}
	lines := [][]token{}
	for _, line := range highlight.Lines(c.ctx, c.file, doc, r.First, r.Last) {
		lines = append(lines, tokensOf(line))
	}
	return map[string]any{"lines": lines}, nil
}
