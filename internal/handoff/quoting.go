package handoff

import (
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Ways to put a user's text into Markdown so that it stays text.

func quoted(text string) string { return strconv.QuoteToGraphic(text) }

// escapeMarkdown escapes what Markdown would read as markup in a name.
func escapeMarkdown(name string) string {
	var out strings.Builder
	for _, r := range name {
		if strings.ContainsRune("\\`*_[]<>#&~|!$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Code writes a text as Markdown's code, in which it mentions nobody and links nowhere. One of several lines is a block,
// on a line of its own.
func Code(text string) string {
	if text = strings.Trim(plaintext.WithLF(text), "\n"); strings.Contains(text, "\n") {
		return "\n" + Fenced("", text+"\n")
	}
	ticks := backticksFor(text, "`")
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fenced writes lines, each with its end, as a block of code that none of them can close.
func Fenced(language, lines string) string {
	fence := backticksFor(lines, "```")
	return fence + language + "\n" + lines + fence
}

func backticksFor(text, least string) string {
	for strings.Contains(text, least) {
		least += "`"
	}
	return least
}
