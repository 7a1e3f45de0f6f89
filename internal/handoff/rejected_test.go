package handoff

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestTheAgentHearsOnceThatItsSuggestionWasRejected(t *testing.T) {
	w := workspaceWith(t, "a.md", "Ship in May.\n")
	add := func(by queue.Author, request Request) store.Key {
		draft, err := request.Draft(w, w.As(queue.Human), "a.md")
		check(t, err)
		ids, err := w.Add(t.Context(), by, draft)
		check(t, err)
		return store.Key{File: "a.md", ID: ids[0]}
	}
	key := add(store.Agent, Request{Quote: new("May"), Suggest: new("June"), For: queue.Human})
	check(t, w.Threads.Reject(t.Context(), w.People.User(), key))
	for _, want := range []bool{true, false} {
		add(w.People.User(), Request{Line: new(1), Comment: "Why?"})
		if prose := sendAndPull(t, w).Markdown(); strings.Contains(prose, "rejected your suggestion "+key.ID) != want {
			t.Errorf("want the rejection %v in %s", want, prose)
		}
		_, err := w.Finish(t.Context(), "", runs.Done, "")
		check(t, err)
	}
}
