package people_test

import (
	"slices"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/people"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestEachPersonCanBeMentionedOnce(t *testing.T) {
	f := fixture.NewFolder(t)
	f.Put("plan.md", fixture.Plan)
	f.CommitAll() // as Ada, who also comments
	f.Git("config", "user.name", "bo")
	f.Git("config", "user.email", "bo@example.com")
	s := storetest.Open(f)
	s.Say(s.Add("plan.md", "Why?"), queue.Record{Kind: queue.KindReply, Comment: new("So."), Author: &queue.Author{Name: "Cy", Kind: queue.Human}})

	want := []queue.Mention{{Label: "Ada", Email: "ada@example.com"}, {Label: "bo", Email: "bo@example.com"}, {Label: "Cy", Email: "cy" + queue.NoMail}}
	if got := people.New(git.At(f.Dir), s.Store).Mentionable(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
