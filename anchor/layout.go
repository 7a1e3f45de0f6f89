package anchor

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A unit is a piece of source that is edited, moved and deleted as one: a block
// of prose with its marker, a table row, or a line of anything else.
type unit struct {
	key        uint64 // of its content, whatever its wrapping, emphasis and position number
	start, end int32
	content    extent // what its key is made from
	element    int32  // the block that it is or is in, or -1
	section    int32  // the heading above it, or -1
	ordinal    uint8  // how many before it have its key, up to maxTwins
	repeated   bool
	crowded    bool // more than maxTwins have its key
	numbered   bool // its key leaves out a position number
	code       bool // it is a line of a code file or cell
	kind       unitKind
}

// An extent is a range at half the size.
type extent struct{ start, end int32 }

type unitKind uint8

const (
	line unitKind = iota
	prose
	heading
	row
)

// A layout is a revision cut into units, which hold all of its source but the
// white space between them. It is safe for concurrent use.
type layout struct {
	source string
	units  []unit
	keys   *keyTable

	withoutNumber func() map[uint32]uint32

	rarity func() *rarity
	index  func() *index

	earlier atomic.Pointer[layout] // a revision whose rarity is counted, until this one's is
	counted atomic.Bool

	mu           sync.Mutex
	featureCache map[int]features
}

// maxProse is the size in bytes above which a block is cut into lines. Larger
// units make each keystroke in them dearer; smaller ones are upset by rewrapping.
const maxProse = 4096

// newLayout cuts a document into units. earlier, which may be nil, is the layout of a text that is much the same.
func newLayout(d *document.Document, earlier *layout) *layout {
	l := &layout{source: d.Legible(), featureCache: map[int]features{}}
	blocks, known := leafBlocks(d), keysOf(earlier, l.source)
	l.units = make([]unit, 0, len(blocks)+len(blocks)/2)
	rows := 0 // of the current table so far, with its header
	section, container := int32(-1), leaf{element: -1}
	for at := skipBlanks(l.source, plaintext.BOMLength(l.source)); at < len(l.source); {
		for len(blocks) > 0 && (blocks[0].End <= at || blocks[0].kind == line && blocks[0].Start <= at) {
			container, blocks = blocks[0], blocks[1:]
		}
		// The line is searched only up to the next block, since it may be the whole file.
		limit := len(l.source)
		if len(blocks) > 0 {
			limit = max(at, blocks[0].Start)
		}
		u := unit{start: int32(at), element: -1, section: section}
		end := at + lineLength(l.source[at:limit])
		content := document.Range{Start: at, End: end}
		if end == limit && len(blocks) > 0 {
			b := blocks[0]
			if end, content, u.kind = b.End, b.content, b.kind; b.kind == line {
				end = limit + lineLength(l.source[limit:b.End])
				content = document.Range{Start: limit, End: end}
			}
			container, blocks = b, blocks[1:]
		}
		if at < container.End {
			u.element, u.code = int32(container.element), container.code
		}
		u.end = int32(at + lengthWithoutBlanks(l.source[at:end]))
		text := l.source[content.Start:content.End]
		u.content = extent{int32(content.Start), int32(content.End)}
		if u.kind == row {
			rows++
		} else if u.kind != line || strings.HasPrefix(text, "</table") {
			rows = 0
		}
		// Whether a row's number is its position depends on the rows above it too.
		if u.numbered = u.kind == row && len(withoutPosition(text, row, rows)) < len(text); !known.fill(&u) {
			rest := withoutPosition(text, u.kind, rows)
			u.key, u.numbered = keyOf(rest), len(rest) < len(text)
		}
		if u.kind == heading {
			section = int32(len(l.units))
		}
		if u.end > u.start {
			l.units = append(l.units, u)
		}
		at = skipBlanks(l.source, end)
	}
	l.keys = newKeyTable(l.units)
	for i := range l.units {
		if u, twin := &l.units[i], l.keys.twinBefore(i); twin != none {
			u.repeated, l.units[twin].repeated = true, true
			u.ordinal = min(l.units[twin].ordinal+1, maxTwins)
		}
	}
	for i := range l.units {
		u := &l.units[i]
		u.crowded = u.repeated && l.units[l.keys.lastWith(u.key)].ordinal >= maxTwins
	}
	l.rarity = sync.OnceValue(l.countFeatures)
	l.index = sync.OnceValue(l.indexAll)
	l.withoutNumber = sync.OnceValue(func() map[uint32]uint32 {
		keys := map[uint32]uint32{}
		for i := range l.units {
			if u := &l.units[i]; u.numbered {
				keys[shortKey(keyOf(l.source[u.content.start:u.content.end]))] = shortKey(u.key)
			}
		}
		return keys
	})
	return l
}

// knownKeys hands out the keys of an earlier layout for the units whose content has not changed, which spares reading them.
type knownKeys struct {
	units      []unit
	head, tail int32 // where the texts start to differ, and where in the new one they cease to
	growth     int32
}

func keysOf(earlier *layout, source string) knownKeys {
	if earlier == nil {
		return knownKeys{}
	}
	head, tail := diff.Ends(earlier.source, source)
	return knownKeys{earlier.units, int32(head), int32(len(source) - tail), int32(len(source) - len(earlier.source))}
}

