package git

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Committed returns the texts that some files have in HEAD.
func (c *Checkout) Committed(files ...string) []string { return c.textsIn([]string{"HEAD"}, files) }

// In returns the texts that some files have in a commit, which may be "".
func (c *Checkout) In(commit string, files ...string) []string {
	if !isObjectName(commit) {
		return nil
	}
	return c.textsIn([]string{commit}, files)
}

// Holds reports whether a commit has a file.
func (c *Checkout) Holds(commit, file string) bool {
	return isObjectName(commit) && once(c, commit+" has "+file, func() bool {
		_, ok := c.run("", "cat-file", "-e", commit+":./"+file)
		return ok
	})
}

// Known returns the texts that some files have in HEAD, in the index, and in a merge in progress.
func (c *Checkout) Known(files ...string) []string {
	return c.textsIn([]string{"HEAD", ":0", ":3", "MERGE_HEAD"}, files)
}

// maxReflog bounds how many of HEAD's earlier commits are searched. Each costs a look-up in its tree.
const maxReflog = 2000

// Once returns the texts that some files had in a commit of HEAD's reflog, or in one made since a time on any branch.
// The second outlasts the reflog's expiry. A stash does not count.
func (c *Checkout) Once(since time.Time, files ...string) []string {
	if c.Commit == "" || len(files) == 0 {
		return nil
	}
	return once(c, fmt.Sprint("once ", since.Unix(), files), func() []string {
		commits := once(c, "reflog", func() []string {
			return c.lines("reflog", "show", "--format=%H", "--max-count="+strconv.Itoa(maxReflog), "HEAD", "--")
		})
		changed := c.lines(slices.Concat([]string{
			"--literal-pathspecs", "log", "--format=%H", "--since=" + strconv.FormatInt(since.Unix(), 10) + " +0000", "--branches", "--remotes", "HEAD", "--",
		}, files)...)
		return c.textsIn(slices.Concat([]string{"HEAD"}, commits, changed), files)
	})
}

// textsIn returns each different text that some files have in some commits.
func (c *Checkout) textsIn(commits, files []string) []string {
	var names []string
	for _, commit := range commits {
		for _, file := range files {
			names = append(names, commit+":./"+file)
		}
	}
	if c.Dir == "" || len(names) == 0 {
		return nil
	}
	request := strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "\n") + "\n"
	return once(c, "texts "+request, func() []string {
		out, _ := c.run(request, "cat-file", "--batch-check=%(objectname)")
		ids := slices.DeleteFunc(split(out, '\n'), func(line string) bool { return !isObjectName(line) })
		return slices.Collect(maps.Values(c.blobs(slices.Compact(slices.Sorted(slices.Values(ids))))))
	})
}
