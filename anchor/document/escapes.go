package document

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// An escape writes new text so that it reads as typed.
type escape = func(string) string

// escapes returns the ways to write new text, from the plainest to the safest.
func (d *Document) escapes() []escape {
	switch {
	case d.format == HTML:
		return []escape{func(text string) string { return d.escapeForeign(escapeHTML(text)) }}
	case d.dialect == MDX:
		return []escape{escapeJSX, func(text string) string { return escapeBraces(escapeLikely(text)) }, escapeAll}
	case d.dialect == MkDocs:
		return []escape{escapeForPython, escapeAllForPython}
	case d.dialect == VitePress:
		return []escape{escapeVue, func(text string) string { return escapeVue(escapeLikely(text)) }, func(text string) string { return escapeVue(escapeAll(text)) }}
	}
	return []escape{asWritten, escapeLikely, escapeHTML, escapeAll}
}

func asWritten(text string) string { return text }

// likelyMarkup is what starts markup in running text or at the start of a line.
var likelyMarkup = lazy.Regexp("[*`\\[\\]<|~$\\\\]|\\b_|_\\b|&#?\\w+;|:[\\w+-]+:|(?m:^ *(?:[#>+=-]|\\d+[.)]))")

func escapeLikely(text string) string {
	return likelyMarkup().ReplaceAllStringFunc(text, func(match string) string {
		i := strings.IndexFunc(match, isPunctuation)
		return match[:i] + `\` + match[i:]
	})
}

func isPunctuation(r rune) bool { return r > ' ' && r < 0x7F && !isAlphanumeric(byte(r)) }

func escapeAll(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isPunctuation(r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

var (
	escapeHTML   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	escapeBraces = strings.NewReplacer("{", `\{`, "}", `\}`).Replace
	escapeJSX    = strings.NewReplacer("{", `\{`, "}", `\}`, "<", `\<`).Replace
	// Vue reads the page after Markdown has taken the backslashes out.
	escapeVue = strings.NewReplacer("{{", "&#123;&#123;", `\{\{`, "&#123;&#123;").Replace
)

// escapeProp writes text between the quotes of a JSX property, where a backslash is only a backslash.
func escapeProp(text string, quote byte) string {
	return strings.ReplaceAll(entity().ReplaceAllString(text, "&amp;$1"), string(quote), entityFor(quote))
}

var entity = lazy.Regexp(`&(#?\w+;)`)

func entityFor(c byte) string {
	switch c {
	case '"':
		return "&quot;"
	case '&', '<':
		return escapeHTML(string(c))
	}
	return fmt.Sprintf("&#%d;", c)
}

// pythonEscapes are the characters that a backslash escapes in Python-Markdown, whatever its extensions.
const pythonEscapes = "\\`*_{}[]()>#+-.!"

// takesBackslash reports whether a backslash escapes a punctuation mark. In MkDocs some more do with the usual extensions.
func (x Dialect) takesBackslash(c byte) bool {
	return x != MkDocs || strings.IndexByte(pythonEscapes+"|~^=$", c) >= 0
}

// escapeForPython escapes all that Python-Markdown or a common extension could take for markup. It cannot leave that to
// the parse of the result, which reads inline markup as CommonMark does.
func escapeForPython(text string) string {
	return escapeEach(text, func(before, after string, c byte) bool {
		next, inWord := byte(0), strings.TrimRightFunc(before, diff.IsWordRune) != before && strings.TrimLeftFunc(after, diff.IsWordRune) != after
		if after != "" {
			next = after[0]
		}
		isApart := strings.HasSuffix(before, " ") && next == ' '
		switch c {
		case '`', '{', '}': // An attribute list earlier on the line would reach up to the brace.
			return true
		case '*':
			return !isApart
		case '_':
			return !inWord
		case '\\':
			return next < 0x80 && !isAlphanumeric(next)
		case '<':
			return next != ' ' && next != '=' && !unicode.IsDigit(rune(next))
		case '&':
			return strings.HasSuffix(text[len(before):][:entityLength(text[len(before):])], ";")
		case '[':
			return strings.Contains(after, "](") || strings.Contains(after, "][") || strings.Contains(after, "] [") || next == '['
		case '^', '~':
			return !isApart && strings.IndexByte(after, c) >= 0
		case '=', '+':
			return next == c && !isApart && strings.Contains(after[1:], string([]byte{c, c}))
		}
		return false
	})
}

func escapeAllForPython(text string) string {
	return escapeEach(text, func(_, _ string, c byte) bool { return strings.IndexByte(`"',;@%`, c) < 0 })
}

// escapeEach escapes the punctuation marks that a test picks, for Python-Markdown and for a template engine before it.
func escapeEach(text string, picks func(before, after string, c byte) bool) string {
	var out strings.Builder
	for i := range len(text) {
		switch c, after := text[i], text[i+1:]; {
		case !isPunctuation(rune(c)) || !picks(text[:i], after, c):
			out.WriteByte(c)
		case strings.IndexByte(pythonEscapes, c) < 0 || c == '{' && after != "" && strings.IndexByte("%#", after[0]) >= 0:
			out.WriteString(entityFor(c))
		default:
			out.Write([]byte{'\\', c})
		}
	}
	return out.String()
}