// fill gives a unit the key that it had, and reports whether it could. Units must come in order.
func (k *knownKeys) fill(u *unit) bool {
	was := u.content
	if was.start >= k.tail {
		was = extent{was.start - k.growth, was.end - k.growth}
	} else if was.end > k.head {
		return false
	}
	for len(k.units) > 0 && k.units[0].content.start < was.start {
		k.units = k.units[1:]
	}
	if len(k.units) == 0 || k.units[0].content != was || k.units[0].kind != u.kind || u.kind == row && (u.numbered || k.units[0].numbered) {
		return false
	}
	u.key, u.numbered = k.units[0].key, k.units[0].numbered
	return true
}

// readKey returns the key of the units that a stored key means. A stored key may include a position number.
func (l *layout) readKey(stored uint32) uint32 {
	if key, ok := l.withoutNumber()[stored]; ok {
		return key
	}
	return stored
}

func (l *layout) has(key uint64) bool { return l.keys.lastWith(key) != none }

// withKey returns, in order, the units with a key that an anchor stores.
func (l *layout) withKey(key uint32) []int32 { return l.keys.withKey(key) }

// A leaf is the source of a block up to the first block inside it.
type leaf struct {
	document.Range
	content document.Range
	element int
	kind    unitKind
	code    bool
}

func leafBlocks(d *document.Document) []leaf {
	leaves := make([]leaf, 0, len(d.Legible())/128)
	for id := 0; ; id++ {
		e, ok := d.Element(id)
		if !ok {
			break
		}
		if !e.Block || e.Kind == "tableCell" || e.Range.Start == e.Range.End {
			continue
		}
		if n := len(leaves); n > 0 && leaves[n-1].Start <= e.Range.Start && e.Range.Start < leaves[n-1].End {
			outer := &leaves[n-1]
			if outer.kind == line {
				continue
			}
			outer.End, outer.content.End = e.Range.Start, min(outer.content.End, e.Range.Start)
			if outer.content.Start >= outer.content.End || strings.Trim(d.Legible()[outer.content.Start:outer.content.End], blanks+">") == "" {
				leaves = leaves[:n-1]
			}
		}
		l := leaf{e.Range, e.Content, id, prose, e.Kind == "line" || e.Kind == "code" && d.Format() == document.Notebook}
		switch {
		case e.Kind == "heading":
			l.kind = heading
		case e.Kind == "tableRow":
			l.kind = row
		case e.Kind == "code" || e.Kind == "frontMatter" || e.Kind == "math" || e.Kind == "line" || e.Tag == "script" || e.Tag == "style":
			l.kind = line
		case e.Kind == "list" || e.Kind == "table" || e.Kind == "tableSection" || e.Kind == "footnotes" || e.Kind == "text":
			continue
		}
		leaves = append(leaves, l)
	}
	for i := range leaves {
		if leaves[i].End-leaves[i].Start > maxProse {
			leaves[i].kind = line
		}
	}
	byStart := func(a, b leaf) int { return cmp.Compare(a.Start, b.Start) }
	if !slices.IsSortedFunc(leaves, byStart) { // footnotes are numbered last
		slices.SortFunc(leaves, byStart)
	}
	return leaves
}

const blanks = " \t\r\n\f"

func skipBlanks(text string, at int) int {
	for at < len(text) && isBlankByte(text[at]) {
		at++
	}
	return at
}

// lengthWithoutBlanks leaves out those at the end. It runs for every unit at every keystroke, and [strings.TrimRight] is
// several times as slow.
func lengthWithoutBlanks(text string) int {
	end := len(text)
	for end > 0 && isBlankByte(text[end-1]) {
		end--
	}
	return end
}

func isBlankByte(c byte) bool { return c <= ' ' && strings.IndexByte(blanks, c) >= 0 }

func lineLength(text string) int {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return i
	}
	return len(text)
}

// unkeyed are the bytes that a formatter adds and removes.
var unkeyed = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '>': true, '*': true, '_': true, '\\': true}

// keyOf is 64-bit FNV-1a without the unkeyed bytes. Anchors store it, so it cannot change.
func keyOf(content string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(content) {
		next := (hash ^ uint64(content[i])) * 1099511628211
		if !unkeyed[content[i]] {
			hash = next
		}
	}
	return hash
}

func (l *layout) text(i int) string { return l.source[l.units[i].start:l.units[i].end] }

func (l *layout) rangeOf(i int) document.Range {
	return document.Range{Start: int(l.units[i].start), End: int(l.units[i].end)}
}

// unitAfter returns the first unit that ends after offset, or len(l.units).
func (l *layout) unitAfter(offset int) int {
	return sort.Search(len(l.units), func(i int) bool { return int(l.units[i].end) > offset })
}

// unitsOf returns the first and last unit that r touches. For a range between
// units, both are the one that it abuts, else the one before. There must be one.
func (l *layout) unitsOf(r document.Range) (first, last int) {
	first = l.unitAfter(r.Start)
	last = sort.Search(len(l.units), func(i int) bool { return int(l.units[i].start) >= r.End }) - 1
	switch {
	case first <= last:
		return first, last
	case last < 0 || first < len(l.units) && int(l.units[first].start) == r.End && int(l.units[last].end) != r.Start:
		return first, first
	}
	return last, last
}

// sectionKey returns the key of the heading above a unit.
func (l *layout) sectionKey(i int) uint64 {
	if section := l.units[i].section; section >= 0 {
		return l.units[section].key
	}
	return 0
}

// placeAfter returns the offset that is nearest to what once followed unit i, which may be -1.
func (l *layout) placeAfter(i int) int {
	if len(l.units) == 0 {
		return plaintext.BOMLength(l.source)
	}
	return int(l.units[min(i+1, len(l.units)-1)].start)
}
