package document

import (
	"encoding/binary"
	"hash/fnv"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// numberAttribute carries an element's number in rendered HTML.
const numberAttribute = "data-sn"

// Chunk is a part of the page that can be replaced by itself.
//
// In Markdown it is one top-level element: a block, raw HTML with all the blocks
// that it holds, the front matter, or the footnotes, which come last. An HTML
// file is a single chunk. In plain text it is some dozens of lines.
type Chunk struct {
	// Key is a hash of all that HTML depends on. It is the same wherever the chunk moves.
	Key string
	// First is the id of the chunk's first element, and Count how many it has.
	First, Count int
	Range        Range

	document *Document
	cutout   *cutout // in an [Amendment]
}

// Chunks returns the page, in order.
func (d *Document) Chunks() []Chunk {
	if d.format == HTML {
		return []Chunk{{Key: d.Revision(), Count: len(d.nodes), Range: Range{0, len(d.source)}, document: d}}
	}
	if d.format == Plain {
		return d.lineChunks()
	}
	var chunks []Chunk
	var facts []byte
	hash := fnv.New64a()
	for first := 0; first < len(d.nodes); first = int(d.nodes[first].after) {
		root := &d.nodes[first]
		facts = d.appendFacts(facts[:0], first)
		hash.Reset()
		hash.Write(facts)
		chunks = append(chunks, Chunk{
			Key: strconv.FormatUint(hash.Sum64(), 36), First: first, Count: int(root.after) - first,
			Range: root.outer.toRange(), document: d,
		})
	}
	return chunks
}

// appendFacts lists what the HTML of a top-level element depends on.
func (d *Document) appendFacts(facts []byte, first int) []byte {
	root := &d.nodes[first]
	add := func(values ...string) {
		for _, value := range values {
			facts = append(binary.AppendUvarint(facts, uint64(len(value))), value...)
		}
	}
	add(root.text.of(d.text))
	for id := first; id < int(root.after); id++ {
		n, attributes := &d.nodes[id], d.attributesOf(id)
		for _, number := range [...]int32{n.after - int32(id), n.text.start - root.text.start, n.text.end - n.text.start, int32(len(attributes))} {
			facts = binary.AppendUvarint(facts, uint64(number))
		}
		add(n.name, n.class, strconv.FormatBool(n.written))
		for _, a := range attributes {
			add(a.name, a.value)
		}
		if n.has(heading) {
			add(d.headingID(id))
		}
	}
	return facts
}

// HTML renders the chunk. Each element carries data-sn="N", where its id is First + N.
//
// Markdown comes out sanitised, with "user-content-" before every id and name.
// An HTML file comes out as it was written, scripts included.
func (c Chunk) HTML() string {
	if c.document == nil {
		return ""
	}
	var out strings.Builder
	switch {
	case c.cutout != nil:
		c.writeContent(&out, *c.cutout)
	case c.document.format == HTML:
		c.document.writeNumbered(&out)
	case c.document.format == Plain:
		for id := c.First; id < c.First+c.Count; id++ {
			c.writeLine(&out, id)
		}
	default:
		out.Grow(len(c.document.ElementText(c.First)) + 40*c.Count)
		c.write(&out, c.First, leftToRight)
	}
	return out.String()
}

// A browser would read a raw carriage return as "\n".
var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\r", "&#13;")

func writeEscaped(out *strings.Builder, text string) { _, _ = escaper.WriteString(out, text) }

func writeAttribute(out *strings.Builder, name, value string) {
	out.WriteByte(' ')
	out.WriteString(name)
	out.WriteString(`="`)
	writeEscaped(out, value)
	out.WriteByte('"')
}

func (c Chunk) write(out *strings.Builder, id int, around direction) {
	d := c.document
	n := &d.nodes[id]
	out.WriteByte('<')
	out.WriteString(n.name)
	writeAttribute(out, numberAttribute, strconv.Itoa(id-c.First))
	d.writeSafeAttributes(out, id)
	runs := d.directionOf(id, around)
	if runs != around && runs != authored {
		writeAttribute(out, "dir", string(runs))
	}
	out.WriteByte('>')
	if n.has(void) && n.tag != tagLoneComponent {
		return
	}
	at := n.text.start
	if n.name == "pre" && strings.HasPrefix(n.text.of(d.text), "\n") && (int(n.after) == id+1 || d.nodes[id+1].text.start > at) {
		out.WriteByte('\n') // a browser drops the first
	}
	c.writeContent(out, cutout{int32(id) + 1, n.after, n.text, runs})
	out.WriteString("</")
	out.WriteString(n.name)
	out.WriteByte('>')
}

func (c Chunk) writeContent(out *strings.Builder, cut cutout) {
	d, at := c.document, cut.text.start
	for child := cut.first; child < cut.stop; child = d.nodes[child].after {
		writeEscaped(out, d.text[at:d.nodes[child].text.start])
		c.write(out, int(child), cut.around)
		at = d.nodes[child].text.end
	}
	writeEscaped(out, d.text[at:cut.text.end])
}

// writeNumbered copies an HTML file, adding each element's number to its start tag.
func (d *Document) writeNumbered(out *strings.Builder) {
	out.Grow(len(d.source) + 16*len(d.nodes))
	at, forged := 0, d.forged
	// copyTo writes the source up to end, taking forged numbers out of the tags on the way.
	copyTo := func(end int) {
		for ; len(forged) > 0 && forged[0].Start < end; forged = forged[1:] {
			tag, name := withoutForgery(d.source[forged[0].Start:forged[0].End])
			if at > forged[0].Start {
				tag = tag[1+len(name):]
			} else {
				out.WriteString(d.source[at:forged[0].Start])
			}
			out.WriteString(tag)
			at = forged[0].End
		}
		out.WriteString(d.source[at:end])
		at = end
	}
	for id := range d.nodes {
		if n := &d.nodes[id]; n.written {
			copyTo(int(n.outer.start))
			nameEnd := at + strings.IndexAny(d.source[at:], blanks+"/>")
			out.WriteString(d.source[at:nameEnd])
			writeAttribute(out, numberAttribute, strconv.Itoa(id))
			at = nameEnd
		}
	}
	copyTo(len(d.source))
}

func withoutForgery(startTag string) (clean, name string) {
	z := html.NewTokenizer(strings.NewReader(startTag))
	z.Next()
	token := z.Token()
	var kept []html.Attribute
	for _, a := range token.Attr {
		if !isForged(a) {
			kept = append(kept, a)
		}
	}
	token.Attr = kept
	return token.String(), token.Data
}
