package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// maxDepth is how deeply elements may nest. Browsers flatten a tree at 512
// levels, and the page's own elements take some of those.
const maxDepth = 400

// maxRuns bounds what is not an element but takes room too, such as an entity or a CRLF.
const maxRuns = 3 * MaxElements

// A builder fills a Document's tables from a stream of starts, ends and text.
//
// Parsers see a clean copy of the source, without a byte order mark and with
// "\n" for every line end. All offsets are in that copy until finish maps them back.
type builder struct {
	*Document
	source  string
	dropped []int32 // each "\n" of source that was a CRLF
	hasNUL  bool

	out    []byte
	stack  []int32
	at     int  // where the last thing that was added ends
	breaks bool // the next run starts a block or a line
	unseen int  // how many open elements hide their text

	nesting
}

func newBuilder(d *Document) *builder {
	b := &builder{Document: d, source: plaintext.TrimBOM(d.source)}
	if strings.Contains(b.source, "\r") {
		var clean strings.Builder
		clean.Grow(len(b.source))
		for rest := b.source; ; {
			line, after, found := strings.Cut(rest, "\r")
			clean.WriteString(line)
			if !found {
				break
			}
			if rest, found = strings.CutPrefix(after, "\n"); found {
				b.dropped = append(b.dropped, int32(clean.Len()))
			}
			clean.WriteByte('\n')
		}
		b.source = clean.String()
	}
	b.hasNUL = strings.Contains(b.source, "\x00")
	b.out = make([]byte, 0, len(b.source))
	// Typical densities, to spare most of the regrowing.
	d.nodes = make([]node, 0, len(b.source)/48)
	d.runs = make([]run, 0, len(b.source)/32)
	d.bodyEnd = -1
	return b
}

func (b *builder) top() int {
	if len(b.stack) == 0 {
		return -1
	}
	return int(b.stack[len(b.stack)-1])
}

// push opens an element inside the current one, whatever that is.
func (b *builder) push(t *tag, start int) int {
	if len(b.stack) >= maxDepth {
		panic(tooDeep(start))
	}
	id := len(b.nodes)
	if id == MaxElements {
		panic(tooMany(start))
	}
	b.at = max(b.at, start)
	b.nodes = append(b.nodes, node{
		tag: t, parent: int32(b.top()), attributes: int32(len(b.attributes)),
		outer: span{start: int32(b.at)}, content: span{-1, -1}, text: span{start: int32(len(b.out))},
	})
	b.stack = append(b.stack, int32(id))
	b.breaks = b.breaks || t.has(block) && t != tagLine
	if t.has(unseen) {
		b.unseen++
	}
	if t.has(heading) && b.bodyEnd < 0 && b.unseen == 0 {
		b.headings = append(b.headings, int32(id))
	}
	return id
}

// attribute gives one to the element that was opened last.
func (b *builder) attribute(name, value string) {
	b.attributes = append(b.attributes, attribute{name, value})
}

// pop ends the current element where its last content ends.
func (b *builder) pop() {
	n := &b.nodes[b.top()]
	b.stack = b.stack[:len(b.stack)-1]
	n.after, n.text.end, n.outer.end = int32(len(b.nodes)), int32(len(b.out)), int32(b.at)
	if n.content.end < 0 || n.content.end > n.outer.end {
		n.content.end = n.outer.end
	}
	if n.content.start >= 0 && n.content.start < n.content.end && n.written && n.has(block) && n.name != "pre" {
		r := trimBlanks(b.source, n.content.toRange())
		n.content = span{int32(r.Start), int32(r.End)}
	}
	if n.content.start < n.outer.start || n.content.start >= n.content.end || n.has(whole) {
		n.content = n.outer
	}
	b.breaks = b.breaks || n.has(block) && n.tag != tagLine || n.name == "br"
	if n.has(unseen) {
		b.unseen--
	}
}

func (b *builder) isOpen(id int) bool { return id >= 0 && b.nodes[id].after == 0 }

// close ends an element at end, and first all that is open inside it. It does
// nothing to an element that a stray end tag has closed already.
func (b *builder) close(id, end int) {
	open := b.isOpen(id)
	for open && b.top() != id {
		b.pop()
	}
	b.at = max(b.at, end)
	if open {
		b.pop()
	}
}

// contentFrom and contentTo set the edges of an open element's Content.
func (b *builder) contentFrom(id, start int) {
	if b.isOpen(id) {
		b.nodes[id].content.start = int32(start)
	}
}

func (b *builder) contentTo(id, end int) {
	if b.isOpen(id) {
		b.nodes[id].content.end = int32(end)
	}
}

