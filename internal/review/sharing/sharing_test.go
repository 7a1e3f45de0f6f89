package sharing_test

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/sharing"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
)

func TestOnlyMissingAttributesAreAdded(t *testing.T) {
	for before, added := range map[string]string{
		"":                          sharing.Attributes + "\n",
		"*.png binary\r\n*.md text": "\r\n" + sharing.Attributes + "\r\n",
		"\ufefffeedback-*.jsonl merge=union -linguist-generated\n": "feedback-*.jsonl text eol=lf\n",
	} {
		if got := sharing.WithAttributes(before); got != before+added || sharing.WithAttributes(got) != got {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestSharingNamesTheLineThatKeepsQueuesOutOfASite(t *testing.T) {
	s := storetest.Open(fixture.NewFolder(t))
	for _, file := range []string{"web/mkdocs.yml", "web/docs/deep/a.md", "app/public/b.html", "c.md"} {
		s.Put(file, "text")
	}
	share := sharing.New(sharing.Deps{FS: s.FS(), State: s.State, Store: s.Store, Git: git.Track(s.Dir)})
	expect := func(file, want string) {
		t.Helper()
		if notice := share.Notice(file); !strings.Contains(notice[len(notice)-1], want) {
			t.Errorf("%s: %q", file, notice)
		}
	}
	expect("web/docs/deep/a.md", "web/mkdocs.yml keeps them out with the line: exclude_docs: feedback-*.jsonl")
	expect("app/public/b.html", "all that is in app/public")
	expect("c.md", "name and email address")
	s.Put("web/mkdocs.yml", "exclude_docs: feedback-*.jsonl")
	expect("web/docs/deep/a.md", "name and email address")
	_, err := share.Share(t.Context(), store.Agent, "c.md")
	s.Fails(err, "only a person")
}
