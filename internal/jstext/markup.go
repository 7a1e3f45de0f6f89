package jstext

import (
	"html"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// blanks are what markup collapses. A no-break space is not among them.
const blanks = " \t\r\n"

var entity = lazy.Regexp(`^&#?\w{1,32};`)

// Shown returns how the text of JSX or a template reads: entities are decoded, and each run of blanks is one space.
// offsets has the place in source of each byte of the result, and of its end.
func Shown(source string) (text string, offsets []int) {
	var out strings.Builder
	for at := 0; at < len(source); {
		rest := source[at:]
		_, size := utf8.DecodeRuneInString(rest)
		reads := rest[:size]
		if run := len(rest) - len(strings.TrimLeft(rest, blanks)); run > 0 {
			reads, size = " ", run
		} else if reads == "&" {
			if name := entity().FindString(rest); html.UnescapeString(name) != name {
				reads, size = html.UnescapeString(name), len(name)
			}
		}
		out.WriteString(reads)
		for range len(reads) {
			offsets = append(offsets, at)
		}
		at += size
	}
	return out.String(), append(offsets, len(source))
}
