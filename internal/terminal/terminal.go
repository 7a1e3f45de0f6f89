// Package terminal keeps users' text from acting on the terminal that shows it.
package terminal

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Safe spells out control characters, other than tabs and line ends, and those that reorder text.
// It uses JSON's spelling, so JSON stays valid and keeps its meaning.
func Safe(text string) string {
	var out strings.Builder
	copied := 0
	for i, r := range text {
		if r >= ' ' && r <= '~' {
			continue
		}
		lineEnd := r == '\n' || r == '\r' && strings.HasPrefix(text[i:], "\r\n")
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		_, size := utf8.DecodeRuneInString(text[i:])
		if unicode.IsControl(r) && r != '\t' && !lineEnd || reorders || r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&out, `%s\u%04x`, text[copied:i], r)
			copied = i + size
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// A Writer passes everything through [Safe]. Each write must hold whole characters.
type Writer struct {
	out        io.Writer
	isTerminal bool
	colour     bool
}

// New wraps a stream. It uses colour only on a terminal, and never when NO_COLOR is set.
func New(out *os.File) *Writer {
	isTerminal := term.IsTerminal(int(out.Fd()))
	return &Writer{out, isTerminal, isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (w *Writer) Write(p []byte) (int, error) {
	if !slices.ContainsFunc(p, func(c byte) bool { return c < ' ' || c > '~' }) { // Most JSON needs no copy.
		return w.out.Write(p)
	}
	if _, err := io.WriteString(w.out, Safe(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Verbatim writes text that another program must get unchanged, such as a diff. It is still made
// safe on a terminal, or when it holds an escape sequence that a pager could pass on to one.
func Verbatim(out io.Writer, text string) {
	if w, ok := out.(*Writer); ok && !w.isTerminal && !strings.ContainsAny(text, "\x1b\u0090\u009b\u009d") {
		out = w.out
	}
	fmt.Fprint(out, text)
}

// A Style is a way to set text off.
type Style string

// The styles, as SGR parameters.
const (
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

// Print writes text in a style where out is a [Writer] that has colour, and else plainly.
func Print(out io.Writer, style Style, text string) {
	if w, ok := out.(*Writer); ok && w.colour {
		fmt.Fprintf(w.out, "\x1b[%sm%s\x1b[0m", style, Safe(text))
		return
	}
	fmt.Fprint(out, text)
}
