package names_test

import (
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/names"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
)

func TestLookup(t *testing.T) {
	s := storetest.Open(fixture.NewFolder(t))
	marked, numbered, copied := store.Key{File: "a.md", ID: "abc"}, store.Key{File: "a.md", ID: "01f"}, store.Key{File: "b.md", ID: "abd"}
	for _, key := range []store.Key{marked, numbered, copied, {File: "a.md", ID: copied.ID}} {
		s.Put(key.File, fixture.Plan)
		c := storetest.Comment(key.File, "Why?")
		c.ID = key.ID
		s.Locked(func(tx *state.Tx) error { return s.Start(tx, fixture.Ada, c) })
	}
	n := names.New(s.Store, func(ref string) (*runs.Mark, error) {
		if ref != "01" {
			return nil, nil
		}
		return &runs.Mark{Ref: ref, File: marked.File, Thread: marked.ID}, nil
	})
	for typed, want := range map[[2]string]store.Key{{"abc"}: marked, {"0"}: numbered, {"01"}: marked, {"abd", "b.md"}: copied} {
		if got, err := n.Lookup(typed[0], typed[1]); got != want {
			t.Errorf("%q is %v, %v; want %v", typed, got, err, want)
		}
	}
	for typed, refusal := range map[[2]string]string{
		{"ab"}: "3 comments", {"abd"}: "choose one with --in", {"01", "b.md"}: "is in a.md", {"x"}: "no comment has", {""}: "no comment has",
	} {
		_, err := n.Lookup(typed[0], typed[1])
		s.Fails(err, refusal)
	}
}
