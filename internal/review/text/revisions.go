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

// parse returns the document for a text. It keeps the last one, and with both the one before that too.
func (s *source) parse(text string, both bool) (*document.Document, error) {
	for _, doc := range s.parsed {
		if doc.Source() == text {
			return doc, nil
		}
	}
	doc, err := document.Parse(document.FormatOf(s.file), text)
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
	doc, _ := document.Parse(document.FormatOf(file), text) // What does not parse is no snapshot.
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
			doc, err := document.Parse(document.FormatOf(file), text)
			return doc, err == nil
		}
	}
	doc := f.Snapshot(file, revision)
	return doc, doc != nil
}
