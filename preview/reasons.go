package preview

import (
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/since"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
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
