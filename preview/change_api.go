package preview

import (
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/highlight"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/since"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// reasonsPush says why each difference of a round was made. See web/wire.js.
type reasonsPush struct {
	Type     string       `json:"type"`
	Revision string       `json:"revision"`
	Message  string       `json:"message"` // the reviewer's, which may have asked for what no mark did
	Reasons  []reasonJSON `json:"reasons"`
}

type reasonJSON struct {
	Element  int           `json:"element"`
	Cause    since.Cause   `json:"cause"`
	Requests []requestJSON `json:"requests"`
}

type requestJSON struct {
	File    string `json:"file"`
	ID      string `json:"id"`
	Ref     string `json:"ref"`
	Comment string `json:"comment"`
}

func (s *changeSurface) describeRequests(requests []since.Request) []requestJSON {
	described := []requestJSON{}
	for _, q := range requests {
		if q.File == s.file || s.mayList(s.by, q.File) {
			described = append(described, requestJSON{q.File, q.ID, q.Ref, q.Comment[:jstext.Offset(q.Comment, maxQuote)]})
		}
	}
	return described
}

func (s *changeSurface) explain(round *since.Round, v *view.View, page *comparison) reasonsPush {
	push := reasonsPush{"reasons", page.id, "", []reasonJSON{}}
	if !s.by.guest {
		push.Message = round.Message()
	}
	for i, reason := range round.Explain(v, page.docs[redline.Old], page.page.Blocks) {
		push.Reasons = append(push.Reasons, reasonJSON{page.page.Blocks[i].Element, reason.Cause, s.describeRequests(reason.Requests)})
	}
	return push
}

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

// colours returns the tokens of a line diff's elements from first to last, each of which is a line of one side.
func (s *changeSurface) colours(c call, r linesRequest) ([][]highlight.Token, error) {
	page, err := s.pageAt(r.Revision)
	if err != nil || page.page.Doc(redline.New).Format() != document.Plain {
		return nil, errStale
	}
	var lines [][]highlight.Token
	var wanted [2][][2]int // each side's: an index into lines, and a line's number
	for element := r.First - 1; element < r.Last; element++ {
		side, of, ok := page.page.Element(element)
		if !ok {
			break
		}
		wanted[side], lines = append(wanted[side], [2]int{len(lines), of.ID + 1}), append(lines, nil)
	}
	for side, some := range wanted {
		if len(some) == 0 {
			continue
		}
		first := some[0][1]
		found := highlight.Lines(c.ctx, s.file, page.page.Doc(redline.Side(side)), first, some[len(some)-1][1])
		for _, at := range some {
			if at[1]-first < len(found) {
				lines[at[0]] = found[at[1]-first]
			}
		}
	}
	return lines, nil
}

// element returns the element of a change's page that shows a line of the file as it is now.
func (*Server) element(c call, r struct {
	Revision string
	Line     int
},
) (any, error) {
	shown, inChange := c.surface.(*changeSurface)
	if !inChange {
		return nil, errStale
	}
	page, err := shown.pageAt(r.Revision)
	if err != nil {
		return nil, err
	}
	offset, err := page.docs[redline.New].Offset(document.Position{Line: r.Line, Column: 1})
	return map[string]*int{"element": page.elementAt(offset)}, err
}
