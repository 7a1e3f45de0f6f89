package lsp

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

func TestMapperPositions(t *testing.T) {
	for _, c := range []struct {
		name, text      string
		line, character uint32
		offset          int
	}{
		{"after an emoji and two kanji", "😀日本 x", 0, 5, 11},
		{"inside a surrogate pair", "a😀b", 0, 2, 1},
		{"second line of CRLF", "a\r\nb\r\n", 1, 1, 4},
		{"far past a CRLF line", "a\r\nb", 0, 99, 1},
		{"just past a CR that the editor shows", "a\r\nb\n", 0, 2, 2},
		{"a lone CR is a character", "a\rb\nc", 1, 0, 4},
		{"past the last line", "a\nb", 7, 0, 3},
		{"the largest position", "a\nb", 1, 1<<32 - 1, 3},
		{"empty", "", 0, 3, 0},
		{"after a byte order mark", plaintext.BOM + "# a", 0, 2, 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, newMapper(c.text, plaintext.BOMLength(c.text), "\n").positionOffset(protocol.Position{Line: c.line, Character: c.character}), c.offset)
		})
	}
}

func FuzzMapper(f *testing.F) {
	for _, text := range []string{"", "\n", "😀日本 x\r\ny", plaintext.BOM + "é\r\r\n\n𝒳", "a\u2028b\n", "\xff\xf0\x9f\n"} {
		f.Add(text, uint32(1), uint32(1))
	}
	f.Fuzz(func(t *testing.T, text string, line, character uint32) {
		hidden := plaintext.BOMLength(text)
		m := newMapper(text, hidden, "\n")
		offset := m.positionOffset(protocol.Position{Line: line, Character: character})
		if offset < hidden || offset > len(text) {
			t.Fatalf("offset %d is outside the text", offset)
		}
		if !utf8.ValidString(text) {
			m.offsetPosition(offset)
			return
		}
		if !utf8.ValidString(text[:offset]) {
			t.Fatalf("offset %d is inside a character", offset)
		}
		for offset := range text[hidden:] + "." {
			p := m.offsetPosition(hidden + offset)
			if want := positionIn(text[hidden:], offset); p != want || m.positionOffset(p) != hidden+offset {
				t.Fatalf("offset %d is at %v, want %v, and comes back as %d", hidden+offset, p, want, m.positionOffset(p))
			}
		}
	})
}

func TestCarriageReturnsEndLines(t *testing.T) {
	p := newProject(t, map[string]string{"mac.md": "one\r\rtwo words\r"})
	p.comment("mac.md", "words", "Which?")
	e, u := p.edit(session{}), p.uri("mac.md")
	await(t, func() int { return len(e.published(u)) }, 1)
	equal(t, e.published(u)[0].Range.Start, protocol.Position{Line: 2, Character: 4})

	oneLine := &server{showsCR: showsCR("Neovim")}
	equal(t, oneLine.mapperFor("one\r\rtwo", 0).offsetPosition(5), protocol.Position{Character: 5})
}

func TestOneRangeIsFoundAsAMapperFindsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range 600 {
		text.WriteString(strings.Repeat("a😀日", random.IntN(1+[]int{5, 5, 5, 1500}[random.IntN(4)])) + []string{"\n", "\r\n"}[random.IntN(2)])
	}
	whole := newMapper(text.String(), 0, "\n")
	for range 2000 {
		position := func() protocol.Position {
			return protocol.Position{Line: random.Uint32N(610), Character: random.Uint32N(30) * random.Uint32N(30)}
		}
		r := protocol.Range{Start: position(), End: position()}
		equal(t, rangeIn(text.String(), "\n", r), whole.fromProtocol(r))
	}
}

func TestTheNextMapperEqualsANewOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, mark := range []string{"", plaintext.BOM} {
		m := newMapper(mark, len(mark), "\n")
		for range 2000 {
			text := m.text[len(mark):]
			at := random.IntN(len(text) + 1)
			text = mark + text[:at] + []string{"", "a", "\n", "\n\n", "b\r\nc"}[random.IntN(5)] + text[min(at+random.IntN(4), len(text)):]
			m = m.next(text, len(mark), "\n")
			equal(t, m.lines, newMapper(text, len(mark), "\n").lines)
		}
	}
}
