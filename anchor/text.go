package anchor

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// Small questions about texts and ranges.

func firstRunes(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

func lastRunes(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// runeStart brings an offset inside text, and back out of a character or a CRLF.
func runeStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset > 0 && offset < len(text) && (!utf8.RuneStart(text[offset]) || text[offset-1:offset+1] == "\r\n") {
		offset--
	}
	return offset
}

func commonEnds(a, b string) int {
	head := commonPrefix(a, b)
	return head + commonSuffix(a[head:], b[head:])
}

func commonPrefix(a, b string) (n int) {
	for n+8 <= len(a) && n+8 <= len(b) && a[n:n+8] == b[n:n+8] {
		n += 8
	}
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b string) (n int) {
	for n+8 <= len(a) && n+8 <= len(b) && a[len(a)-n-8:][:8] == b[len(b)-n-8:][:8] {
		n += 8
	}
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func blanksBefore(text string, end int) int {
	return end - len(strings.TrimRight(text[:end], blanks))
}

func hull(a, b document.Range) document.Range {
	return document.Range{Start: min(a.Start, b.Start), End: max(a.End, b.End)}
}

func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

func sameWords(a, b string) bool {
	return a == b || slices.Equal(strings.Fields(a), strings.Fields(b))
}

func holds(outer, inner document.Range) bool { return hull(outer, inner) == outer }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
