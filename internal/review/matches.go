package review

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// Matches returns the other places in the workspace's documents that have a target's words, as whole words.
func (w *Workspace) Matches(of view.Target) ([]view.Target, error) {
	documents, err := w.Tree.Documents(".")
	if !slices.Contains(documents, of.File) {
		documents = append([]string{of.File}, documents...)
	}
	words := of.Doc.Wording(of.Range)
	found := make([][]view.Target, len(documents))
	parallel.Each(len(documents), func(i int) {
		file, doc := documents[i], of.Doc
		if file != of.File {
			if doc = w.having(file, words); doc == nil {
				return
			}
		}
		for _, r := range doc.SearchWords(words) {
			if file != of.File || r.End <= of.Range.Start || r.Start >= of.Range.End {
				found[i] = append(found[i], view.Target{File: file, Doc: doc, Range: r})
			}
		}
	})
	return slices.Concat(found...), err
}

// having returns a document's text if it may have some words. Only then is it kept parsed.
func (w *Workspace) having(file, words string) *document.Document {
	if w.isLink(file) {
		return nil // It is a link to a document that is listed itself.
	}
	if !w.Text.IsOpen(file) {
		source, _ := w.Text.Disk(file) // What cannot be read has no words.
		if doc, err := w.Text.Syntax(file).Parse(source); err != nil || len(doc.SearchWords(words)) == 0 {
			return nil
		}
	}
	reading, _ := w.Text.Read(file, text.UnlessUnsaved)
	return reading.Doc
}
