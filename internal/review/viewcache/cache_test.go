package viewcache_test

import (
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/viewcache"
)

func TestAViewIsTheSameUntilSomethingChanges(t *testing.T) {
	s := storetest.Open(fixture.NewFolder(t))
	s.Put("plan.md", fixture.Plan)
	texts := text.New(text.Deps{Paths: fixture.Must(tree.At(s.Dir)), FS: s.FS(), Watcher: s.Watcher, Now: time.Now, Snapshot: s.State.Snapshot})
	cache := viewcache.New(texts, git.Track(s.Dir), func(string) bool { return false })
	last := fixture.Must(cache.Get("plan.md", text.OnDisk, s.Look()))
	for _, step := range []struct {
		what  string
		do    func()
		isNew bool
	}{
		{"nothing", func() {}, false},
		{"a comment", func() { s.Add("plan.md", "Why?") }, true},
		{"a save of the same text", func() { s.Put("plan.md", fixture.Plan) }, false},
		{"an edit", func() { s.Replace("plan.md", "spring", "March") }, true},
		{"forgetting it", func() { cache.Forget("plan.md") }, true},
	} {
		step.do()
		now := fixture.Must(cache.Get("plan.md", text.OnDisk, s.Look()))
		if (now != last) != step.isNew || now.Doc.Source() != s.Read("plan.md") {
			t.Errorf("after %s the view is new: %v, and reads %q", step.what, now != last, now.Doc.Source())
		}
		last = now
	}
}
