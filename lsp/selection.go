package lsp

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// selection pins what is selected before the person starts to type about it. The result's range and revision name
// that text whatever happens to the buffer meanwhile; its quote is the text as it reads, to start a suggestion from.
func (c *call) selection() (any, error) {
	target, m, err := c.target()
	if err != nil {
		return nil, err
	}
	block, _ := target.Doc.BlockAt(target.Range)
	return map[string]any{
		"verbatim": block.Kind == "line" || block.Kind == "code",
		"range":    m.toProtocol(target.Range),
		"revision": target.Doc.Revision(),
		"quote":    target.Doc.Text(target.Range),
	}, nil
}

// target is the text that the call's range and revision name.
func (c *call) target() (view.Target, *mapper, error) {
	if c.Range == nil {
		return view.Target{}, nil, errors.New("no range was given")
	}
	snap, err := c.snapshot()
	if err != nil {
		return view.Target{}, nil, err
	}
	if snap.Problem != nil {
		return view.Target{}, nil, snap.Problem
	}
	doc, m := snap.Doc, snap.mapper
	if c.Revision != "" && c.Revision != doc.Revision() {
		var ok bool
		if doc, ok = c.workspace.Text.Revision(c.file, c.Revision); !ok {
			return view.Target{}, nil, errors.New("the text has changed since it was selected: select it again")
		}
		m = newMapper(doc.Source(), min(m.lines[0], len(doc.Source())), m.lineEnd)
	}
	r, err := meant(doc, m.fromProtocol(*c.Range))
	if c.Cell > 0 && c.Revision == "" {
		r, err = meantInCell(doc, c.Cell, *c.Range)
	}
	return view.Target{File: c.file, Doc: doc, Range: r}, m, err
}

// meant is the text that a person means by a selection. A bare cursor means its block. Whole lines, which are what
// editors select most easily, mean their text without the first one's marker or the white space around it.
func meant(doc *document.Document, r document.Range) (document.Range, error) {
	at := doc.Position(r.Start)
	if r.Start == r.End {
		if block, ok := doc.BlockAt(r); ok && at.Column > 1 && block.Content.Start <= r.Start && r.Start < block.Content.End {
			return block.Content, nil
		}
		return doc.LineRange(at.Line)
	}
	source := doc.Source()
	rest, _, _ := strings.Cut(source[r.End:], "\n")
	if at.Column > 1 || source[r.End-1] != '\n' && strings.TrimSpace(rest) != "" {
		return r, nil
	}
	if first, err := doc.LineRange(at.Line); err == nil && r.Start < first.Start && first.Start < r.End {
		r.Start = first.Start
	}
	if text := strings.TrimSpace(source[r.Start:r.End]); text != "" {
		r.Start += strings.Index(source[r.Start:r.End], text)
		r.End = r.Start + len(text)
	}
	return r, nil
}
