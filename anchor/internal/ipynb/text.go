package ipynb

import (
	"iter"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A Text is a JSON string, or a list of them, as one text.
type Text struct {
	Value   string
	raw     Span
	strings []Span // without their quotes
	pieces  []Piece
}

// A Piece is a stretch of a text that is written as it is, or one character that is escaped.
type Piece struct {
	Text, File Span
	Escaped    bool
}

// census counts the strings and the escapes of a JSON value. Either count may be somewhat high.
func census(file string, value Span) (texts, escapes int) {
	raw := file[value.Start:value.End]
	return strings.Count(raw, `"`) / 2, strings.Count(raw, `\`)
}

// decode reads a valid JSON value. Anything but a string or a list of strings gives the zero Text.
func decode(file string, value Span, between string) Text {
	texts, escapes := census(file, value)
	t := Text{raw: value, strings: make([]Span, 0, texts), pieces: make([]Piece, 0, escapes+max(texts, escapes))}
	var out strings.Builder
	add := func(text string, start, end int, escaped bool) {
		if text != "" {
			t.pieces = append(t.pieces, Piece{Span{out.Len(), out.Len() + len(text)}, Span{start, end}, escaped})
			out.WriteString(text)
		}
	}
	for at := value.Start; at < value.End; at++ {
		if c := file[at]; c != '"' {
			if c > ' ' && c != ',' && c != ']' && (c != '[' || at > value.Start) {
				return Text{}
			}
			continue
		}
		start := at + 1
		if n := len(t.strings); n > 0 {
			add(between, t.strings[n-1].End, start, true)
		}
		for at = start; file[at] != '"'; {
			if plain := strings.IndexAny(file[at:], `"\`); plain > 0 {
				add(file[at:at+plain], at, at+plain, false)
				at += plain
			} else {
				r, size := unescape(file[at:])
				add(string(r), at, at+size, true)
				at += size
			}
		}
		t.strings = append(t.strings, Span{start, at})
	}
	t.Value = out.String()
	return t
}

// unescape reads the valid escape that text starts with.
func unescape(text string) (r rune, size int) {
	if text[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, text[1])]), 2
	}
	unit := func(at int) rune {
		n, _ := strconv.ParseUint(text[at+2:at+6], 16, 16)
		return rune(n)
	}
	if r = unit(0); utf16.IsSurrogate(r) && strings.HasPrefix(text[6:], `\u`) {
		if pair := utf16.DecodeRune(r, unit(6)); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

// Raw returns the span of the JSON value.
func (t Text) Raw() Span { return t.raw }

func (t Text) pieceAt(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].Text.End > offset })
}

// Start returns where in the file the character at an offset starts.
func (t Text) Start(offset int) int {
	if i := t.pieceAt(offset); i < len(t.pieces) {
		return t.pieces[i].File.Start + t.pieces[i].into(offset-t.pieces[i].Text.Start)
	}
	if len(t.pieces) == 0 {
		return t.raw.Start + 1
	}
	return t.pieces[len(t.pieces)-1].File.End
}

// End returns where in the file the character before an offset ends. After a line end, that is a string before Start.
func (t Text) End(offset int) int {
	if i := t.pieceAt(offset - 1); offset > 0 && i < len(t.pieces) {
		return t.pieces[i].File.End - t.pieces[i].into(t.pieces[i].Text.End-offset)
	}
	return t.Start(offset)
}

// into is how far n bytes of text or file reach into the other. An escape counts only as a whole.
func (p Piece) into(n int) int {
	if p.Escaped {
		return 0
	}
	return n
}

// Offset is the inverse of Start and End. Inside an escape it gives the start of its character.
func (t Text) Offset(inFile int) int {
	i := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].File.End > inFile })
	if i == len(t.pieces) {
		return len(t.Value)
	}
	return t.pieces[i].Text.Start + t.pieces[i].into(max(inFile-t.pieces[i].File.Start, 0))
}

// Pieces yields the pieces of the text between two offsets.
func (t Text) Pieces(start, end int) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for i := t.pieceAt(start); i < len(t.pieces) && start < end; i++ {
			upTo := min(end, t.pieces[i].Text.End)
			if !yield(Piece{Span{start, upTo}, Span{t.Start(start), t.End(upTo)}, t.pieces[i].Escaped}) {
				return
			}
			start = upTo
		}
	}
}
