package preview

import (
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/highlight"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/redline"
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

// colours returns the tokens of a line diff's elements from first to last, each of which is a line of one side.
func (s *changeSurface) colours(c call, r linesRequest) ([][]highlight.Token, error) {
	page, err := s.pageAt(r.Revision)
	if err != nil || page.page.Doc(redline.New).Format() != document.Plain {
		return nil, errStale
	}
	var lines [][]highlight.Token
	type line struct{ index, number int } // in lines, and in its side's text
	var wanted [2][]line
	for element := r.First - 1; element < r.Last; element++ {
		side, of, ok := page.page.Element(element)
		if !ok {
			break
		}
		wanted[side], lines = append(wanted[side], line{len(lines), of.ID + 1}), append(lines, nil)
	}
	for side, some := range wanted {
		if len(some) == 0 {
			continue
		}
		first := some[0].number
		found := highlight.Lines(c.ctx, s.file, page.page.Doc(redline.Side(side)), first, some[len(some)-1].number)
		for _, at := range some {
			if at.number-first < len(found) {
				lines[at.index] = found[at.number-first]
			}
		}
	}
	return lines, nil
}
