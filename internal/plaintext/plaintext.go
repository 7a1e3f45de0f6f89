// Package plaintext evens out what differs between two savings of the same words: a byte order mark, line ends and spacing.
package plaintext

import "strings"

// BOM is the byte order mark, which a text keeps as its first character.
const BOM = "\ufeff"

// TrimBOM returns text without a byte order mark.
func TrimBOM(text string) string { return strings.TrimPrefix(text, BOM) }

// BOMLength returns how many bytes a text's byte order mark takes, which is where its first line starts.
func BOMLength(text string) int { return len(text) - len(TrimBOM(text)) }

// WithLF ends every line with LF. A lone CR ends a line, as it does in Markdown and in editors.
func WithLF(text string) string { return strings.ReplaceAll(CRLFToLF(text), "\r", "\n") }

// CRLFToLF converts line ends as git does, for which a lone CR is part of its line.
func CRLFToLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// OneLine makes each run of white space one space, and drops it at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// WithoutSpace removes all white space.
func WithoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// Shorten returns the first n characters of a text, and "…" if it has more.
func Shorten(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
