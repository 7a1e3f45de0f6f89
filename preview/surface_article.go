package preview

import (
	"slices"
	"sort"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

// An articleSurface shows Markdown, sanitised, in the page itself. The page gets it in chunks, and later only the
// chunks that change.
type articleSurface struct{ shownFile }

// openingSize is how much source is sent for the first paint: enough to fill a tall screen.
const openingSize = 6 << 10

func (*articleSurface) kind() string { return "markdown" }

func (*articleSurface) greet(*welcomePush) {}

func (s *articleSurface) opening() (any, error) {
	view, err := s.workspace.View(s.file)
	if err != nil {
		return nil, err
	}
	p := nextPatch(nil, view.Doc.Chunks(), openingSize, s.renderer(s.file))
	p.Revision = view.Doc.Revision()
	return p, nil
}

func (s *articleSurface) update(page *session, change event.Change) error {
	return s.refresh(page, change, func(threads threadsPush, newText bool) (err error) {
		if !newText {
			return page.push(threads)
		}
		// The threads go with the first patch: marks never flicker, and a long document's top can be worked on at once.
		chunks := s.view.Doc.Chunks()
		p := s.nextPatch(page, chunks)
		for err = page.push([]any{p, threads}); err == nil && p.More; err = page.push(p) {
			p = s.nextPatch(page, chunks)
		}
		return err
	})
}

// nextPatch returns the next patch for a page, which is then taken to have it.
func (s *articleSurface) nextPatch(page *session, chunks []document.Chunk) patch {
	p := nextPatch(page.have, chunks, sliceSize, s.renderer(s.file))
	p.Revision = s.view.Doc.Revision()
	keys := make([]string, len(p.Chunks))
	for i, c := range p.Chunks {
		keys[i] = c.Key
	}
	page.have = slices.Replace(page.have, p.Start, p.Start+p.Remove, keys...)
	return p
}

// excerpt is the whole chunk, so that a cell is seen in its table.
func (s *articleSurface) excerpt(doc *document.Document, element int) (first int, render func() string) {
	chunk := chunkOf(doc, element)
	return chunk.First, func() string { return s.renderer(s.file)(chunk) }
}

func chunkOf(doc *document.Document, element int) document.Chunk {
	chunks := doc.Chunks()
	return chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].First+chunks[i].Count > element })]
}
