// Package ipynb reads a Jupyter notebook's JSON, keeping the place of every character, and writes edits to a cell back
// in the file's own style. It knows nothing of what the cells mean.
package ipynb

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A Span is some bytes of the file.
type Span struct{ Start, End int }

// A Notebook is a file's cells.
type Notebook struct {
	Language string
	Cells    []Cell
}

// A Cell is one of a notebook's cells.
type Cell struct {
	Type        string // markdown, code or raw
	ID          Text   // empty before format 4.5
	Count       string // of its last run, if it has had one
	Source      Text
	Outputs     []Bundle
	Attachments map[string]Bundle
}

// A Bundle is one output or attachment in each of its forms, by media type. A stream's text is "stream", and a
// traceback "error".
type Bundle map[string]Form

// A Form is the JSON of one form, which [Form.Text] decodes.
type Form struct {
	Key   Span // the text of its name
	value Span
}

const (
	// maxCells bounds a notebook, since each cell is a parse of its own.
	maxCells = 10_000
	// maxParts bounds the lines and outputs of all cells together. An escape such as \" counts as a line, as it takes as
	// much memory.
	maxParts = 1_000_000
)

// A LimitError is the refusal of a notebook that is valid, but has too much in it.
type LimitError string

func (e LimitError) Error() string { return "the notebook has more than " + string(e) }

type reader struct {
	*jsontext.Decoder
	file  string
	skip  int // the length of a byte order mark
	parts int
	err   error
}

// Read reads a notebook of format 4. An empty file has no cells.
func Read(file string) (*Notebook, error) {
	body := plaintext.TrimBOM(file)
	n := &Notebook{}
	if strings.TrimSpace(body) == "" {
		return n, nil
	}
	lenient := jsontext.NewDecoder(strings.NewReader(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := &reader{Decoder: lenient, file: file, skip: len(file) - len(body)}
	hasCells := false
	r.members(func(name string, _ Span) {
		switch name {
		case "cells":
			n.Cells, hasCells = nil, r.PeekKind() == '['
			r.items(func() {
				if n.Cells = append(n.Cells, r.cell()); len(n.Cells) > maxCells {
					r.err = LimitError("10,000 cells")
				}
			})
		case "metadata":
			n.Language = r.language()
		default:
			r.value()
		}
	})
	if _, err := r.ReadToken(); r.err == nil && !errors.Is(err, io.EOF) {
		r.fail(errors.New("text follows the notebook"))
	}
	if r.err == nil && !hasCells {
		return nil, errors.New("it has no list of cells; if it is of an old format, open and save it in Jupyter")
	}
	return n, r.err
}

func (r *reader) offset() int { return r.skip + int(r.InputOffset()) }

// fail keeps the first error.
func (r *reader) fail(err error) {
	if err == nil || r.err != nil {
		return
	}
	at := r.offset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at, err = r.skip+int(syntax.ByteOffset), syntax.Err
	}
	r.err = fmt.Errorf("line %d: %w", 1+strings.Count(r.file[:min(at, len(r.file))], "\n"), err)
}

func (r *reader) value() Span {
	value, err := r.ReadValue()
	r.fail(err)
	return Span{r.offset() - len(value), r.offset()}
}

func (r *reader) text() Text { return decode(r.file, r.value(), "") }

// count reports whether the notebook may have some more parts.
func (r *reader) count(parts int) bool {
	if r.parts += parts; r.parts > maxParts && r.err == nil {
		r.err = LimitError("a million lines and outputs")
	}
	return r.err == nil
}

// each calls read until the array or object that comes next ends. It passes over a value of another kind.
func (r *reader) each(opens, closes jsontext.Kind, read func()) {
	if r.PeekKind() != opens {
		r.value()
		return
	}
	_, err := r.ReadToken()
	for r.fail(err); r.err == nil && r.PeekKind() != closes; {
		read()
	}
	_, err = r.ReadToken()
	r.fail(err)
}

func (r *reader) items(read func()) { r.each('[', ']', read) }

// members calls read with each name of an object, to read its value.
func (r *reader) members(read func(name string, at Span)) {
	r.each('{', '}', func() {
		if name := r.text(); r.err == nil {
			read(name.Value, Span{name.raw.Start + 1, name.raw.End - 1})
		}
	})
}

func (r *reader) language() (language string) {
	r.members(func(section string, _ Span) {
		r.members(func(name string, _ Span) {
			if value := r.value(); section == "language_info" && name == "name" || section == "kernelspec" && name == "language" {
				language = cmp.Or(decode(r.file, value, "").Value, language)
			}
		})
	})
	return language
}

func (r *reader) cell() (c Cell) {
	r.members(func(name string, _ Span) {
		switch name {
		case "cell_type":
			c.Type = r.text().Value
		case "id":
			c.ID = r.text()
		case "source":
			if at := r.value(); r.count(max(census(r.file, at))) {
				c.Source = decode(r.file, at, "")
			}
		case "execution_count":
			if at := r.value(); r.err == nil && r.file[at.Start] != 'n' {
				c.Count = r.file[at.Start:at.End]
			}
		case "outputs":
			c.Outputs = nil
			r.items(func() { c.Outputs = append(c.Outputs, r.output()) })
		case "attachments":
			c.Attachments = map[string]Bundle{}
			r.members(func(name string, _ Span) { c.Attachments[name] = r.bundle() })
		default:
			r.value()
		}
	})
	if c.Source.raw.End == 0 {
		r.fail(errors.New("a cell has no source"))
	}
	return c
}

func (r *reader) bundle() Bundle {
	forms := Bundle{}
	r.members(func(kind string, at Span) { forms[kind] = Form{at, r.value()} })
	return forms
}

func (r *reader) output() Bundle {
	r.count(1)
	forms := Bundle{}
	r.members(func(name string, at Span) {
		switch name {
		case "data":
			forms = r.bundle()
		case "text":
			forms["stream"] = Form{at, r.value()}
		case "traceback":
			forms["error"] = Form{at, r.value()}
		case "evalue":
			forms["reason"] = Form{at, r.value()}
		default:
			r.value()
		}
	})
	return forms
}

// Size is the length of the form's JSON.
func (f Form) Size() int { return f.value.End - f.value.Start }

// Text decodes a form. between goes between its strings, as a line end does in a traceback.
func (f Form) Text(file, between string) Text { return decode(file, f.value, between) }
