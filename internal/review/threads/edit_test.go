package threads_test

import (
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
)

func TestAnEditNeedsANewBodyAndTheCurrentOne(t *testing.T) {
	s, ctx := storetest.Open(fixture.NewFolder(t)), t.Context()
	key, acts := s.Add("a.md", "Why?"), threads.New(s.Store, unread{})
	written, was := fixture.Must(s.Live(key)).Newest, &threads.Body{Comment: "Why?"}
	s.OK(acts.Edit(ctx, fixture.Ada, key, threads.Revise{Comment: new("Why?")}))
	if !fixture.Must(s.Live(key)).Newest.Equal(written) {
		t.Error("an edit that changes nothing wrote a record")
	}
	s.OK(acts.Edit(ctx, fixture.Ada, key, threads.Revise{Comment: new("How?"), Was: was}))
	s.Fails(acts.Edit(ctx, fixture.Ada, key, threads.Revise{Comment: new("When?"), Was: was}), "edited elsewhere")
}
