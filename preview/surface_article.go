package preview

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

// An articleSurface shows Markdown, sanitised, or the lines of code in the page itself. The page gets it in chunks, and later only the
// chunks that change.
type articleSurface struct{ shownFile }

// openingSize is how much source is sent for the first paint: enough to fill a tall screen.
const openingSize = 6 << 10

func (*articleSurface) kind() string { return "article" }

func (*articleSurface) greet(*welcomePush) {}

func (s *articleSurface) opening() (any, error) {
	view, err := s.workspace.View(s.file)
	if err != nil {
		return nil, err
	}
	p := nextPatch(nil, nil, view.Doc.Chunks(), openingSize, s.renderer(s.file))
	p.Revision = view.Doc.Revision()
	return p, nil
}

func (s *articleSurface) update(tab *session, change event.Change) error {
	return s.refresh(tab, change, func(threads threadsPush, newText bool) error {
		if !newText {
			return tab.push(threads)
		}
		return pushChunks(tab, s.view.Doc.Revision(), s.view.Doc.Chunks(), s.renderer(s.file), threads)
	})
}

// pushChunks brings a page's chunks up to date. The threads go with the first patch: marks never flicker, and a long
// document's top can be worked on at once.
func pushChunks(tab *session, revision string, chunks []document.Chunk, render func(document.Chunk) string, threads threadsPush) (err error) {
	next := func() patch {
		p := nextPatch(tab.have, tab.sent, chunks, sliceSize, render)
		p.Revision = revision
		keys := make([]string, len(p.Chunks))
		for i, c := range p.Chunks {
			keys[i] = c.Key
		}
		tab.have = slices.Replace(tab.have, p.Start, p.Start+p.Remove, keys...)
		return p
	}
	p := next()
	for err = tab.push([]any{p, threads}); err == nil && p.More; err = tab.push(p) {
		p = next()
	}
	tab.sent = chunks
	return err
}