// literal adds source that renders as itself.
func (b *builder) literal(start, end int) {
	for at := start; (b.dropped != nil || b.hasNUL) && at < end; {
		i := strings.IndexAny(b.source[at:end], "\n\x00")
		if i < 0 {
			break
		}
		i, at = at+i, at+i+1
		if _, wasCRLF := slices.BinarySearch(b.dropped, int32(i)); b.source[i] == '\n' && !wasCRLF {
			continue
		}
		b.addRun(b.source[start:i], start, i, false)
		switch {
		case b.source[i] == '\n':
			b.addRun("\n", i, i+1, true)
		case b.format != HTML:
			b.addRun("\uFFFD", i, i+1, true)
		}
		start = i + 1
	}
	if start < end {
		b.addRun(b.source[start:end], start, end, false)
	}
}

// decoded adds source that renders as other text.
func (b *builder) decoded(text string, start, end int) {
	b.addRun(text, start, end, true)
}

func (b *builder) addRun(text string, start, end int, atomic bool) {
	if text == "" {
		return
	}
	b.admitText(text, start)
	from := int32(len(b.out))
	b.out = append(b.out, text...)
	if start < b.at || start >= end {
		return // Its source is in another run already, as with the spaces that are left of a tab.
	}
	b.at = end
	r := run{
		text: span{from, int32(len(b.out))}, source: span{int32(start), int32(end)},
		node: int32(b.top()), atomic: atomic, breaks: b.breaks, unseen: b.unseen > 0,
	}
	b.breaks = false
	if n := len(b.runs); n > 0 && !atomic && !r.breaks {
		if last := &b.runs[n-1]; !last.atomic && last.node == r.node && last.source.end == r.source.start && last.text.end == from {
			last.text.end, last.source.end = r.text.end, r.source.end
			return
		}
	}
	if len(b.runs) == maxRuns {
		panic(tooMany(start))
	}
	b.runs = append(b.runs, r)
}

// supply adds text that has no source.
func (b *builder) supply(text string) {
	if len(b.stack) > 0 && (text == "\n" || !b.nodes[b.top()].has(holdsRows)) {
		b.out = append(b.out, text...)
	}
}

func (b *builder) finish() {
	for len(b.stack) > 0 {
		b.pop()
	}
	d := b.Document
	d.text = string(b.out)
	if d.bodyEnd < 0 {
		d.bodyEnd = len(d.nodes)
	}
	b.restoreOffsets()
	slices.SortFunc(d.notes, func(x, y int32) int { return cmp.Compare(d.nodes[x].outer.start, d.nodes[y].outer.start) })
	d.sortRuns()
}

// sortRuns fills bySource. The body's runs are in order already, so those of the footnotes are merged into them.
func (d *Document) sortRuns() {
	if len(d.notes) == 0 {
		return
	}
	var inNotes []int32
	body := len(d.runs)
	for ; body > 0 && int(d.runs[body-1].node) >= d.bodyEnd; body-- {
		inNotes = append(inNotes, int32(body-1))
	}
	slices.SortFunc(inNotes, func(x, y int32) int { return cmp.Compare(d.runs[x].source.start, d.runs[y].source.start) })
	d.bySource = make([]int32, 0, len(d.runs))
	for i := range body {
		for ; len(inNotes) > 0 && d.runs[inNotes[0]].source.start < d.runs[i].source.start; inNotes = inNotes[1:] {
			d.bySource = append(d.bySource, inNotes[0])
		}
		d.bySource = append(d.bySource, int32(i))
	}
	d.bySource = append(d.bySource, inNotes...)
}

// restoreOffsets moves every offset from the clean copy to the source as given.
func (b *builder) restoreOffsets() {
	mark := len(b.Document.source) - len(b.source) - len(b.dropped)
	if mark == 0 && b.dropped == nil {
		return
	}
	// Offsets come nearly in order, so the last answer is usually right again.
	crs := 0
	restore := func(at int32) int32 {
		if crs > 0 && b.dropped[crs-1] >= at || crs < len(b.dropped) && b.dropped[crs] < at {
			crs, _ = slices.BinarySearch(b.dropped, at)
		}
		return at + int32(mark+crs)
	}
	both := func(s span) span { return span{restore(s.start), restore(s.end)} }
	for i := range b.nodes {
		n := &b.nodes[i]
		n.outer, n.content = both(n.outer), both(n.content)
	}
	for i := range b.runs {
		b.runs[i].source = both(b.runs[i].source)
	}
	for i := 1; i < len(b.seams); i++ {
		b.seams[i].at = restore(b.seams[i].at)
	}
	for i, r := range b.forged {
		b.forged[i] = both(span{int32(r.Start), int32(r.End)}).toRange()
	}
}
