package ipynb

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// An Edit replaces a span with text.
type Edit struct {
	Span
	Text string
}

// Write turns sorted edits of a text, which do not touch each other, into edits of the file. A list keeps one string
// for each line, as Jupyter writes it, and what is not edited keeps its bytes.
func (t Text) Write(file string, edits []Edit) []Edit {
	s, written := styleOf(file, t), make([]Edit, len(edits))
	isList, next := file[t.raw.Start] == '[', ""
	if isList {
		next = `"` + s.comma + `"`
	}
	for i, e := range edits {
		at := Span{t.Start(e.Start), t.Start(e.End)}
		startsLine, isLast := strings.HasSuffix(t.Value[:e.Start], "\n"), e.End == len(t.Value)
		text := strings.ReplaceAll(s.escape(e.Text), "\n", `\n`+next)
		if isLast && strings.HasSuffix(e.Text, "\n") { // No empty string follows the last line end.
			text = strings.TrimSuffix(text, next)
		}
		switch {
		case !isList:
		case isLast && e.Start == 0 && text == "":
			at, text = t.raw, "[]"
		case t.Value == "":
			at, text = t.raw, `["`+text+`"]`
		case isLast && startsLine && text == "":
			at.Start = t.End(e.Start)
		case startsLine && e.Start == len(t.Value):
			text = next + text
		}
		written[i] = Edit{at, text}
	}
	return written
}

// A style is how a file writes its strings.
type style struct {
	comma  string // between two strings of a list
	ascii  bool   // "é" is "\u00e9", as Python's json.dump has it
	markup bool   // "<" is "\u003c", as Go has it
}

var escapedLetter = lazy.Regexp(`(?:^|[^\\])(?:\\\\)*\\u(?:00[89a-fA-F]|0[1-9a-fA-F]|[1-9a-fA-F])`)

func styleOf(file string, t Text) style {
	body := plaintext.TrimBOM(file)
	s := style{
		comma:  ",",
		ascii:  !strings.ContainsFunc(body, func(r rune) bool { return r >= utf8.RuneSelf }) && strings.Contains(body, `\u`) && escapedLetter().MatchString(body),
		markup: !strings.ContainsAny(body, "<>&") && (strings.Contains(body, `\u003c`) || strings.Contains(body, `\u003e`)),
	}
	switch {
	case len(t.strings) > 1:
		s.comma = file[t.strings[0].End+1 : t.strings[1].Start-1]
	case len(t.strings) == 1 && t.strings[0].Start > t.raw.Start+2:
		s.comma += file[t.raw.Start+1 : t.strings[0].Start-1]
	case file[t.raw.Start-1] == ' ':
		s.comma += " "
	}
	return s
}

// escape writes all of a text but its line ends as a JSON string has it.
func (s style) escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\b\f\r\t", r); {
		case i >= 0:
			out.WriteString(`\` + `"\bfrt`[i:i+1])
		case r < ' ' && r != '\n', s.ascii && r >= utf8.RuneSelf, s.markup && strings.ContainsRune("<>&", r):
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
