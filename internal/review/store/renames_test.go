package store_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
)

func TestThreadsFollowARename(t *testing.T) {
	edit := func(r repo, file string) {
		r.Put(file, strings.Replace(r.Read(file), "with luck", "or in summer", 1)+"\nOne more line.\n")
	}
	for name, rename := range map[string]func(r repo){
		"git mv":   func(r repo) { r.OK(os.Mkdir(r.Path("new"), 0o755)); r.Git("mv", "docs/a.md", "new/b.md") },
		"plain mv": func(r repo) { r.move("docs/a.md", "new/b.md") },
		"with edits, and then clean": func(r repo) {
			r.move("docs/a.md", "new/b.md")
			edit(r, "new/b.md")
			r.CommitAll()
			r.Git("clean", "-qfdx")
		},
		"twice, with the folder": func(r repo) {
			r.move("docs", "new")
			r.CommitAll()
			r.move("new/a.md", "new/b.md")
		},
		"pulled": func(r repo) {
			theirs := r.clone()
			theirs.move("docs/a.md", "new/b.md")
			edit(theirs, "new/b.md")
			theirs.CommitAll()
			r.Git("pull", "-q", "--ff-only", theirs.Dir, "main")
		},
	} {
		for _, shared := range []string{"", " shared"} {
			t.Run(name+shared, func(t *testing.T) {
				r := newRepo(t)
				r.move("plan.md", "docs/a.md")
				if r.CommitAll(); shared != "" {
					r.share("docs/a.md")
				}
				key := r.on("docs/a.md", "budget")
				r.CommitAll()
				rename(r)
				r.has("new/b.md budget" + shared)

				// Once a write has recorded it, neither the text nor the old name matters.
				r.answer(key)
				r.Put("new/b.md", "Quite another text.")
				r.Put("docs/a.md", fixture.Plan)
				r.on("new/b.md", "Quite")
				r.has("new/b.md budget +"+shared, "new/b.md Quite"+shared)
			})
		}
	}
}

func TestSwitchingBackStrandsNothing(t *testing.T) {
	r := newRepo(t)
	key := r.on("plan.md", "budget")
	r.Git("checkout", "-qb", "renamed")
	r.Git("mv", "plan.md", "road.md")
	r.CommitAll()
	r.answer(key)
	r.Git("checkout", "-q", "main")
	r.has("plan.md budget +")
	r.answer(key)
	r.Git("checkout", "-q", "renamed")
	r.has("road.md budget + +")
}

func TestNoRenameIsGuessed(t *testing.T) {
	for name, change := range map[string]func(r repo){
		"a copy": func(r repo) { r.Put("copy.md", fixture.Plan) },
		"two that fit": func(r repo) {
			r.Put("one.md", fixture.Plan)
			r.move("plan.md", "two.md")
		},
		"an editor's backup":            func(r repo) { r.move("plan.md", "plan.md~") },
		"a twin that was there already": func(r repo) { r.Git("rm", "-q", "plan.md") },
		"the twin's rename": func(r repo) {
			r.Git("rm", "-q", "plan.md")
			r.Git("mv", "twin.md", "other.md")
		},
		"another text": func(r repo) {
			r.Git("rm", "-q", "plan.md")
			r.Put("new.md", "# Plan\n\nThe budget is all that this has in common.\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.Put("twin.md", strings.Replace(fixture.Plan, "spring", "autumn", 1))
			r.CommitAll()
			r.on("plan.md", "budget")
			change(r)
			r.has("plan.md budget")
		})
	}
}

func TestARenameOutsideARepository(t *testing.T) {
	r := repo{storetest.Open(fixture.NewFolder(t))}
	r.Put("docs/a.md", fixture.Plan)
	r.on("docs/a.md", "budget")
	r.move("docs", "old/docs")
	r.has("old/docs/a.md budget")
}

func TestAPrivateThreadStaysPrivateOnASharedFile(t *testing.T) {
	r := newRepo(t)
	r.Put("b.md", "one")
	r.share("b.md")
	thread := fixture.Must(r.Live(r.on("plan.md", "budget")))
	r.Locked(func(tx *state.Tx) error { return r.Move(tx, fixture.Ada, thread, "b.md", nil, thread.Restoration()) })
	if r.has("b.md budget"); strings.Contains(r.Read("feedback-b.jsonl"), "budget") {
		t.Error("it was shared")
	}
}
