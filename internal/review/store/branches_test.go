package store_test

import (
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
)

// onBranch returns a repository on the branch "work", with one thread on text that a commit there has added.
func onBranch(t *testing.T) repo {
	r := newRepo(t)
	r.Git("checkout", "-qb", "work")
	r.Put("plan.md", fixture.Plan+"\nA paragraph of the branch.\n")
	r.CommitAll()
	r.on("plan.md", "paragraph")
	return r
}

func (r repo) commitOnMain() {
	r.Git("checkout", "-q", "main")
	r.Put("plan.md", "Intro.\n\n"+fixture.Plan)
	r.CommitAll()
}

func TestAnotherBranchsThreadsAreSetAside(t *testing.T) {
	r := newRepo(t)
	r.on("plan.md", "spring")
	r.Git("checkout", "-qb", "work")
	r.Put("plan.md", fixture.Plan+"\nWritten but not yet committed.\n")
	r.on("plan.md", "not yet committed")
	r.CommitAll()
	key := r.on("plan.md", "budget")
	r.Git("checkout", "-q", "main")
	r.has("plan.md spring", "plan.md not yet committed aside", "plan.md budget aside")
	r.share("plan.md")
	r.restore(key)
	r.has("plan.md spring shared", "plan.md not yet committed aside", "plan.md budget")
	r.Git("checkout", "-q", "work")
	r.has("plan.md spring shared", "plan.md not yet committed", "plan.md budget")
}

func TestNothingThatBelongsHereIsSetAside(t *testing.T) {
	for name, work := range map[string]func(r repo){
		"a new branch": func(r repo) { r.Git("checkout", "-qb", "next") },
		"an amend":     func(r repo) { r.Git("commit", "-q", "--amend", "-m", "Other") },
		"an amend on a new branch": func(r repo) {
			r.Git("checkout", "-qb", "next")
			r.Replace("plan.md", "A paragraph of the branch", "All rewritten")
			r.Git("commit", "-qa", "--amend", "-m", "Other")
		},
		"a rebase": func(r repo) { r.commitOnMain(); r.Git("rebase", "-q", "main", "work") },
		"a merge":  func(r repo) { r.commitOnMain(); r.Git("merge", "-q", "work") },
		"a squash merge": func(r repo) {
			r.commitOnMain()
			r.Git("merge", "-q", "--squash", "work")
			r.has("plan.md paragraph")
			r.CommitAll()
			r.Replace("plan.md", "A paragraph", "A passage")
			r.CommitAll()
		},
		"a detached HEAD":  func(r repo) { r.Git("checkout", "-q", "--detach", "main") },
		"a deleted branch": func(r repo) { r.commitOnMain(); r.has("plan.md paragraph aside"); r.Git("branch", "-qD", "work") },
	} {
		t.Run(name, func(t *testing.T) {
			r := onBranch(t)
			work(r)
			r.has("plan.md paragraph")
		})
	}
}
