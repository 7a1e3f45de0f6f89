package git

import (
	"slices"
	"strings"
)

// A Difference is the files that have come and gone since a commit, staged or not.
type Difference struct {
	Base           string // "" if no commit was found to compare with: every file is then new
	Added, Deleted []string
}

// lastWith returns a commit from when a file was still there: the one given if that has it, else HEAD, else the one before
// its deletion. For a file that was never committed it is the one given, or HEAD.
func (c *Checkout) lastWith(commit, file string) string {
	if !c.Has(commit) {
		commit = c.Commit
	}
	texts := c.Texts(file, commit, c.Commit)
	for _, candidate := range []string{commit, c.Commit} {
		if _, has := texts[candidate]; has {
			return candidate
		}
	}
	for _, parents := range c.lines("--literal-pathspecs", "log", "--max-count=1", "--diff-filter=D", "--no-renames", "--format=%P", "HEAD", "--", file) {
		commit, _, _ = strings.Cut(parents, " ")
	}
	return commit
}

// Since compares the worktree with the last state in which it had a file. commit, if known, was checked out then. now
// is the result of [Repo.Present].
func (c *Checkout) Since(commit, file string, now []string) Difference {
	base := c.lastWith(commit, file)
	d := Difference{Base: base}
	var before []string
	if base != "" {
		before = once(c, "files of "+base, func() []string {
			out, _ := c.run("", "ls-tree", "-r", "-z", "--name-only", base)
			return slices.Sorted(slices.Values(split(out, 0)))
		})
	}
	for _, name := range now {
		if !has(before, name) {
			d.Added = append(d.Added, name)
		}
	}
	for _, name := range before {
		if !has(now, name) {
			d.Deleted = append(d.Deleted, name)
		}
	}
	return d
}
