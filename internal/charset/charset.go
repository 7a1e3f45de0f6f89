// Package charset turns a file's bytes into text and back. A file is UTF-8 unless it says otherwise, with a UTF-16
// byte order mark or an HTML meta charset. Nothing is guessed.
package charset

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A Charset is an encoding, by its name in the HTML standard.
type Charset string

// UTF8 is the zero Charset.
const UTF8 Charset = ""

// head is how far git looks for a NUL, which makes a file binary.
const head = 8000

// Decode returns the text of a file. A byte order mark stays, as U+FEFF. The error names the file.
func Decode(file, data string) (string, Charset, error) {
	format := document.FormatOf(file)
	hasNUL := strings.Contains(data[:min(len(data), head)], "\x00")
	if utf8.ValidString(data) && (!hasNUL || format != document.Plain) {
		return data, UTF8, nil
	}
	c := declared(format, data)
	switch {
	case c == UTF8 && hasNUL:
		return "", c, fmt.Errorf("%s is a binary file, not text", file)
	case c == UTF8:
		return "", c, fmt.Errorf("%s: line %d: %w; save it as UTF-8, or convert it with a command like `iconv -f WINDOWS-1252 -t UTF-8`",
			file, firstBadLine(data), document.ErrNotUTF8)
	}
	text, err := c.encoding().NewDecoder().String(data)
	// Otherwise an edit would change bytes that it was not meant to touch.
	if again, _ := c.Encode(text); err != nil || again != data || strings.Contains(text, "\x00") {
		return "", UTF8, fmt.Errorf("%s says that it is %s, but not all of it is; save it as UTF-8", file, c)
	}
	return text, c, nil
}

// declared returns the encoding that a file names.
func declared(format document.Format, data string) Charset {
	start := data[:min(len(data), 2)]
	if start != "\xff\xfe" && start != "\xfe\xff" {
		if format != document.HTML {
			return UTF8
		}
		// Given valid UTF-8 that is not all ASCII, the library does not fall back on a guess.
		start = "é " + strings.ToValidUTF8(data[:min(len(data), head)], "")
	}
	if _, name, _ := charset.DetermineEncoding([]byte(start), ""); name != "utf-8" {
		return Charset(name)
	}
	return UTF8
}

func firstBadLine(data string) int {
	number := 1
	for line := range strings.Lines(data) {
		if !utf8.ValidString(line) {
			break
		}
		number++
	}
	return number
}

func (c Charset) encoding() encoding.Encoding {
	e, _ := htmlindex.Get(string(c)) // Only Decode makes a Charset.
	return e
}

// Encode returns the bytes for a text, or names a character that the encoding does not have.
func (c Charset) Encode(text string) (string, error) {
	if c == UTF8 {
		return text, nil
	}
	encoder := c.encoding().NewEncoder()
	data, err := encoder.String(text)
	if err == nil {
		return data, nil
	}
	for _, r := range text {
		if _, err := encoder.String(string(r)); err != nil {
			return "", fmt.Errorf("its encoding, %s, has no %q; save it as UTF-8 first", c, r)
		}
	}
	return "", err
}

// IsMisread reports whether an editor got a text by reading a file in this encoding as UTF-8.
func (c Charset) IsMisread(text string) bool {
	return c != UTF8 && !strings.HasPrefix(string(c), "utf") && strings.ContainsRune(text, utf8.RuneError)
}

// Size returns how many bytes a text takes.
func (c Charset) Size(text string) int {
	if c == UTF8 {
		return len(text)
	}
	data, _ := encoding.ReplaceUnsupported(c.encoding().NewEncoder()).String(text) // Only an unsaved text has others.
	return len(data)
}

// Offset returns the place in a text that lies a number of bytes into its encoded form.
func (c Charset) Offset(text string, bytes int) (int, error) {
	start := func(at int) int {
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at++
		}
		return at
	}
	at := start(sort.Search(len(text), func(at int) bool { return c.Size(text[:start(at)]) >= bytes }))
	switch size := c.Size(text[:at]); {
	case bytes < 0 || size < bytes:
		return 0, fmt.Errorf("byte %d is outside the file, which has %d bytes", bytes, c.Size(text))
	case size > bytes:
		return 0, fmt.Errorf("byte %d is inside a character", bytes)
	}
	return at, nil
}
