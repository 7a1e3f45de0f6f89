package review

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

const (
	// saveGrace is how long a watched file may be missing or empty before that is believed. Many
	// programs save by truncating or renaming; shorter, comments flicker to detached meanwhile.
	saveGrace = 250 * time.Millisecond
	// historyBytes and historyLength bound the recent texts kept for a page that is a little behind.
	historyBytes  = 2 << 20
	historyLength = 32
)

// A source is one file's text: on disk, in the editor, and as lately seen.
type source struct {
	w        *Workspace
	file     string
	resolver *anchor.Resolver

	mu      sync.Mutex
	stamp   disk.Stamp
	text    string
	problem error
	emptied time.Time // when the file was first seen missing or empty, during saveGrace
	buffer  *buffer
	applied map[string]*application // by thread
	history []string
	views   []*View // of the disk's and the buffer's text, newest first
}

func (w *Workspace) source(file string) (*source, error) {
	if !fs.ValidPath(file) || file == "." {
		return nil, fmt.Errorf("%q is not a file in the workspace", file)
	}
	if isPrivate(file) {
		return nil, fmt.Errorf("%s is Sidenote's or git's own file, not a document", file)
	}
	w.mu.Lock()
	s := w.sources[file]
	if s == nil {
		s = &source{w: w, file: file, applied: map[string]*application{}}
		s.resolver = anchor.NewResolver(s.snapshot)
		w.sources[file] = s
	}
	w.mu.Unlock()
	w.Follow(file)
	return s, nil
}

// isDocument reports whether a name read from disk can be a file under review.
func isDocument(file string) bool { return fs.ValidPath(file) && file != "." && !isPrivate(file) }

func isPrivate(file string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(file), "/"), func(step string) bool {
		return step == ".git" || step == state.Name
	})
}

// target returns the file that a name leads to. A queue in a cloned repository can name a link,
// so a link may lead neither out of the workspace nor to anything hidden.
func (w *Workspace) target(file string) (string, error) {
	target, err := w.Rel(w.Abs(file))
	if err != nil {
		return "", fmt.Errorf("%s leads out of the workspace", file)
	}
	if target != file && strings.Contains("/"+target, "/.") {
		return "", fmt.Errorf("%s is a link to the hidden file %s", file, target)
	}
	return target, nil
}

// refresh brings text and problem up to date with the disk.
func (s *source) refresh() {
	var info fs.FileInfo
	var data []byte
	target, err := s.w.target(s.file)
	if err == nil {
		info, err = disk.Regular(s.w.fs, target)
	}
	if err == nil {
		if s.stamp.Matches(info) {
			return
		}
		data, err = disk.Read(s.w.fs, target, document.MaxSize)
	}
	s.stamp = disk.Stamp{}
	gone := errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0
	if gone && s.text != "" && s.w.watching() {
		if s.emptied.IsZero() {
			s.emptied = time.Now()
			s.w.after("save of "+s.file, saveGrace, func() { s.w.changed([]string{s.file}) })
		}
		if time.Since(s.emptied) < saveGrace {
			return
		}
	}
	if err == nil {
		s.stamp = disk.StampOf(info)
	}
	if s.text != string(data) {
		s.text = string(data)
	}
	s.problem, s.emptied = err, time.Time{}
}

// parse returns the document for a text, reusing one that a view holds.
func (s *source) parse(text string) (*document.Document, error) {
	for _, v := range s.views {
		if v.Problem == nil && v.Doc.Source() == text {
			return v.Doc, nil
		}
	}
	doc, err := document.Parse(document.FormatOf(s.file), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.file, err)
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

func (s *source) snapshot(revision string) *document.Document {
	text, ok := s.w.state.Snapshot(revision)
	if !ok {
		return nil
	}
	doc, _ := document.Parse(document.FormatOf(s.file), text) // What does not parse is no snapshot.
	return doc
}

// Revision returns a revision of a file that was viewed lately, or has a snapshot.
func (w *Workspace) Revision(file, revision string) (*document.Document, bool) {
	s, err := w.source(file)
	if err != nil {
		return nil, false
	}
	s.mu.Lock()
	views, history := slices.Clone(s.views), slices.Clone(s.history)
	s.mu.Unlock()
	for _, v := range views {
		if v.Doc.Revision() == revision {
			return v.Doc, true
		}
	}
	for _, text := range slices.Backward(history) {
		if document.Revision(text) == revision {
			doc, err := document.Parse(document.FormatOf(file), text)
			return doc, err == nil
		}
	}
	doc := s.snapshot(revision)
	return doc, doc != nil
}

// Keep stores a revision as a snapshot, so that [Workspace.Revision] finds it for days to come. A
// page does this for the text that a draft is written on.
func (w *Workspace) Keep(doc *document.Document) error {
	return w.state.Locked(func() error {
		_, err := w.state.Keep(doc.Source())
		return err
	})
}

// diskText returns a file as it is on disk now.
func (w *Workspace) diskText(file string) (string, error) {
	s, err := w.source(file)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.text, s.problem
}
