package store_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A repo is a repository with plan.md committed, and a store that stays open as a server's does.
type repo struct{ storetest.Store }

func newRepo(t *testing.T) repo {
	t.Parallel()
	f := fixture.NewFolder(t)
	f.Put("plan.md", fixture.Plan)
	f.CommitAll()
	return repo{storetest.Open(f)}
}

// at opens another folder of the same test, such as a clone.
func (r repo) at(dir string) repo { return repo{storetest.Open(fixture.Folder{T: r.T, Dir: dir})} }

func (r repo) clone() repo {
	dir := fixture.NewFolder(r.T).Dir
	r.Git("clone", "-q", ".", dir)
	return r.at(dir)
}

// on starts a thread on some words of a file. Its comment is those words.
func (r repo) on(file, words string) store.Key {
	r.T.Helper()
	c, text := storetest.Comment(file, words), r.Read(file)
	at := document.Range{Start: strings.Index(text, words), End: strings.Index(text, words) + len(words)}
	c.Anchor = fixture.Must(json.Marshal(fixture.Must(anchor.Describe(fixture.Must(document.Parse(document.Markdown, text)), at))))
	r.Locked(func(tx *state.Tx) error {
		fixture.Must(tx.Keep(text))
		return r.Start(tx, fixture.Ada, c)
	})
	return store.Key{File: file, ID: c.ID}
}

func (r repo) share(files ...string) {
	r.T.Helper()
	r.Locked(func(tx *state.Tx) error { _, err := r.Share(tx, fixture.Ada, files...); return err })
}

func (r repo) do(key store.Key, records func(store.Thread) []queue.Record) {
	r.T.Helper()
	t, _ := r.Follow(key)
	r.OK(r.Change(r.T.Context(), fixture.Ada, t.Key(), func(t store.Thread) ([]queue.Record, error) { return records(t), nil }))
}

func (r repo) resolve(key store.Key) { r.do(key, store.Thread.Resolution) }

func (r repo) remove(key store.Key) {
	r.do(key, func(t store.Thread) []queue.Record { return []queue.Record{t.Tombstone()} })
}

func (r repo) restore(key store.Key) {
	r.do(key, func(t store.Thread) []queue.Record { return []queue.Record{t.Restoration()} })
}

func (r repo) answer(key store.Key) {
	r.do(key, func(store.Thread) []queue.Record { return []queue.Record{reply("Yes")} })
}

func (r repo) move(from, to string) {
	r.OK(os.MkdirAll(filepath.Dir(r.Path(to)), 0o755))
	r.OK(os.Rename(r.Path(from), r.Path(to)))
}

func describe(t store.Thread) string {
	var text strings.Builder
	text.WriteString(t.File() + " " + t.Comment + strings.Repeat(" +", len(t.Replies)))
	for _, flag := range []struct {
		is   bool
		word string
	}{{t.Resolved, " resolved"}, {t.Shared, " shared"}, {t.Aside, " aside"}} {
		if flag.is {
			text.WriteString(flag.word)
		}
	}
	return text.String()
}

// has checks the threads that are not deleted: in the open store, in a new one, and in a new one asked for each file.
func (r repo) has(want ...string) {
	r.T.Helper()
	for name, read := range map[string]func(add func(store.Thread)){
		"open": func(add func(store.Thread)) {
			for _, t := range fixture.Must(r.Ever()) {
				add(t)
			}
		},
		"new": func(add func(store.Thread)) {
			for _, file := range store.FilesOf(fixture.Must(r.at(r.Dir).Ever())) {
				fixture.Must(r.at(r.Dir).On(file)).Each(add)
			}
		},
	} {
		var got []string
		read(func(t store.Thread) {
			if !t.Deleted {
				got = append(got, describe(t))
			}
		})
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
			r.T.Fatalf("in the %s store: %s", name, diff)
		}
	}
}

func TestAReviewIsPrivateUntilItIsShared(t *testing.T) {
	r := newRepo(t)
	r.answer(r.on("plan.md", "spring"))
	r.remove(r.on("plan.md", "luck"))
	if r.has("plan.md spring +"); r.Git("status", "--porcelain") != "" {
		t.Error("the review shows in git status")
	}
	r.share("plan.md")
	r.on("plan.md", "budget")
	if strings.Contains(r.Read("feedback-plan.jsonl"), `"comment":"luck"`) {
		t.Error("a deleted thread was shared")
	}
	r.Put("empty.md", "No comment yet.")
	r.share("empty.md")
	r.CommitAll()
	theirs := r.clone()
	theirs.on("plan.md", "launch")
	theirs.on("empty.md", "yet")
	theirs.has("plan.md spring + shared", "plan.md budget shared", "plan.md launch shared", "empty.md yet shared")
}

func TestAPrivateFileIsNeverSharedAndItsQueueIsNoMoreReadable(t *testing.T) {
	r := newRepo(t)
	r.Git("config", "sidenote.store", "shared")
	r.Put(".gitignore", "ignored.md\n")
	for _, file := range []string{"ignored.md", ".notes/a.md", "main.go", "mine.md"} {
		r.Put(file, "words")
		r.OK(os.Chmod(r.Path(file), 0o600))
		r.on(file, "words")
	}
	r.has("ignored.md words", ".notes/a.md words", "main.go words", "mine.md words shared")
	r.Fails(r.CheckShareable("ignored.md"), "ignored by git")
	r.Fails(r.CheckShareable(".notes/a.md"), "hidden")
	for _, log := range []string{"feedback-mine.jsonl", ".sidenote/private/feedback-ignored.md.jsonl", ".git/sidenote/main/shared/mine.md.jsonl"} {
		if mode := fixture.Must(os.Stat(r.Path(log))).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", log, mode)
		}
	}
}

