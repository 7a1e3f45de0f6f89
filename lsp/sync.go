package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// A buffer is a file that the editor has open. Its last four fields are guarded by server.mu.
type buffer struct {
	uri       documentURI
	workspace *workspace
	file      string

	text    string
	version int32
	mapper  *mapper       // of the last snapshot
	changed chan struct{} // closed, and replaced, by each edit
}

// DidOpen ignores what is not a file: untitled buffers, diffs, remote schemes.
func (s *server) DidOpen(_ context.Context, p *protocol.DidOpenTextDocumentParams) error {
	doc := p.TextDocument
	if !doc.URI.IsFile() {
		return nil
	}
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeBuffer(doc.URI) // an editor that reloads a file may open it twice
	w, file, err := s.locate(doc.URI.FsPath())
	if err != nil || !tree.IsDocument(file) {
		return err
	}
	b := &buffer{uri: doc.URI, workspace: w, file: file, text: doc.Text, version: doc.Version, changed: make(chan struct{})}
	s.buffers[b.uri] = b
	s.active = b.uri
	w.buffers[file] = append(w.buffers[file], b)
	if len(w.buffers[file]) == 1 {
		w.Text.Open(file, b.text)
	} else { // opened again through a symlink: the first buffer may have unsaved edits, and stays the one that counts
		slices.Reverse(w.buffers[file][len(w.buffers[file])-2:])
	}
	w.touch(file)
	s.guessCursor(b, nil)
	return nil
}

func (s *server) DidChange(_ context.Context, p *protocol.DidChangeTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.buffers[p.TextDocument.URI]
	if b == nil {
		return nil
	}
	for _, change := range p.ContentChanges {
		switch c := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			r := rangeIn(b.text, s.lineEndOf(b.text), c.Range)
			b.text = b.text[:r.Start] + c.Text + b.text[r.End:]
			s.guessCursor(b, &c.Range.Start)
		case *protocol.TextDocumentContentChangeWholeDocument:
			b.text = c.Text
		}
	}
	b.version = p.TextDocument.Version
	close(b.changed)
	b.changed = make(chan struct{})

	w := b.workspace
	w.buffers[b.file] = append(w.without(b), b)
	w.edited[b.file] = true
	w.touch(b.file)
	return nil
}

// flush passes a file's newest text to the review. DidChange leaves that to whoever needs it next: the review makes
// an edit wait for a parse in progress, and in a long document keystrokes would queue up behind their own parses.
func (w *workspace) flush(file string) {
	s := w.server
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	open, edited := w.buffers[file], w.edited[file]
	delete(w.edited, file)
	if len(open) == 0 || !edited {
		s.mu.Unlock()
		return
	}
	text := open[len(open)-1].text
	s.mu.Unlock()
	w.Text.Change(file, text)
}

func (s *server) DidSave(_ context.Context, p *protocol.DidSaveTextDocumentParams) error {
	s.mu.Lock()
	b := s.buffers[p.TextDocument.URI]
	s.mu.Unlock()
	if b != nil {
		b.workspace.flush(b.file)
		b.workspace.SaveBuffer(b.file)
	}
	return nil
}

func (s *server) DidClose(_ context.Context, p *protocol.DidCloseTextDocumentParams) error {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeBuffer(p.TextDocument.URI)
	s.dropUnused()
	return nil
}

// closeBuffer forgets a buffer, if it is open. s.syncing and s.mu are held.
func (s *server) closeBuffer(u documentURI) {
	b := s.buffers[u]
	if b == nil {
		return
	}
	delete(s.buffers, u)
	w := b.workspace
	if rest := w.without(b); len(rest) > 0 {
		w.buffers[b.file] = rest
		w.edited[b.file] = true
	} else {
		delete(w.buffers, b.file)
		w.CloseBuffer(b.file)
	}
	w.touch(b.file)
}

// without returns the other buffers of b's file. server.mu is held.
func (w *workspace) without(b *buffer) []*buffer {
	return slices.DeleteFunc(slices.Clone(w.buffers[b.file]), func(other *buffer) bool { return other == b })
}
