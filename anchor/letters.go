package anchor

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// letters are the letters and digits of some source, in lower case if they are ASCII.
type letters struct {
	text []byte
	at   []int32 // the source offset of each byte
}

func lettersOf(source string, start, end int) letters {
	start, end = runeStart(source, start), runeStart(source, end)
	l := letters{make([]byte, 0, end-start), make([]int32, 0, end-start)}
	for at, size := nextLetter(source[:end], start); size > 0; at, size = nextLetter(source[:end], at+size) {
		for i := at; i < at+size; i++ {
			l.text, l.at = append(l.text, folded(source[i])), append(l.at, int32(i))
		}
	}
	return l
}

// nextLetter returns the first letter or digit from an offset on. Its size is 0 if there is none.
func nextLetter(source string, at int) (offset, size int) {
	for ; at < len(source); at += size {
		if c := source[at]; c < utf8.RuneSelf {
			if size = 1; c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' {
				return at, size
			}
			continue
		}
		var r rune
		if r, size = utf8.DecodeRuneInString(source[at:]); diff.IsWordRune(r) {
			return at, size
		}
	}
	return at, 0
}

func folded(c byte) byte {
	if c < utf8.RuneSelf {
		return byte(unicode.ToLower(rune(c)))
	}
	return c
}

// sameLetters reports whether two sources differ only in white space, punctuation and case.
func sameLetters(a, b string) bool {
	head, tail := diff.Ends(a, b)
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	start := runeStart(a, head)
	a, b = a[:len(a)-tail], b[:len(b)-tail]
	for i, j := start, start; ; {
		x, n := nextLetter(a, i)
		y, m := nextLetter(b, j)
		if !strings.EqualFold(a[x:x+n], b[y:y+m]) || n != m || n == 0 {
			return n+m == 0
		}
		i, j = x+n, y+m
	}
}

// span returns the letters [first, end) of a range.
func (l letters) span(r document.Range) (first, end int) {
	first, _ = slices.BinarySearch(l.at, int32(r.Start))
	end, _ = slices.BinarySearch(l.at, int32(r.End))
	return first, end
}

// name returns a hash of all the letters.
func (l letters) name() string { return fmt.Sprintf("%x%08x", len(l.text), crc32.ChecksumIEEE(l.text)) }

// countLetters returns an anchor's Letters for a range that starts at an offset.
func (l *documentLayout) countLetters(offset int) string {
	l.counting.Do(func() {
		all := lettersOf(l.source, 0, len(l.source))
		l.lettersName = all.name()
		for i := 0; i < len(all.at); i += letterStep {
			l.letterMarks = append(l.letterMarks, all.at[i])
		}
	})
	// It counts on from the last mark that is at the start of a character.
	mark, _ := slices.BinarySearch(l.letterMarks, int32(offset))
	mark--
	for mark >= 0 && !utf8.RuneStart(l.source[l.letterMarks[mark]]) {
		mark--
	}
	from := 0
	if mark >= 0 {
		from = int(l.letterMarks[mark])
	}
	return fmt.Sprintf("%s:%d", l.lettersName, max(mark, 0)*letterStep+len(lettersOf(l.source, from, offset).text))
}

// letterStep is how many bytes of letters lie between two marks. It is prime, so that marks do not keep falling inside
// characters of one width.
const letterStep = 509
