package preview

import (
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/sidenote-lsp/sidenote/internal/jstext"
)

// maxHighlight is the largest code block that gets colours. Lexers read about 100 KB a second.
const maxHighlight = 128 << 10

type token struct {
	Class    string `json:"class"`
	Length16 int    `json:"length"`
}

// highlight splits code into tokens. The page asks once a block is near the viewport, so that no lexer runs on the way
// to the first paint or from a save to the page.
func highlight(c call, r struct{ Language, Text string }) (any, error) {
	tokens := []token{}
	if lexer := lexers.Get(r.Language); lexer != nil && len(r.Text) <= maxHighlight {
		next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, r.Text)
		if err != nil {
			return nil, err
		}
		for t := next(); t != chroma.EOF && c.ctx.Err() == nil; t = next() {
			if class, last := classOf(t.Type), len(tokens)-1; last >= 0 && tokens[last].Class == class {
				tokens[last].Length16 += jstext.Length(t.Value)
			} else {
				tokens = append(tokens, token{class, jstext.Length(t.Value)})
			}
		}
	}
	return map[string][]token{"tokens": tokens}, nil
}

// classOf names one of the few colours in web/styles/document.css.
func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t == chroma.CommentPreproc:
		return "keyword"
	case t.InCategory(chroma.Comment), t == chroma.GenericPrompt:
		return "comment"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.NameConstant, t == chroma.NameAttribute:
		return "number"
	case t == chroma.NameFunction, t == chroma.NameClass, t == chroma.NameTag, t == chroma.NameBuiltin,
		t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return "name"
	case t == chroma.GenericInserted:
		return "added"
	case t == chroma.GenericDeleted:
		return "removed"
	}
	return ""
}
