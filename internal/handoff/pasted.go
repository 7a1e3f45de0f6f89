package handoff

import (
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/queue"
)

// maxPasted bounds the pasted pictures that a batch carries, since an agent pays for each. The rest it can open by the
// paths in their comments.
const maxPasted = 10

// attachPasted adds the pictures that were pasted into a mark's comment and replies.
func (b *Batch) attachPasted(w *review.Workspace, t *queue.Thread, ref string) {
	for _, address := range capture.PastedIn(t) {
		switch picture, path, err := w.Captures.Pasted(address); {
		case err != nil:
			b.Warnings = append(b.Warnings, fmt.Sprintf("mark %s: %v", ref, err))
		case len(b.Images) >= maxPasted:
			b.Warnings = append(b.Warnings, fmt.Sprintf("mark %s: its picture is over the batch's budget; open %s", ref, path))
		default:
			b.Images = append(b.Images, Image{path, fmt.Sprintf("Pasted into mark %s, as %s", ref, address), []string{ref}, picture})
		}
	}
}
