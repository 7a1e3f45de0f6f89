package document

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"unicode/utf8"
)

// Range is a span of source bytes. End is exclusive; an empty range is a point.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// hull returns the smallest range that holds two.
func (r Range) hull(other Range) Range {
	return Range{min(r.Start, other.Start), max(r.End, other.End)}
}

// Format says how a source is read.
type Format int

// The formats. Plain is any other text file: it renders as itself. Notebook is Jupyter's JSON.
const (
	Markdown Format = iota
	HTML
	Plain
	Notebook
)

// FormatOf tells a file's format from its extension, in any case.
func FormatOf(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx":
		return Markdown
	case ".html", ".htm":
		return HTML
	case ".ipynb":
		return Notebook
	}
	return Plain
}

// MaxSize is the size in bytes of the largest source that Parse accepts.
const MaxSize = 16 << 20

// MaxElements is how many elements a document may have. In Markdown it also bounds the sum of the lines, cells and marks such
// as "*" or "[", which are counted before any memory is spent on them. Each takes some hundred bytes while it is parsed.
const MaxElements = 1_000_000

// The reasons for which Parse refuses a source.
var (
	ErrNotUTF8    = errors.New("the text is not UTF-8")
	ErrTooLarge   = errors.New("the text is larger than 16 MB")
	ErrTooComplex = errors.New("the markup is too complex")
)

// Document is one revision of a file.
type Document struct {
	format  Format
	dialect Dialect
	source  string
	text    string // the rendered text, in element order

	nodes      []node
	attributes []attribute
	runs       []run   // in the order of text
	bySource   []int32 // runs in source order; nil when that is the same
	headings   []int32

	// Footnotes render last, wherever they are written. Nodes before bodyEnd
	// are in source order, and so is the subtree of each of notes.
	bodyEnd int
	notes   []int32 // in source order

	ignoresNotes bool // a copy that verify makes

	forged []Range // start tags of an HTML file that carry our attributes

	cells   []Cell // of a notebook
	legible string

	ties
	origin  origin
	excerpt *excerpt // nil for a whole document

	revision   func() string
	lineStarts func() []int32
	outline    func() []Heading
}

// Parse reads a source, and Markdown as GitHub does. Its error is, or wraps, one of the errors above, or [ErrNotNotebook].
func Parse(format Format, source string) (*Document, error) {
	return Syntax{Format: format}.Parse(source)
}

// Parse is like the function [Parse], for any dialect.
func (s Syntax) Parse(source string) (*Document, error) { return s.parse(source, false) }

// parse can read Markdown as one block of raw HTML, which is what a notebook's output is.
func (s Syntax) parse(source string, rawHTML bool) (*Document, error) {
	if len(source) > MaxSize {
		return nil, ErrTooLarge
	}
	if !utf8.ValidString(source) {
		return nil, ErrNotUTF8
	}
	d := s.newDocument(source)
	if err := d.build(rawHTML); err != nil {
		return nil, err
	}
	return d, nil
}

func (s Syntax) newDocument(source string) *Document {
	d := &Document{format: s.Format, dialect: s.Dialect, source: source}
	d.revision = sync.OnceValue(func() string { return Revision(source) })
	d.lineStarts = sync.OnceValue(d.findLines)
	d.outline = sync.OnceValue(d.makeOutline)
	return d
}

func (d *Document) build(rawHTML bool) (err error) {
	b := newBuilder(d)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = fmt.Errorf("%w: line %d: %s", ErrTooComplex, 1+strings.Count(b.source[:cause.at], "\n"), cause.reason)
		default: // a fault in a parser must cost one document, not the editor's server
			err = fmt.Errorf("%w: %v", ErrTooComplex, cause)
		}
	}()
	switch d.format {
	case Markdown:
		if rawHTML {
			(&htmlReader{builder: b}).read(markup{b.source, []piece{{}}})
		} else {
			readMarkdown(b)
		}
	case Notebook:
		if err := readNotebook(b); err != nil {
			return err
		}
	case HTML:
		readHTML(b)
	default:
		readPlain(b)
	}
	b.finish()
	return nil
}

// Revision names a source by 32 hex digits of its SHA-256.
func Revision(source string) string {
	hash, piece := sha256.New(), make([]byte, min(len(source), 4<<10))
	for source != "" { // A long text is not copied whole.
		n := copy(piece, source)
		hash.Write(piece[:n])
		source = source[n:]
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Source returns the text that was parsed.
func (d *Document) Source() string { return d.source }

// Format returns the format in which the source was read.
func (d *Document) Format() Format { return d.format }

// Revision returns the [Revision] of the source.
func (d *Document) Revision() string { return d.revision() }
