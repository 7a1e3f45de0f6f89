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
	doc, err := parseLike(s.parsed, syntax, text)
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
	doc, _ := f.parseBeside(file, text) // What does not parse is no snapshot.
	return doc
}

// parseBeside parses another text of a file. It starts from the newest, which is mostly much the same.
func (f *Files) parseBeside(file, text string) (*document.Document, error) {
	f.mu.Lock()
	s := f.sources[file]
	f.mu.Unlock()
	var parsed []*document.Document
	if s != nil {
		s.mu.Lock()
		parsed = s.parsed
		s.mu.Unlock()
	}
	return parseLike(parsed, f.Syntax(file), text)
}

func parseLike(parsed []*document.Document, syntax document.Syntax, text string) (*document.Document, error) {
	if len(parsed) > 0 && parsed[0].Syntax() == syntax {
		return parsed[0].Reparse(text)
	}
	return syntax.Parse(text)
}

// Revision returns a revision of a file that is on disk, was read lately, or has a snapshot.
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
			doc, err := f.parseBeside(file, text)
			return doc, err == nil
		}
	}
	// An evicted file has no history, though a page may still hold places in it.
	if text, err := f.Disk(file); err == nil && document.Revision(text) == revision {
		doc, err := f.parseBeside(file, text)
		return doc, err == nil
	}
	doc := f.Snapshot(file, revision)
	return doc, doc != nil
}
