package preview

import (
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
