package preview

import (
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// putBack suggests taking back the difference that an element shows. Where no one edit does that, it is a comment.
func (s *Server) putBack(c call, r elementRequest) (any, error) {
	shown, inChange := c.surface.(*changeSurface)
	if !inChange {
		return nil, errors.New("the page shows no change")
	}
	page, err := shown.pageAt(r.Revision)
	if err != nil {
		return nil, err
	}
	draft, err := shown.draftToPutBack(page, r.Element)
	if err != nil {
		return nil, err
	}
	draft.Private = true
	ids, err := s.workspace.Add(c.ctx, c.by.Author, draft)
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": ids[0]}, nil
}

func (s *changeSurface) draftToPutBack(page *comparison, element int) (draft review.Draft, err error) {
	blocks := page.page.BlocksAt(element)
	if len(blocks) == 0 {
		return draft, errors.New("nothing has changed there")
	}
	if page.file != nil && page.file.Status == change.Deleted {
		draft.Comment = "Put this file back."
		draft.Target, err = s.whole()
		return draft, err
	}
	doc, block := page.docs[redline.New], blocks[0]
	isJSON := page.isSource() && doc.Format() == document.Notebook // An edit is written in a cell's own source.
	if edit, ok := page.page.PutBack(element); ok && !isJSON && len(edit.Text) <= store.MaxText {
		// A suggestion in source is for its range with the markup that it touches.
		r := doc.WithMarkup(edit.Range)
		source := doc.Excerpt(document.Range{Start: r.Start, End: edit.Range.Start}) + edit.Text + doc.Excerpt(document.Range{Start: edit.Range.End, End: r.End})
		target := view.Target{File: s.file, Doc: doc, Range: r}
		return review.Draft{Target: target, Type: queue.Text, Source: true, After: source}, nil
	}
	draft = review.Draft{Target: view.Target{File: s.file, Doc: doc, Range: block.New}, Type: queue.Comment, Comment: "Put this back as it was."}
	switch block.Kind {
	case redline.Removed:
		draft.Target = view.Target{File: s.file, Doc: page.docs[redline.Old], Range: block.Old, Old: page.old}
	case redline.Added:
		draft.Comment = "Take this out again."
	case redline.Moved:
		draft.Comment = fmt.Sprintf("Move this back. It was at line %d.", page.docs[redline.Old].Position(block.Old.Start).Line)
	case redline.Markup:
		draft.Comment = "Put this back: it " + block.Note + "."
	}
	return draft, nil
}
