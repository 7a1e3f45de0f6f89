package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/internal/ipynb"
)

// A notebook's source is its JSON. Each cell and output is parsed by itself, as Markdown or as lines, and its tables are
// grafted on with their offsets carried through the JSON's escapes.
//
// Elements are in the file's order, and Jupyter writes a cell's outputs before its source. The page's styles show the
// source first.

// ErrNotNotebook is Parse's refusal of a source that is not a notebook's JSON.
var ErrNotNotebook = errors.New("the text is not a Jupyter notebook")

var (
	tagCodeCell   = variant("div", "html", "cell")
	tagCellSource = variant("pre", "code", "cell-source")
	tagOutput     = variant("div", "html", "output")
	tagOutputText = variant("pre", "code", "output")
	tagOutputFail = variant("pre", "code", "output error")
)

type notebookReader struct {
	*builder
	language string
	legible  []byte
	spent    cost // by all cells and outputs, which share the budget of one document
}

func readNotebook(b *builder) error {
	b.source, b.dropped = b.Document.source, nil // Line ends and a byte order mark lie outside the strings.
	notebook, err := ipynb.Read(b.source)
	if _, isTooLarge := errors.AsType[ipynb.LimitError](err); isTooLarge {
		return fmt.Errorf("%w: %w", ErrTooComplex, err)
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrNotNotebook, err)
	}
	r := notebookReader{builder: b, language: cmp.Or(notebook.Language, "python"), legible: bytes.Repeat([]byte(" "), len(b.source))}
	for i, c := range notebook.Cells {
		if err := r.cell(c); err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	b.legible = string(r.legible)
	return nil
}

func (r *notebookReader) cell(c ipynb.Cell) error {
	r.keep(c.ID, 0, len(c.ID.Value))
	r.keep(c.Source, 0, len(c.Source.Value))
	own := Cell{len(r.cells) + 1, c.ID.Value, c.Source.Value, Range(c.Source.Raw()), Plain, c.Source}
	if c.Type == "markdown" {
		own.format = Markdown
	}
	r.cells = append(r.cells, own)
	source, err := r.parse(own.format, c.Source, false)
	if err != nil {
		return err
	}
	if own.format == Markdown {
		graft{r, source, c.Source, c.Attachments, false}.all()
		return nil
	}
	parts := slices.DeleteFunc(r.outputs(c.Outputs), func(o output) bool { return o.write == nil })
	code := output{c.Source.Start(0), func() {
		id := r.push(tagCellSource, c.Source.Start(0))
		r.attribute("value", c.Count)
		if r.push(tagCode, r.at); c.Type == "code" {
			r.attribute("language", r.language)
		}
		graft{r, source, c.Source, nil, false}.all()
		r.close(id, r.at)
	}}
	parts = append(parts, code)
	slices.SortStableFunc(parts, func(a, b output) int { return a.start - b.start })
	id := r.push(tagCodeCell, parts[0].start)
	for _, part := range parts {
		part.write()
	}
	r.close(id, r.at)
	return nil
}

// parse reads a cell or an output by itself, and charges the notebook for it.
func (r *notebookReader) parse(format Format, text ipynb.Text, rawHTML bool) (*Document, error) {
	switch {
	case r.spent.steps > allowedSteps(len(r.source)):
		panic(refusal{text.Start(0), "the cells and outputs up to here take too long to read"})
	case r.spent.pieces > MaxElements:
		panic(tooMany(text.Start(0)))
	}
	d, err := Syntax{Format: format}.parse(text.Value, rawHTML)
	if err != nil {
		r.spent.steps += allowedSteps(len(text.Value)) // It may have used up all that it was allowed.
		return nil, err
	}
	r.spent = r.spent.plus(d.cost)
	return d, nil
}

// keep copies some of a text to the legible source, on lines of its own.
func (r *notebookReader) keep(text ipynb.Text, start, end int) {
	for p := range text.Pieces(start, end) {
		if c := text.Value[p.Text.Start]; !p.Escaped || c > ' ' {
			copy(r.legible[p.File.Start:], r.source[p.File.Start:p.File.End])
		} else if c == '\n' {
			r.legible[p.File.End-1] = '\n'
		}
	}
	if raw := text.Raw(); raw.End > 0 {
		r.legible[raw.End-1] = '\n'
	}
}
