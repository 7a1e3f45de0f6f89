package git

import (
	"slices"
	"strings"
)

// A Remote is another repository that this one fetches from.
type Remote struct{ Name, URL string }

// Remotes returns the remotes, each with the address that is configured for it and the one that insteadOf makes of that.
func (r Repo) Remotes() (remotes []Remote) {
	for _, line := range r.lines("config", "--get-regexp", `^remote\..*\.url$`) {
		key, url, _ := strings.Cut(line, " ")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		remotes = append(remotes, Remote{name, url}, Remote{name, strings.Join(r.lines("remote", "get-url", "--", name), "")})
	}
	return slices.Compact(remotes)
}

// Has reports whether the repository holds a commit.
func (r Repo) Has(commit string) bool {
	if !isObjectName(commit) {
		return false
	}
	_, ok := r.run("", "cat-file", "-e", commit+"^{commit}")
	return ok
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

// A Patch is how one file differs between two commits.
type Patch struct {
	OldFile string
	// Text is a unified diff with three lines of context. It has no hunk for a binary file.
	Text string
}

// Patches returns the files that differ between two commits, as a code host shows them, by their new names. Only those
// that are wanted have their Text.
func (r Repo) Patches(from, to string, wanted func(file string) bool) map[string]Patch {
	diff := []string{"--literal-pathspecs", "diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"}
	out, _ := r.run("", slices.Concat(diff, []string{"--name-status", "-z", from, to, "--"})...)
	patches := map[string]Patch{}
	for fields := split(out, 0); len(fields) >= 2; {
		old, file, used := fields[1], fields[1], 2
		if fields[0][0] == 'R' && len(fields) > 2 {
			file, used = fields[2], 3
		}
		patch := Patch{OldFile: old}
		if fields = fields[used:]; wanted(file) {
			patch.Text, _ = r.run("", slices.Concat(diff, []string{"--unified=3", from, to, "--", old, file})...)
		}
		patches[file] = patch
	}
	return patches
}
