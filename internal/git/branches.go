package git

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Unmerged returns the tip of a branch that exists, and whose work HEAD lacks. It returns "" for the branch that is
// checked out, for one that was merged in any way, and for all while HEAD is detached.
func (c *Checkout) Unmerged(branch string) (tip string) {
	if c.Branch == "" || c.Commit == "" || branch == "" || branch == c.Branch {
		return ""
	}
	tips := once(c, "unmerged", func() map[string]string {
		tips := map[string]string{}
		for _, line := range c.lines("for-each-ref", "--no-merged=HEAD", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads") {
			tip, name, _ := strings.Cut(line, " ")
			tips[name] = tip
		}
		return tips
	})
	if tip = tips[branch]; tip == "" || once(c, "squashed "+tip, func() bool { return c.hasWorkOf(tip) }) {
		return ""
	}
	return tip
}

const (
	// squashedShare is how many of a branch's changed lines HEAD must have changed too, for the branch to count as merged.
	// Less than all allows for a conflict. Much less, and a branch that shares some work with ours would count.
	squashedShare = 0.9
	// maxCompared and maxSearched bound the files and commits that are read to find out.
	maxCompared = 50
	maxSearched = 500
)

// hasWorkOf reports whether a branch's changes reached HEAD or the index in other commits, as by a squash or a rebase.
func (c *Checkout) hasWorkOf(tip string) bool {
	base := c.line("merge-base", "HEAD", tip)
	if base == "" {
		return false
	}
	out, _ := c.run("", "diff", "--name-only", "--no-renames", "-z", base, tip, "--")
	files := split(out, 0)
	changes := func(args ...string) map[string]bool {
		plain := []string{"--patch", "--unified=0", "--no-color", "--no-renames", "--no-ext-diff", "--no-textconv", "--"}
		changed := map[string]bool{}
		for _, line := range c.lines(slices.Concat([]string{"--literal-pathspecs"}, args, plain, files[:min(len(files), maxCompared)])...) {
			isHeader := strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ")
			if line = strings.TrimRight(line, " \t\r"); len(line) > 1 && (line[0] == '+' || line[0] == '-') && !isHeader {
				changed[line] = true
			}
		}
		return changed
	}
	theirs := changes("diff", base, tip)
	if len(theirs) == 0 {
		return false
	}
	ours := changes("log", "--format=", "--max-count="+strconv.Itoa(maxSearched), base+"..HEAD")
	maps.Copy(ours, changes("diff", "--cached"))
	all := len(theirs)
	maps.DeleteFunc(theirs, func(line string, _ bool) bool { return !ours[line] })
	return float64(len(theirs)) >= squashedShare*float64(all)
}

// Lacks reports whether the branch that is checked out has never had a commit. It had one that it lost to an amend or a
// rebase.
func (c *Checkout) Lacks(commit string) bool {
	return isObjectName(commit) && once(c, "lacks "+commit, func() bool {
		had := once(c, "branch's reflog", func() []string {
			return c.lines("reflog", "show", "--format=%H", "--max-count="+strconv.Itoa(maxMoves), "refs/heads/"+c.Branch, "--")
		})
		out, _ := c.run(commit+"\n^"+strings.Join(append([]string{"HEAD"}, had...), "\n^")+"\n", "rev-list", "--max-count=1", "--stdin")
		return out != ""
	})
}
