package review_test

import (
	"os"
	"slices"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

func watched(t *testing.T) (process, *event.Subscription) {
	f := newProcess(t)
	f.Watch()
	must(f.Store.Files())
	return f, f.Events.Subscribe()
}

func names(file string) func(event.Change) bool {
	return func(c event.Change) bool { return slices.Contains(c.Files, file) }
}

func TestHearsOfAQueueThatAnotherProcessStarts(t *testing.T) {
	for _, file := range []string{"plan.md", "docs/deep/a.md", ".github/README.md"} {
		cli := newProcess(t)
		cli.Put(file, sample)
		server := cli.another()
		server.Watch()
		must(server.Store.Files())
		sub := server.Events.Subscribe()
		cli.comment(file, "budget")
		server.await(sub, file+" has a comment", names(file))
	}
}

func TestHearsOfAFolderThatArrivesWithItsQueue(t *testing.T) {
	elsewhere := newProcess(t)
	elsewhere.Put("docs/a.md", sample)
	elsewhere.comment("docs/a.md", "budget")
	must(elsewhere.Sharing.Share(t.Context(), ada, "docs/a.md"))
	f, sub := watched(t)
	f.OK(os.Rename(elsewhere.Abs("docs"), f.Abs("docs")))
	f.await(sub, "the folder came", names("docs/a.md"))
}

func TestEveryWayOfSavingIsFollowed(t *testing.T) {
	for name, empty := range map[string]func(f process){
		"rename":   func(f process) { f.OK(os.Rename(f.Abs("plan.md"), f.Abs("plan.md~"))) },
		"truncate": func(f process) { f.Put("plan.md", "") },
	} {
		t.Run(name, func(t *testing.T) {
			f, sub := watched(t)
			id := f.comment("plan.md", "budget")
			empty(f)
			f.Put("plan.md", "Intro.\n\n"+sample)
			f.await(sub, "it was saved", func(event.Change) bool { return f.thread(id).Place.Range.Start == len("Intro.\n\n")+43 })

			empty(f)
			f.await(sub, "it stayed empty", func(event.Change) bool { return f.thread(id).Place.State == anchor.Detached })
		})
	}
}

func TestAServerAnnouncesItselfAgainWhenTheStateIsDeleted(t *testing.T) {
	server, sub := watched(t)
	server.CommitAll()
	id := server.comment("plan.md", "budget")
	stop := must(server.Serve(t.Context(), "http://127.0.0.1:1"))
	cli := server.another()
	server.OK(os.Rename(server.Abs(".sidenote"), t.TempDir()+"/gone"))
	server.await(sub, "the server is back", func(event.Change) bool { return must(cli.Runs.Status()).ServerUp })
	if got := cli.thread(id).Place.State; got != anchor.Exact {
		t.Errorf("the comment is %s", got)
	}
	if stop(); must(cli.Runs.Status()).ServerUp {
		t.Error("a stopped server still counts")
	}
}

func TestHearsOfAStateFolderThatArrivesWhole(t *testing.T) {
	elsewhere := newProcess(t)
	defer must(elsewhere.Serve(t.Context(), "http://127.0.0.1:1"))()
	f, sub := watched(t)
	must(f.View("plan.md"))
	f.Put("plan.md", "Saved.\n")
	f.await(sub, "the watch has settled", names("plan.md"))
	f.OK(os.Rename(elsewhere.Abs(".sidenote"), f.Abs(".sidenote")))
	f.await(sub, "a server is up", func(c event.Change) bool { return c.Runs && must(f.Runs.Status()).ServerUp })
}
