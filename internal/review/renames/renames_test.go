package renames_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/renames"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/watch"
)

func TestWhichNewFileIsTheOldOne(t *testing.T) {
	const plan = fixture.Plan
	for name, c := range map[string]struct {
		added map[string]string
		want  string
	}{
		"the same text":              {map[string]string{"b.md": plan}, "b.md"},
		"edited":                     {map[string]string{"b.md": strings.Replace(plan, "small", "large", 1)}, "b.md"},
		"wrapped, with BOM and CRLF": {map[string]string{"my notes/B.MD": "\ufeff" + strings.ReplaceAll(plan, " ", "\r\n")}, "my notes/B.MD"},
		"another text":               {map[string]string{"b.md": "# Plan\n\nSomething else, of about the same length as the first one was.\n"}, ""},
		"an editor's backup":         {map[string]string{"docs/plan.md~": plan}, ""},
		"twins":                      {map[string]string{"b.md": plan, "c.md": plan}, ""},
		"the twin with its name":     {map[string]string{"b.md": plan, "new/plan.md": plan}, "new/plan.md"},
		"the twin that is unchanged": {map[string]string{"b.md": plan, "c.md": plan + "Or.\n"}, "b.md"},
	} {
		t.Run(name, func(t *testing.T) {
			f := fixture.NewFolder(t)
			f.Put("docs/plan.md", plan)
			f.Put("template.md", plan) // It was there all along, so it is no candidate.
			f.CommitAll()
			f.OK(os.Remove(f.Path("docs/plan.md")))
			for file, text := range c.added {
				f.Put(file, text)
			}
			files := tree.New(t.Context(), fixture.Must(tree.At(f.Dir)), watch.New(f.Dir, func([]string) {}))
			gone := renames.Gone{File: "docs/plan.md", Commit: git.At(f.Dir).Head()}
			if got := renames.Find(files, git.Track(f.Dir).Now(), gone)[gone.File]; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
