package text

import (
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// historyBytes and historyLength bound the recent texts kept for a page that is a little behind.
const (
	historyBytes  = 2 << 20
	historyLength = 32
)

// Syntax says how a file's texts are read, past ones too: by its extension, and by the site that it is part of now.
func (f *Files) Syntax(file string) document.Syntax { return f.sites.SyntaxOf(f.deps.Abs(file)) }

// parse returns the document for a text. It keeps the last one, and with both the one before that too.
func (s *source) parse(syntax document.Syntax, text string, both bool) (*document.Document, error) {
	s.parsed = slices.DeleteFunc(slices.Clone(s.parsed), func(doc *document.Document) bool { return doc.Syntax() != syntax })
	for _, doc := range s.parsed {
		if doc.Source() == text {
			return doc, nil
		}
	}
	parse := syntax.Parse
	if len(s.parsed) > 0 {
		parse = s.parsed[0].Reparse
	}
	doc, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.file, err)
	}
	earlier := s.parsed
	if s.parsed = []*document.Document{doc}; both && len(earlier) > 0 {
		s.parsed = append(s.parsed, earlier[0])
	}
	s.history = append(s.history, text)
	size := 0
	for i, old := range slices.Backward(s.history[:len(s.history)-1]) {
		if kept := len(s.history) - i - 1; kept > 1 && (size > historyBytes || kept == historyLength) {
			s.history = slices.Delete(s.history, 0, i+1)
			break
		}
		size += len(old)
	}
	return doc, nil
}

// Snapshot returns a stored revision of a file, or nil. Unlike [Files.Revision], it is the same in every process.
func (f *Files) Snapshot(file, revision string) *document.Document {
	text, ok := f.deps.Snapshot(revision)
	if !ok {
		return nil
	}
	doc, _ := f.Syntax(file).Parse(text) // What does not parse is no snapshot.
	return doc
}

// Revision returns a revision of a file that was read lately, or has a snapshot.
func (f *Files) Revision(file, revision string) (*document.Document, bool) {
	s, err := f.source(file)
	if err != nil {
		return nil, false
	}
	s.mu.Lock()
	parsed, history := s.parsed, slices.Clone(s.history)
	s.mu.Unlock()
	for _, doc := range parsed {
		if doc.Revision() == revision {
			return doc, true
		}
	}
	for _, text := range slices.Backward(history) {
		if document.Revision(text) == revision {
			doc, err := f.Syntax(file).Parse(text)
			return doc, err == nil
		}
	}
	doc := f.Snapshot(file, revision)
	return doc, doc != nil
}
