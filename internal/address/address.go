// Package address finds the source of an element in a running app.
//
// The app's script gives clues: what its framework knows of the element, and of the components around it. They may be
// stale, or made up. So a clue counts only if it names a source file in the workspace (files.go), and its position is
// checked against the markup there (markup.go). With no such clue, the element's text is looked for in the workspace.
// On a docs site, its block is matched against the workspace's documents (site.go).
// Its text is traced to a literal only through what the markup displays (shown.go, expression.go).
package address

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// An Element is what the picker saw. See preview/web/picker/protocol.js.
type Element struct {
	Text   string `json:"text"`             // all of it, with white space collapsed
	Phrase string `json:"phrase,omitempty"` // the part that was selected, if any
	Clues  []Clue `json:"clues"`            // nearest first
	Prose  *Prose `json:"prose,omitempty"`
}

func (e Element) picked() string { return cmp.Or(e.Phrase, e.Text) }

// A Clue says where an element, or one around it, was written.
type Clue struct {
	Kind string `json:"kind"`
	// File is a path. Script is given instead when Line and Column are in code that the dev server made.
	File   string `json:"file,omitempty"`
	Script string `json:"script,omitempty"`
	Line   int    `json:"line,omitempty"`   // 0 when only the file is known
	Column int    `json:"column,omitempty"` // from 1, in UTF-16 units
	// Tag, Class and Text describe the element or component that the clue is about.
	Tag   string `json:"tag"`
	Class string `json:"class,omitempty"`
	Text  string `json:"text,omitempty"`
	// Component says that Tag is a component's name, which the file may know by another.
	Component bool `json:"component,omitempty"`
	// Computed says that the element's own text has code in it.
	Computed bool `json:"computed,omitempty"`
}

// The kinds that this package gives a meaning. Any other is only a label.
const (
	kindReact = "react"
	kindAstro = "astro"
	kindText  = "text-match"
)

// A Place is an address.
type Place struct {
	view.Target
	Kind string // how it was found
}

// String returns path:line:column.
func (p *Place) String() string {
	at := p.Doc.Position(p.Range.Start)
	return fmt.Sprintf("%s:%d:%d", p.File, at.Line, at.Column)
}

// A Fetcher returns a file of the running app.
type Fetcher func(context.Context, *url.URL) ([]byte, error)

// maxClues bounds the work that one pick can ask for.
const maxClues = 32

// Found is the source of an element. Its places can be nil, and can be in different files.
type Found struct {
	// Element is where it was written. For a wrapper such as the project's own <Button>, that is where this one is used.
	Element *Place
	// Text is where its text or phrase stands.
	Text *Place
	// Components are the tags that made it, innermost first, each with its address.
	Components []string
}

// Find returns the source of an element.
func Find(ctx context.Context, w *review.Workspace, fetch Fetcher, e Element) (found Found) {
	files := listFiles(w)
	maps := sourceMaps{fetch: fetch}
	trail := newTrail()
	wrapped := false // whether found.Element only hands on what its component is given
	for _, clue := range e.Clues[:min(len(e.Clues), maxClues)] {
		if clue.Script != "" {
			clue = maps.original(ctx, clue)
		}
		at, ok := files.follow(clue)
		if !ok {
			continue
		}
		holdsText := false
		if found.Text == nil {
			var r document.Range
			if r, holdsText = trail.literal(at, e, clue.Component); holdsText {
				found.Text = at.place(r, clue.Kind)
			}
		}
		here := at.address(clue.Kind)
		isUse := clue.Component && at.tag != nil
		if found.Element == nil || isUse && (wrapped || holdsText) {
			found.Element, wrapped = here, at.tag != nil && at.tag.isWrapper(at.doc.Source())
		} else if clue.Component {
			wrapped = false
		}
		if at.tag != nil && here != nil {
			found.Components = append(found.Components, fmt.Sprintf("<%s> %s", at.tag.name, here))
		}
	}
	if found.Text == nil {
		// What a document says belongs to it, and not to the layout around it or to a menu with the same words.
		if written, isPage := inDocuments(w, e); written.Element != nil || isPage && found.Element == nil {
			return written
		}
	}
	if found.Element == nil {
		found.Element, found.Text = files.search(e)
	}
	found.Components = slices.Compact(found.Components)
	return found
}

// A site is what a clue leads to: an element in a file, or failing that some stretch of the file.
type site struct {
	file string
	doc  *document.Document
	tag  *tag
	// Without a tag: what stands for the element, and where its text may be.
	mark, scope document.Range
	wholeFile   bool
	candidates  []*tag // those that it could be
}

func (s site) place(r document.Range, kind string) *Place {
	if s.doc.Check(r) != nil {
		return nil
	}
	return &Place{view.Target{File: s.file, Doc: s.doc, Range: r}, kind}
}

// address returns the place that stands for the site's element.
func (s site) address(kind string) *Place {
	if s.tag == nil && s.wholeFile {
		kind += "-file"
	}
	return s.place(s.extent(), kind)
}

// shortElement is the most lines of an element that are underlined. Of a longer one, the start tag is enough.
const shortElement = 3

func (s site) extent() document.Range {
	switch {
	case s.tag == nil:
		return s.mark
	case strings.Count(s.doc.Source()[s.tag.open.Start:s.tag.end], "\n") < shortElement:
		return document.Range{Start: s.tag.open.Start, End: s.tag.end}
	}
	return s.tag.open
}

// phraseIn finds the picked text in some stretches of source. It must be there once, and once in the element.
func phraseIn(source string, stretches []document.Range, e Element) (document.Range, bool) {
	picked := e.picked()
	var found []document.Range
	for _, r := range stretches {
		found = append(found, occurrences(source, r, picked)...)
	}
	if len(found) != 1 || strings.Count(e.Text, picked) != 1 {
		return document.Range{}, false
	}
	return found[0], true
}

// siteAt returns what stands at a clue's position in a file, if that can be what the clue is about.
func siteAt(file string, doc *document.Document, clue Clue) (site, bool) {
	source := doc.Source()
	start, err := doc.Offset(document.Position{Line: clue.Line, Column: 1})
	if err != nil {
		return site{}, false
	}
	line, _, _ := strings.Cut(source[start:], "\n")
	line = strings.TrimRight(line, " \t\r")
	offset := start + jstext.Offset(line, clue.Column-1)
	found := site{file: file, doc: doc}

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

// siteIn looks for a clue's element anywhere in its file. Unless one tag fits best, the address is the file's template.
func siteIn(file string, doc *document.Document, clue Clue) site {
	source := doc.Source()
	found := site{file: file, doc: doc, wholeFile: true}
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
