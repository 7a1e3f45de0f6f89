package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A snapshot is a file's threads, placed in the text that the editor shows. It is immutable.
type snapshot struct {
	*view.View
	*mapper
	// buffers are copies of those that hold exactly this text. There are none when the file is not open.
	buffers []buffer
}

// snapshot fails with [protocol.ErrContentModified] when an edit overtakes it.
func (w *workspace) snapshot(file string) (*snapshot, error) {
	return w.snapshotBy(w.As(queue.Human), file)
}

func (w *workspace) snapshotBy(reader review.Reader, file string) (*snapshot, error) {
	w.flush(file)
	v, err := reader.BufferView(file)
	if err != nil {
		return nil, err
	}
	return w.snapshotOf(v)
}

// isUncommentedCode reports whether there is nothing to say about a file. Most files that an editor opens are such, and
// they are never parsed.
func (w *workspace) isUncommentedCode(reader review.Reader, file string) bool {
	if document.FormatOf(file) != document.Plain {
		return false
	}
	w.flush(file)
	stored, err := reader.Stored(file)
	return err == nil && len(stored.Threads()) == 0
}

func (w *workspace) snapshotOf(v *view.View) (*snapshot, error) {
	source := v.Doc.Source()
	visible := plaintext.TrimBOM(source)
	var buffers []buffer
	w.server.mu.Lock()
	open := w.buffers[v.File]
	for _, b := range open {
		if v.Problem != nil || plaintext.TrimBOM(b.text) == visible {
			buffers = append(buffers, *b)
		}
	}
	w.server.mu.Unlock()
	if len(open) > 0 && len(buffers) == 0 {
		return nil, protocol.ErrContentModified
	}
	hidden := len(source) - len(visible)
	if len(buffers) > 0 && strings.HasPrefix(buffers[0].text, plaintext.BOM) {
		hidden = 0
	}
	if len(buffers) == 0 {
		return &snapshot{v, w.server.mapperFor(source, hidden), nil}, nil
	}
	m := buffers[0].mapper.next(source, hidden, w.server.lineEndOf(source))
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	if b := w.server.buffers[buffers[0].uri]; b != nil {
		b.mapper = m
	}
	return &snapshot{v, m, buffers}, nil
}

// query answers the start of a read-only request: it releases the request, and returns the document as it was when
// the editor asked. The snapshot is nil for a document that is not open, and for code with no comments.
func (s *server) query(ctx context.Context, u documentURI) (*snapshot, error) {
	s.mu.Lock()
	b := s.buffers[u]
	asked := orZero(b)
	s.mu.Unlock()
	if b == nil {
		return nil, nil
	}
	release(ctx)
	if b.workspace.isUncommentedCode(b.workspace.As(queue.Human), b.file) {
		return nil, nil
	}
	snap, err := b.workspace.snapshot(b.file)
	if err == nil && !slices.ContainsFunc(snap.buffers, func(b buffer) bool { return b.uri == u && b.version == asked.version }) {
		return nil, protocol.ErrContentModified
	}
	return snap, err
}

// shown returns the threads that the editor displays: open, and not applied in the buffer.
func (s *snapshot) shown() []*view.Thread {
	threads := make([]*view.Thread, 0, len(s.Threads))
	for i := range s.Threads {
		if t := &s.Threads[i]; !t.Resolved && !t.Applied {
			threads = append(threads, t)
		}
	}
	return threads
}

// at returns the shown threads that touch r, innermost first, then those without a width on its first line.
func (s *snapshot) at(r document.Range) []*view.Thread {
	var touching, beside []*view.Thread
	for _, t := range s.shown() {
		switch p := place(t); {
		case p.Start <= r.End && r.Start <= p.End:
			touching = append(touching, t)
		case p.Start == p.End && s.line(p.Start) == s.line(r.Start):
			beside = append(beside, t)
		}
	}
	slices.SortStableFunc(touching, func(a, b *view.Thread) int {
		return (place(a).End - place(a).Start) - (place(b).End - place(b).Start)
	})
	return append(touching, beside...)
}

// place is where a thread is shown. One that is not placed covers no text, since any that it covered might be the wrong text.
func place(t *view.Thread) document.Range {
	if !t.Placed() {
		return document.Range{Start: t.Place.Near, End: t.Place.Near}
	}
	return t.Place.Range
}
