package review

import (
	"os"
	"slices"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
)

func watched(t *testing.T) (fixture, *Subscription) {
	f := newFixture(t)
	f.Watch()
	must(f.Files())
	return f, f.Subscribe()
}

func names(file string) func(Change) bool {
	return func(c Change) bool { return slices.Contains(c.Files, file) }
}

func TestHearsOfAQueueThatAnotherProcessStarts(t *testing.T) {
	for _, file := range []string{"plan.md", "docs/deep/a.md", ".github/README.md"} {
		cli := newFixture(t)
		cli.put(file, sample)
		server := cli.another()
		server.Watch()
		must(server.Files())
		sub := server.Subscribe()
		cli.comment(file, "budget")
		server.await(sub, file+" has a comment", names(file))
	}
}

func TestHearsOfAFolderThatArrivesWithItsQueue(t *testing.T) {
	elsewhere := newFixture(t)
	elsewhere.put("docs/a.md", sample)
	elsewhere.comment("docs/a.md", "budget")
	f, sub := watched(t)
	f.ok(os.Rename(elsewhere.Abs("docs"), f.Abs("docs")))
	f.await(sub, "the folder came", names("docs/a.md"))
}

func TestNoWayOfSavingFlickersToDetached(t *testing.T) {
	for name, empty := range map[string]func(f fixture){
		"rename":   func(f fixture) { f.ok(os.Rename(f.Abs("plan.md"), f.Abs("plan.md~"))) },
		"truncate": func(f fixture) { f.put("plan.md", "") },
	} {
		t.Run(name, func(t *testing.T) {
			f, sub := watched(t)
			id := f.comment("plan.md", "budget")
			s := must(f.source("plan.md"))
			s.mu.Lock() // Keeps the watcher from starting the grace period before this test looks.
			empty(f)
			s.refresh()
			held := s.text
			s.mu.Unlock()
			if held != sample {
				t.Errorf("in the middle of a save the text is %q", held)
			}
			f.put("plan.md", "Intro.\n\n"+sample)
			f.await(sub, "it was saved", func(Change) bool { return f.thread(id).Place.Range.Start == len("Intro.\n\n")+43 })

			empty(f)
			f.await(sub, "it stayed empty", func(Change) bool { return f.thread(id).Place.State == anchor.Detached })
		})
	}
}

func TestAServerAnnouncesItselfAgainWhenTheStateIsDeleted(t *testing.T) {
	server, sub := watched(t)
	id := server.comment("plan.md", "budget")
	stop := must(server.Serve("http://127.0.0.1:1"))
	cli := server.another()
	server.ok(os.Rename(server.Abs(".sidenote"), t.TempDir()+"/gone"))
	server.await(sub, "the server is back", func(Change) bool { return must(cli.Status()).ServerUp })
	if got := cli.thread(id).Place.State; got != anchor.Exact {
		t.Errorf("the comment is %s", got)
	}
	if stop(); must(cli.Status()).ServerUp {
		t.Error("a stopped server still counts")
	}
}
