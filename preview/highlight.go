package preview

import (
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/highlight"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
)

// The page asks for colours once code is near the viewport, so that no lexer runs on the way to the first paint or
// from a save to the page.

type token struct {
	Class    string `json:"class"`
	Length16 int    `json:"length"`
}

func tokensOf(found []highlight.Token) []token {
	tokens := make([]token, len(found))
	for i, t := range found {
		tokens[i] = token{t.Class, jstext.Length(t.Text)}
	}
	return tokens
}

// highlightBlock colours a fenced block.
func highlightBlock(c call, r struct{ Language, Text string }) (any, error) {
	return map[string][]token{"tokens": tokensOf(highlight.Block(c.ctx, r.Language, r.Text))}, nil
}

type linesRequest struct {
	Revision    string
	First, Last int
}

// highlightLines colours some of a page's lines, counted from 1. It may answer for fewer than were asked for.
func (s *Server) highlightLines(c call, r linesRequest) (_ any, err error) {
	var found [][]highlight.Token
	if shown, inChange := c.surface.(*changeSurface); inChange {
		found, err = shown.colours(c, r)
	} else if doc, ok := s.workspace.Text.Revision(c.file, r.Revision); ok && doc.Format() == document.Plain {
		found = highlight.Lines(c.ctx, c.file, doc, r.First, r.Last)
	} else {
		err = errStale
	}
	lines := make([][]token, len(found))
	for i, line := range found {
		lines[i] = tokensOf(line)
	}
	return map[string]any{"lines": lines}, err
}
