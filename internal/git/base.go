package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Base is the commit that a change is compared with.
type Base struct {
	// Commit is empty before the repository's first. Every file is then new.
	Commit string
	// Name is what a person calls it: "main", or "HEAD" when the change is what is uncommitted.
	Name string
}

// ErrNoRepository is the answer for a change in a folder that git does not know.
var ErrNoRepository = errors.New("this folder is not in a git repository, so it has no change to review")

// Base returns the merge base of HEAD and a revision. Without one it takes the default branch, and on that branch HEAD.
// During a merge, what is being merged in counts as part of HEAD.
func (c *Checkout) Base(rev string) (Base, error) {
	if c.Dir == "" {
		return Base{}, ErrNoRepository
	}
	if rev == "HEAD" || rev == "" && c.Commit == "" {
		return Base{c.Commit, "HEAD"}, nil
	}
	var tips []string
	if rev == "" {
		if rev, tips = c.defaultBranch(); rev == c.Branch || len(tips) == 0 {
			return Base{c.Commit, "HEAD"}, nil
		}
	} else if tips = c.lines("rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}"); len(tips) != 1 || !isObjectName(tips[0]) {
		return Base{}, fmt.Errorf("the base %q is not a branch, tag or commit of this repository%s", rev, c.shallowHint())
	}
	ours := []string{"HEAD"}
	if len(c.lines("rev-parse", "--verify", "--quiet", "MERGE_HEAD")) > 0 {
		ours = append(ours, "MERGE_HEAD")
	}
	var forks []string
	for _, tip := range tips {
		forks = append(forks, c.lines(slices.Concat([]string{"merge-base", tip}, ours)...)...)
	}
	// A local branch may be behind its remote or ahead of it. The later fork leaves out the most of other people's work.
	if forks = slices.Compact(forks); len(forks) > 1 {
		forks = c.lines(append([]string{"merge-base", "--independent"}, forks...)...)
	}
	if len(forks) == 0 {
		return Base{}, fmt.Errorf("HEAD and %s have no commit in common%s", rev, c.shallowHint())
	}
	return Base{forks[0], rev}, nil
}

func (c *Checkout) shallowHint() string {
	if _, err := os.Stat(filepath.Join(c.Common, "shallow")); err != nil {
		return ""
	}
	return "; this is a shallow clone, so run `git fetch --unshallow`, or give another base"
}

// defaultBranch returns the default branch's name, and the different commits that it is at here and on its remote.
func (c *Checkout) defaultBranch() (name string, tips []string) {
	commits, heads := map[string]string{}, map[string]string{} // each ref's commit, and each remote's default branch
	remotes := []string{"upstream", "origin"}
	for _, line := range c.lines("for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes") {
		ref, rest, _ := strings.Cut(line, " ")
		commit, target, _ := strings.Cut(rest, " ")
		commits[ref] = commit
		if remote, isHead := strings.CutSuffix(strings.TrimPrefix(ref, "refs/remotes/"), "/HEAD"); isHead && target != "" {
			heads[remote] = strings.TrimPrefix(target, "refs/remotes/"+remote+"/")
			remotes = append(remotes, remote)
		}
	}
	tipsOf := func(branch string) []string {
		found := []string{commits["refs/heads/"+branch]}
		for _, remote := range remotes {
			found = append(found, commits["refs/remotes/"+remote+"/"+branch])
		}
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(found))), func(commit string) bool { return commit == "" })
	}
	var names []string
	for _, remote := range remotes {
		names = append(names, heads[remote])
	}
	for _, name := range append(names, "main", "master") {
		if tips := tipsOf(name); len(tips) > 0 {
			return name, tips
		}
	}
	for _, name := range []string{c.Setting("init.defaultBranch"), "trunk", "develop", c.firstBranch()} {
		if tips := tipsOf(name); len(tips) > 0 {
			return name, tips
		}
	}
	return "", nil
}

// firstBranch returns the branch that the repository began on, as far back as its reflog goes.
func (c *Checkout) firstBranch() (name string) {
	for _, move := range c.lines("reflog", "show", "--format=%gs", "main-worktree/HEAD", "--") {
		if rest, ok := strings.CutPrefix(move, "checkout: moving from "); ok {
			name, _, _ = strings.Cut(rest, " ")
		}
	}
	return cmp.Or(name, c.line("symbolic-ref", "--quiet", "--short", "main-worktree/HEAD"))
}

// Parting returns the commit at which a commit left the first of some others that the repository holds, or "". The
// others are object names or whole names of refs.
func (r Repo) Parting(commit string, others ...string) string {
	for _, other := range others {
		if !isObjectName(commit) || !isObjectName(other) && !strings.HasPrefix(other, "refs/") {
			continue
		}
		if found := r.lines("merge-base", commit, other); len(found) == 1 {
			return found[0]
		}
	}
	return ""
}
