// Package jsx finds where the JSX tags and the JavaScript in an MDX file end. It runs nothing and builds no tree.
//
// Each function takes the text and an offset in it. When it fails, the offset that it returns is how far it looked.
package jsx

import (
	"bytes"
	"strings"
)

// Expression returns the end of the "{...}" that starts at an offset.
func Expression(text []byte, at int) (end int, ok bool) {
	for s := (script{text: text, at: at}); s.at < len(text); {
		if s.step(); len(s.open) == 0 {
			return s.at, true
		}
	}
	return len(text), false
}

// Module returns the end of the imports and exports that start at an offset: the first blank line outside all brackets.
func Module(text []byte, at int) (end int, ok bool) {
	s := script{text: text, at: at}
	for s.at < len(text) && (len(s.open) > 0 || !startsBlankLine(text[s.at:])) {
		s.step()
	}
	return s.at, len(s.open) == 0
}

func startsBlankLine(text []byte) bool {
	return text[0] == '\n' && bytes.HasPrefix(bytes.TrimLeft(text[1:], " \t"), []byte("\n"))
}

// A script is JavaScript that is being skipped.
type script struct {
	text []byte
	at   int
	open []byte // the braces, brackets, backticks and block comments ("*") around at
}

func (s *script) inside() byte {
	if len(s.open) == 0 {
		return 0
	}
	return s.open[len(s.open)-1]
}

// step skips one character, or one string, regular expression or line comment.
func (s *script) step() {
	rest, length := s.text[s.at:], 1
	has := func(prefix string) bool { return bytes.HasPrefix(rest, []byte(prefix)) }
	switch c, inside := rest[0], s.inside(); {
	case inside == '*' && has("*/"):
		s.open, length = s.open[:len(s.open)-1], 2
	case inside == '*':
	case c == '\\':
		length = min(2, len(rest))
	case inside == '`' && has("${"):
		s.open, length = append(s.open, '{'), 2
	case inside == '`' && c == '`', inside == '{' && c == '}', inside == '[' && c == ']', inside == '(' && c == ')':
		s.open = s.open[:len(s.open)-1]
	case inside == '`':
	case has("/*"):
		s.open, length = append(s.open, '*'), 2
	case has("//") && !s.follows(":"): // "https://" may be the text of an element
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		length = len(line)
	case c == '{', c == '`', (c == '[' || c == '(') && inside != '{':
		s.open = append(s.open, c)
	case c == '"', c == '\'' && (s.at == 0 || !isLetter(s.text[s.at-1])), c == '/' && s.follows("(,=!&|?"):
		length = quotedLength(rest)
	}
	s.at += length
}

// follows reports whether one of some characters comes just before, a space aside.
func (s *script) follows(characters string) bool {
	before := bytes.TrimSuffix(s.text[:s.at], []byte(" "))
	return len(before) > 0 && strings.IndexByte(characters, before[len(before)-1]) >= 0
}

// quotedLength is 1 for a quote that its line does not close, such as one in the text of an element.
func quotedLength(text []byte) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 1
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80 }