func TestEverydayGitLosesNothing(t *testing.T) {
	for _, commands := range []string{"checkout .", "reset --hard", "stash -a", "clean -fdx", "stash -a; stash pop", "add -A; reset --hard; clean -fdx"} {
		t.Run(commands, func(t *testing.T) {
			r := newRepo(t)
			old := r.on("plan.md", "spring")
			r.share("plan.md")
			r.Put("docs/b.md", "one two three")
			r.Put("docs/c.md", "four")
			r.CommitAll()
			r.resolve(old)
			r.answer(r.on("plan.md", "budget"))
			r.answer(r.on("docs/b.md", "one"))
			r.remove(r.on("docs/b.md", "two"))
			r.on("docs/c.md", "four")
			r.share("docs/c.md")
			want := []string{"plan.md spring resolved shared", "plan.md budget + shared", "docs/b.md one +", "docs/c.md four shared"}
			for command := range strings.SplitSeq(commands, "; ") {
				r.Git(strings.Fields(command)...)
				r.has(want...)
			}

			// The next write puts it all back, so that the journal is needed no more.
			r.on("plan.md", "launch")
			r.on("docs/c.md", "fo")
			r.OK(os.RemoveAll(r.Path(".git/sidenote")))
			r.has(append(want, "plan.md launch shared", "docs/c.md fo shared")...)
		})
	}
}

func TestWhatACommitHeldIsSetAsideAndCanBeRestored(t *testing.T) {
	r := newRepo(t)
	key := r.on("plan.md", "spring")
	r.share("plan.md")
	r.CommitAll()
	r.Git("reset", "-q", "--hard", "HEAD~")
	r.on("plan.md", "budget")
	r.has("plan.md spring shared aside", "plan.md budget")
	r.restore(key)
	r.has("plan.md spring shared", "plan.md budget")
}

func TestWhatAColleagueResolvedStaysSoWhenTheQueueIsRemoved(t *testing.T) {
	r := newRepo(t)
	key := r.on("plan.md", "spring")
	r.share("plan.md")
	r.CommitAll()
	theirs := r.clone()
	theirs.resolve(key)
	theirs.CommitAll()
	theirs.Git("rm", "-q", "feedback-plan.jsonl")
	theirs.CommitAll()
	r.Git("pull", "-q", "--ff-only", theirs.Dir, "main")
	r.has("plan.md spring resolved shared aside")
	r.Git("reflog", "expire", "--expire=now", "--all")
	r.on("plan.md", "budget")
	if r.has("plan.md spring resolved shared aside", "plan.md budget"); r.Has("feedback-plan.jsonl") {
		t.Error("the queue came back")
	}
}

func TestEachWorktreeHasItsOwnThreadsAndARemovedOnesCanBeRestored(t *testing.T) {
	r := newRepo(t)
	r.Git("worktree", "add", "-q", "trees/x")
	tree := r.at(r.Path("trees/x"))
	key := tree.on("plan.md", "spring")
	tree.answer(key)
	tree.Git("clean", "-qfdx")
	tree.has("plan.md spring +")
	r.has()
	r.Git("worktree", "remove", "--force", "trees/x")
	r.Git("worktree", "add", "-q", "trees/x")
	r.at(r.Path("trees/x")).has("plan.md spring + aside")
	r.has("plan.md spring + aside")
	r.restore(key)
	r.has("plan.md spring +")
}

func TestTheNextWriterCopiesWhatASandboxCouldNot(t *testing.T) {
	r := newRepo(t)
	r.Put(".git/sidenote", "a file, so nothing can be written below it")
	r.Put("b.md", "one")
	r.CommitAll()
	r.on("plan.md", "spring")
	r.on("b.md", "one")
	r.share("b.md")
	r.OK(os.Remove(r.Path(".git/sidenote")))
	r.on("plan.md", "budget")
	r.Git("clean", "-qfdx")
	r.has("plan.md spring", "plan.md budget", "b.md one shared")
}

func TestTheJournalLetsGoOfWhatWasClosedLongAgo(t *testing.T) {
	r := newRepo(t)
	r.on("plan.md", "spring")
	r.resolve(r.on("plan.md", "budget"))
	r.Put("b.md", "one two")
	r.on("b.md", "one")
	r.share("b.md")
	r.CommitAll()
	r.resolve(r.on("b.md", "two"))
	r.Clock.Set(100 * 24 * time.Hour)
	r.Locked(func(tx *state.Tx) error { r.PruneJournal(tx); return nil })
	r.on("plan.md", "launch")
	kept := r.Read(".git/sidenote/main/private/plan.md.jsonl") + r.Read(".git/sidenote/main/shared/b.md.jsonl")
	for comment, stays := range map[string]bool{"spring": true, "budget": false, "one": false, "two": true} {
		if strings.Contains(kept, `"comment":"`+comment+`"`) != stays {
			t.Errorf("%s should stay in the journal: %v", comment, stays)
		}
	}
	r.has("plan.md spring", "plan.md budget resolved", "plan.md launch", "b.md one shared", "b.md two resolved shared")
}

func TestAQueueCommittedWithConflictMarkersKeepsBothSides(t *testing.T) {
	r := newRepo(t)
	key := r.on("plan.md", "spring")
	r.share("plan.md")
	r.CommitAll()
	theirs := r.clone()
	theirs.on("plan.md", "budget")
	theirs.CommitAll()
	r.answer(key)
	r.CommitAll()
	if out, err := r.TryGit("-c", "merge.conflictStyle=diff3", "pull", "--no-rebase", theirs.Dir, "main"); err == nil {
		t.Fatal("no conflict:", out)
	}
	r.CommitAll()
	r.clone().has("plan.md spring + shared", "plan.md budget shared")
}
