package text

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A buffer is a file that is open in the editor.
type buffer struct {
	text string
	// base is the text when the buffer last agreed with the disk. While text is still that, the
	// buffer has no edits of its own, however the disk has moved on.
	base string
}

// Same compares texts as editors do: they drop a byte order mark, even out line ends, and may end the last line.
// It reads each text once.
func Same(a, b string) bool {
	trim := func(s string) string {
		return strings.TrimSuffix(strings.TrimSuffix(plaintext.TrimBOM(s), "\n"), "\r")
	}
	a, b = trim(a), trim(b)
	head, _ := diff.Ends(a, b)
	line := strings.LastIndexByte(a[:head], '\n') + 1
	for a, b = a[line:], b[line:]; ; {
		lineA, restA, moreA := strings.Cut(a, "\n")
		lineB, restB, moreB := strings.Cut(b, "\n")
		if moreA != moreB || strings.TrimRight(lineA, "\r") != strings.TrimRight(lineB, "\r") {
			return false
		}
		if a, b = restA, restB; !moreA {
			return true
		}
	}
}

func (s *source) isUnsaved() bool {
	differs := func(text string) bool { return s.buffer.text != text && !Same(s.buffer.text, text) }
	return s.buffer != nil && differs(s.buffer.base) && (s.text == s.buffer.base || differs(s.text))
}

func (s *source) bufferText() string {
	if strings.HasPrefix(s.text, plaintext.BOM) && !strings.HasPrefix(s.buffer.text, plaintext.BOM) {
		return plaintext.BOM + s.buffer.text
	}
	return s.buffer.text
}

// Open records that the editor has a file open, with this text.
func (f *Files) Open(file, text string) {
	f.updateBuffer(file, func(s *source) {
		if s.buffer = (&buffer{text: text, base: s.text}); s.charset.IsMisread(text) {
			s.buffer.base = text // It differs from the disk, but not through any edit.
		}
	})
}

// Change records an edit in the editor. Nothing is parsed until the text is read.
func (f *Files) Change(file, text string) {
	f.updateBuffer(file, func(s *source) {
		if s.buffer == nil {
			s.buffer = &buffer{base: s.text}
		}
		s.buffer.text = text
		if Same(text, s.text) {
			s.buffer.base = s.text // The editor reloaded the file.
		}
	})
}

// Saved records that the editor saved a file, and returns the text on disk before and after.
func (f *Files) Saved(file string) (before, after string) {
	f.updateBuffer(file, func(s *source) {
		if s.buffer != nil {
			before, after = s.buffer.base, s.text
			if s.buffer.base = s.text; !Same(s.text, s.buffer.text) {
				s.buffer.base = s.buffer.text // Something else has written since.
			}
		}
	})
	return before, after
}

// Close forgets a file's buffer.
func (f *Files) Close(file string) { f.updateBuffer(file, func(s *source) { s.buffer = nil }) }

// DiskChanged checks whether a file that is open in the editor still has unsaved edits.
func (f *Files) DiskChanged(file string) {
	if f.IsOpen(file) {
		f.updateBuffer(file, func(*source) {})
	}
}

// IsOpen reports whether the editor has a file open.
func (f *Files) IsOpen(file string) bool {
	f.mu.Lock()
	s := f.sources[file]
	f.mu.Unlock()
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.buffer != nil
}

func (f *Files) updateBuffer(file string, update func(*source)) {
	defer f.Hold(file)() // Else it could be evicted while the disk is read, and the buffer would be lost.
	s, err := f.source(file)
	if err != nil {
		return // Not a document, so it has no comments.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	wasOpen := s.buffer != nil
	if update(s); wasOpen && s.buffer == nil {
		s.holds.Add(-1)
	} else if !wasOpen && s.buffer != nil {
		s.holds.Add(1)
	}
	f.deps.Buffered(file, s.isUnsaved())
}
