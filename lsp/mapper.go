package lsp

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
)

// A mapper converts between byte offsets in one text and the protocol's positions: lines from 0, columns in UTF-16
// code units. It is immutable. What lies outside the text is moved to the nearest place inside it.
//
// LF ends a line, and so does CR in a text that has no LF. A CR among other line ends does not, although the protocol
// says so: Neovim, Helix and Emacs show it as a character, and VS Code never keeps one in a buffer.
type mapper struct {
	text    string
	lineEnd string
	lines   []int // the offset at which each line starts
}

// mapperFor maps text for an editor that does not see its first hidden bytes: a file's byte order mark.
func (s *server) mapperFor(text string, hidden int) *mapper {
	return newMapper(text, hidden, s.lineEndOf(text))
}

func (s *server) lineEndOf(text string) string {
	if !s.showsCR && !strings.Contains(text, "\n") {
		return "\r"
	}
	return "\n"
}

// rangeIn is [mapper.fromProtocol] for a single range. It only counts the lines before that, which is much quicker than listing them.
func rangeIn(text, lineEnd string, r protocol.Range) document.Range {
	const stride = 4096
	start, skipped := 0, uint32(0)
	for start+stride < len(text) {
		lines := uint32(strings.Count(text[start:start+stride], lineEnd))
		if skipped+lines >= min(r.Start.Line, r.End.Line) {
			break
		}
		start, skipped = start+stride, skipped+lines
	}
	r.Start.Line, r.End.Line = r.Start.Line-skipped, r.End.Line-skipped
	end := start
	for left := int64(max(r.Start.Line, r.End.Line)); left >= 0 && end < len(text); end = min(end+stride, len(text)) {
		left -= int64(strings.Count(text[end:min(end+stride, len(text))], lineEnd))
	}
	found := newMapper(text[start:end], 0, lineEnd).fromProtocol(r)
	return document.Range{Start: start + found.Start, End: start + found.End}
}

// showsCR reports whether an editor shows a file whose lines end in CR as one line.
func showsCR(editor string) bool {
	return strings.EqualFold(editor, "Neovim") || strings.EqualFold(editor, "helix")
}

func newMapper(text string, hidden int, lineEnd string) *mapper {
	lines := append(make([]int, 0, strings.Count(text[hidden:], lineEnd)+1), hidden)
	for offset := hidden; ; {
		n := strings.Index(text[offset:], lineEnd)
		if n < 0 {
			return &mapper{text, lineEnd, lines}
		}
		offset += n + 1
		lines = append(lines, offset)
	}
}

// next returns a mapper for another text. It takes the lines outside the difference from m, which may be nil.
func (m *mapper) next(text string, hidden int, lineEnd string) *mapper {
	if m == nil || m.lineEnd != lineEnd || m.lines[0] != hidden {
		return newMapper(text, hidden, lineEnd)
	}
	head, tail := diff.Ends(m.text, text)
	if head == len(text) && head == len(m.text) {
		return m
	}
	first := m.line(head)
	rest, between := m.lines[m.line(len(m.text)-tail)+1:], newMapper(text[:max(len(text)-tail, m.lines[first])], m.lines[first], lineEnd)
	lines := slices.Concat(m.lines[:first], between.lines, rest)
	for i := len(lines) - len(rest); i < len(lines); i++ {
		lines[i] += len(text) - len(m.text)
	}
	return &mapper{text, lineEnd, lines}
}

// line returns the line that holds offset.
func (m *mapper) line(offset int) int {
	return max(sort.SearchInts(m.lines, offset+1)-1, 0)
}

func (m *mapper) offsetPosition(offset int) protocol.Position {
	offset = min(max(offset, m.lines[0]), len(m.text))
	line := m.line(offset)
	return protocol.Position{Line: uint32(line), Character: uint32(jstext.Length(m.text[m.lines[line]:offset]))}
}

func (m *mapper) positionOffset(p protocol.Position) int {
	if uint64(p.Line) >= uint64(len(m.lines)) {
		return len(m.text)
	}
	start := m.lines[p.Line]
	line, _, _ := strings.Cut(m.text[start:], m.lineEnd)
	col16 := uint32(0)
	for col8, r := range line {
		if col16 += uint32(utf16.RuneLen(r)); col16 > p.Character {
			return start + col8
		}
	}
	// In a file of mixed line ends Neovim counts the CR as a column, so the column just after it is a real place.
	if col16 == p.Character {
		return start + len(line)
	}
	return start + len(strings.TrimSuffix(line, "\r"))
}

func (m *mapper) toProtocol(r document.Range) protocol.Range {
	start := m.offsetPosition(r.Start)
	if r.Start < m.lines[0] || r.End < r.Start || r.End > len(m.text) || strings.Contains(m.text[r.Start:r.End], m.lineEnd) {
		return protocol.Range{Start: start, End: m.offsetPosition(r.End)}
	}
	return protocol.Range{Start: start, End: protocol.Position{Line: start.Line, Character: start.Character + uint32(jstext.Length(m.text[r.Start:r.End]))}}
}

func (m *mapper) fromProtocol(r protocol.Range) document.Range {
	start, end := m.positionOffset(r.Start), m.positionOffset(r.End)
	return document.Range{Start: min(start, end), End: max(start, end)}
}
