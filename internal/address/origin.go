package address

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// An origin is what a clue leads to: an element in a file, or failing that some stretch of the file.
type origin struct {
	file string
	doc  *document.Document
	tag  *tag
	// Without a tag: what stands for the element, and where its text may be.
	mark, scope document.Range
	wholeFile   bool
	candidates  []*tag // those that it could be
}

func (at origin) place(r document.Range, kind string) *Place {
	if at.doc.Check(r) != nil {
		return nil
	}
	return &Place{view.Target{File: at.file, Doc: at.doc, Range: r}, kind}
}

// address returns the place that stands for the origin's element.
func (at origin) address(kind string) *Place {
	if at.tag == nil && at.wholeFile {
		kind += "-file"
	}
	return at.place(at.extent(), kind)
}

// shortElement is the most lines of an element that are underlined. Of a longer one, the start tag is enough.
const shortElement = 3

func (at origin) extent() document.Range {
	switch {
	case at.tag == nil:
		return at.mark
	case strings.Count(at.doc.Source()[at.tag.open.Start:at.tag.end], "\n") < shortElement:
		return document.Range{Start: at.tag.open.Start, End: at.tag.end}
	}
	return at.tag.open
}

// originAt returns what stands at a clue's position in a file, if that can be what the clue is about.
func originAt(file string, doc *document.Document, clue Clue) (origin, bool) {
	source := doc.Source()
	start, err := doc.Offset(document.Position{Line: clue.Line, Column: 1})
	if err != nil {
		return origin{}, false
	}
	line, _, _ := strings.Cut(source[start:], "\n")
	line = strings.TrimRight(line, " \t\r")
	offset := start + jstext.Offset(line, clue.Column-1)
	found := origin{file: file, doc: doc}

	// React keeps an element's first position through a hot reload, so it must agree in every way.
	if clue.Kind == kindReact {
		found.tag = tagAt(source, offset)
		return found, found.tag != nil && found.tag.likeness(source, clue) >= 0 &&
			(found.tag.name == clue.Tag || clue.Component && isComponent(found.tag.name))
	}
	found.tag = tagNear(source, document.Range{Start: start, End: start + len(line)}, offset, clue)
	found.scope = document.Range{Start: start, End: start + len(line)}
	found.mark = document.Range{Start: found.scope.End - len(strings.TrimLeft(source[offset:found.scope.End], " \t")), End: found.scope.End}
	if found.mark.Start == found.mark.End {
		found.mark = found.scope
	}
	return found, true
}

// tagNear returns the tag that a position on a line means, or nil. Tools count columns from 0 or from 1.
func tagNear(source string, line document.Range, offset int, clue Clue) *tag {
	var around, onLine []*tag
	for _, t := range tagsNamed(source, clue.Tag) {
		// Astro gives the place of an element's first child, if it has one.
		if clue.Kind == kindAstro && t.end > t.open.End && (offset == t.open.End || offset == t.open.End+1) {
			return t
		}
		if t.open.Start <= offset+1 && offset < t.open.End {
			around = append(around, t)
		} else if t.open.Start >= line.Start && t.open.Start < line.End {
			onLine = append(onLine, t)
		}
	}
	switch {
	case len(around) > 0:
		return around[len(around)-1]
	case len(onLine) == 1:
		return onLine[0]
	}
	return tagAt(source, offset)
}

// originIn looks for a clue's element anywhere in its file. Unless one tag fits best, the address is the file's template.
func originIn(file string, doc *document.Document, clue Clue) origin {
	source := doc.Source()
	found := origin{file: file, doc: doc, wholeFile: true}
	best := -1
	tags := tagsNamed(source, clue.Tag)
	if clue.Component && len(tags) == 0 {
		tags = tagsNamed(source, kebabCase(clue.Tag))
	}
	for _, t := range tags {
		likeness := 2 * t.likeness(source, clue)
		if likeness >= 0 {
			found.candidates = append(found.candidates, t)
		}
		// A plugin that adds lines before React 18 counts them leaves the columns right.
		if clue.Script == "" && clue.Line > 0 && doc.Position(t.open.Start).Column == clue.Column && likeness >= 0 {
			likeness++
		}
		if likeness > best {
			found.tag, best = t, likeness
		} else if likeness == best {
			found.tag = nil
		}
	}
	if templates := tagsNamed(source, "template"); len(templates) > 0 {
		found.mark = templates[0].open
	} else {
		found.mark, _ = doc.LineRange(1) // An empty file has only its start.
	}
	return found
}
