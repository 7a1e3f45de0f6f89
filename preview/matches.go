package preview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// A match is another place with a suggestion's words, and the words around it.
type match struct {
	File     string `json:"file"`
	Revision string `json:"revision"`
	document.Range
	Line   int    `json:"line"`
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
	Ticked bool   `json:"ticked,omitempty"`
}

const (
	// maxPhrase is the longest text, in bytes, that is looked for elsewhere. Longer ones do not recur.
	maxPhrase = 300
	// matchContext is about how many bytes of source are read on each side of a match.
	matchContext = 60
)

// matches lists the other places with a subject's words. Those that it changes already are ticked.
func (s *Server) matches(c call, r subject) (any, error) {
	all := []match{}
	target, page, err := s.targetFor(c, r)
	if err != nil || page != nil || len(target.Doc.Wording(target.Range)) > maxPhrase {
		return map[string]any{"matches": all}, err
	}
	var ticked []match
	if r.Suggestion != nil {
		ticked = r.Suggestion.Places
	}
	if _, t, err := s.workspace.Thread(c.key(r.ID)); err == nil && ticked == nil {
		others, _ := view.Elsewhere(s.workspace.View, t) // One that cannot be found cannot be ticked.
		for _, at := range others {
			ticked = append(ticked, match{File: at.File, Range: at.Place.Range})
		}
	}
	found, err := s.workspace.Matches(target)
	if len(found) > review.MaxPlaces {
		return map[string]any{"matches": all, "tooMany": len(found)}, err
	}
	for _, at := range found {
		if _, hidden := s.files.DocumentFor(c.by, at.File); hidden != nil {
			continue
		}
		m := match{File: at.File, Revision: at.Doc.Revision(), Range: at.Range, Line: at.Doc.Position(at.Range.Start).Line, Text: at.Doc.Wording(at.Range)}
		m.Before, m.After = around(at.Doc, at.Range)
		m.Ticked = slices.ContainsFunc(ticked, func(other match) bool { return other.File == m.File && other.Range == m.Range })
		all = append(all, m)
	}
	return map[string]any{"matches": all}, err
}

func (s *Server) placesOf(by visitor, matches []match) (places []view.Target, err error) {
	if matches != nil {
		places = []view.Target{} // None is not the same as not said.
	}
	docs := map[string]*document.Document{}
	for _, m := range matches {
		file, err := s.files.DocumentFor(by, m.File)
		if err != nil {
			return nil, err
		}
		if docs[file] == nil || docs[file].Revision() != m.Revision {
			var known bool
			if docs[file], known = s.workspace.Text.Revision(file, m.Revision); !known {
				return nil, fmt.Errorf("%s has changed: tick its places again", file)
			}
		}
		places = append(places, view.Target{File: file, Doc: docs[file], Range: m.Range})
	}
	return places, nil
}

// around returns a few words of the block on each side of a range, with the space next to it.
func around(doc *document.Document, r document.Range) (before, after string) {
	block, _ := doc.BlockAt(r)
	from, to := max(block.Range.Start, r.Start-matchContext), min(block.Range.End, r.End+matchContext)
	read := func(start, end int) string {
		return strings.ReplaceAll(strings.ToValidUTF8(doc.Text(document.Range{Start: start, End: end}), ""), "\n", " ")
	}
	if before = read(from, r.Start); from > block.Range.Start {
		before = "…" + before[max(strings.Index(before, " "), 0):]
	}
	if after = read(r.End, to); to < block.Range.End {
		if space := strings.LastIndex(after, " "); space > 0 {
			after = after[:space]
		}
		after += "…"
	}
	return before, after
}
