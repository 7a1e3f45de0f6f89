package document

import (
	"hash/fnv"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Plain text is one element for each line, so line N is element N-1. A line's Range has its indentation and its line
// end, and its Content neither.

// tagBlankLine is no block, so that nothing takes it for text.
var tagBlankLine = &tag{name: "span", kind: "blank", class: "line"}

func readPlain(b *builder) {
	at := 0
	for line := range strings.Lines(b.source) {
		words, t := strings.TrimSpace(line), tagLine
		if words == "" {
			t = tagBlankLine
		}
		id := b.push(t, at)
		start := at + strings.Index(line, words)
		b.contentFrom(id, start)
		b.contentTo(id, start+len(words))
		b.literal(at, at+len(line))
		at += len(line)
		b.close(id, at)
	}
}

// A chunk ends after one line in chunkLines, chosen by its text, so that a new line changes one chunk and not all that
// follow. Smaller chunks make a longer list for the page to keep; larger ones more to draw again after a keystroke.
const (
	chunkLines    = 32
	minChunkLines = 8
	maxChunkSize  = 4 << 10
)

func (d *Document) lineChunks() []Chunk {
	var chunks []Chunk
	line, all, first := fnv.New32a(), fnv.New64a(), 0
	for id := range d.nodes {
		text := []byte(d.nodes[id].text.of(d.text))
		line.Reset()
		line.Write(text)
		all.Write(text)
		r, count := Range{int(d.nodes[first].outer.start), int(d.nodes[id].outer.end)}, id+1-first
		if count >= minChunkLines && line.Sum32()>>8%chunkLines == 0 || r.End-r.Start >= maxChunkSize || id+1 == len(d.nodes) {
			chunks = append(chunks, Chunk{Key: strconv.FormatUint(all.Sum64(), 36), First: first, Count: count, Range: r, document: d})
			all.Reset()
			first = id + 1
		}
	}
	return chunks
}

// pieceSize is the length above which a line is written in pieces, of which a browser lays out only those on screen.
const pieceSize = 4 << 10

func (c Chunk) writeLine(out *strings.Builder, id int) {
	out.WriteString(`<span class="line"`)
	writeAttribute(out, numberAttribute, strconv.Itoa(id-c.First))
	out.WriteByte('>')
	text := c.document.ElementText(id)
	if len(text) <= pieceSize {
		writeEscaped(out, text)
		text = ""
	}
	for text != "" {
		end := min(len(text), pieceSize)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		out.WriteString(`<span class="piece">`)
		writeEscaped(out, text[:end])
		out.WriteString("</span>")
		text = text[end:]
	}
	out.WriteString("</span>")
}

// withEmptiedLines widens a range to whole lines, if removing it would leave only their indentation.
func (d *Document) withEmptiedLines(r Range) Range {
	lines := d.wholeLines(Range{r.Start, r.End - 1})
	isEmptied := isBlank(d.source[lines.Start:r.Start]) && isBlank(d.source[r.End:lines.End])
	if isEmptied && !isBlank(d.source[r.Start:r.End]) {
		return lines
	}
	return r
}
