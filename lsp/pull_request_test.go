package lsp

import (
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestOnlyImportedThreadsAreHandedOver(t *testing.T) {
	p, u := planProject(t)
	own := p.add("docs/plan.md", "Monday", review.Draft{Comment: "Ask Ben", For: queue.Human})
	imported := p.add("docs/plan.md", "nobody", review.Draft{Comment: "Who?", For: queue.Human})
	check(t, p.Store.Change(t.Context(), ada, p.key(imported), func(store.Thread) ([]queue.Record, error) {
		return []queue.Record{{Kind: queue.KindOrigin, Origin: &queue.Origin{ID: "PRRT_1"}}}, nil
	}))
	e := p.edit(session{}, "docs/plan.md")

	var handed struct{ Threads int }
	e.run(&handed, "sidenote.handImported", u)
	equal(t, handed.Threads, 1)
	equal(t, []queue.Party{p.thread(own).For, p.thread(imported).For}, []queue.Party{queue.Human, queue.Agent})
	e.awaitHeard(protocol.MethodWindowShowMessage, "Handed 1 thread to the agent.")
}
