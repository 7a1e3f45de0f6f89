// Package highlight cuts code into tokens for the page to colour. A language's rules are read on first use.
package highlight

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A Token is a piece of code. Its class is one of the few colours in the page's document.css, or "".
type Token struct{ Class, Text string }

// Lexers read a few hundred KB a second, so each call is bounded.
const (
	maxText = 128 << 10 // what gets colours in one call
	maxLine = 4 << 10   // a longer line is minified, and stays plain
	// reach is how far before and after its lines a call reads, to see a string or a comment that runs through them.
	// Further would colour the inside of longer ones rightly, and make every call slower.
	reach = 16 << 10
)

// Block returns the tokens of a fenced block, or none if its language is unknown or it is too long.
func Block(ctx context.Context, language, text string) []Token {
	if len(text) > maxText {
		return nil
	}
	return tokenise(ctx, lexers.Get(language), text, len(text))
}

// Lines returns the tokens of the lines from first to last, counted from 1, of a file that was parsed as
// [document.Plain]. A line's tokens make up its text without the line end. One that gets no colours has none. The
// cost does not depend on the size of the file.
func Lines(ctx context.Context, file string, doc *document.Document, first, last int) [][]Token {
	line := func(number int) string {
		text := doc.ElementText(number - 1)
		if len(text) > maxLine {
			return "\n"
		}
		return text
	}
	first = max(first, 1)
	var text strings.Builder
	from, end, count := startFor(line, first), 0, 0
	for number := from; line(number) != "" && (number <= first || text.Len() < end+reach); number++ {
		if text.WriteString(line(number)); number <= last && text.Len() <= maxText {
			end, count = text.Len(), number+1-from
		}
	}
	lines := make([][]Token, count+1)
	at := 0
	for _, token := range tokenise(ctx, lexerFor(file), text.String(), end) {
		for piece := range strings.Lines(token.Text) {
			words, ends := strings.CutSuffix(piece, "\n")
			if words != "" && at < count {
				lines[at] = append(lines[at], Token{token.Class, words})
			}
			if ends {
				at++
			}
		}
	}
	return lines[min(first-from, count):count]
}

// startFor returns the line from which to read for a later one: the first of the file if that is in reach, or else the
// furthest that looks like the start of a declaration, unindented after a blank line.
func startFor(line func(int) string, number int) int {
	start := number
	for size := 0; number > 1; number-- {
		if size += len(line(number - 1)); size > reach {
			return start
		}
		if text := line(number); line(number-1) == "\n" && text != "" && text[0] > ' ' {
			start = number
		}
	}
	return 1
}

// byName remembers lexers, since finding one tries every language's patterns.
var byName sync.Map

func lexerFor(file string) chroma.Lexer {
	name := path.Base(file)
	found, known := byName.Load(name)
	if !known {
		if found = lexers.Match(name); found == nil {
			found = lexers.Match(strings.ToLower(name))
		}
		byName.Store(name, found)
	}
	lexer, _ := found.(chroma.Lexer)
	return lexer
}

// tokenise reads text until it has passed end.
func tokenise(ctx context.Context, lexer chroma.Lexer, text string, end int) (tokens []Token) {
	if lexer == nil {
		return nil
	}
	all, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return nil
	}
	start, at := 0, 0
	for t := range all {
		if at >= end || ctx.Err() != nil {
			break
		}
		next := min(at+len(t.Value), len(text)) // A lexer may add a line end.
		if class, last := classOf(t.Type), len(tokens)-1; last >= 0 && tokens[last].Class == class {
			tokens[last].Text = text[start:next]
		} else {
			start, tokens = at, append(tokens, Token{class, text[at:next]})
		}
		at = next
	}
	return tokens
}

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
