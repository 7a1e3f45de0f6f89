// Package address finds the source of an element in a running app.
//
// The app's script gives clues: what its framework knows of the element, and of the components around it. They may be
// stale, or made up. So a clue counts only if it names a source file in the workspace (files.go), and its position is
// checked against the markup there (markup.go). With no such clue, the element's text is looked for in the workspace.
// On a docs site, its block is matched against the workspace's documents (docs_site.go).
// Its text is traced to a literal only through what the markup displays (shown.go, expression.go).
package address

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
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
