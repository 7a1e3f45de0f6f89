package git

import (
	"cmp"
	"strconv"
	"strings"
)

// Texts returns a file as each of some commits holds it. A commit that lacks the file is not in the result. No filter
// is run, so line ends are as they were committed.
func (r Repo) Texts(file string, commits ...string) map[string]string {
	names := make([]string, len(commits))
	for i, commit := range commits {
		names[i] = cmp.Or(commit, "refs/none") + ":./" + file // With no commit, git would read the index.
	}
	texts := map[string]string{}
	for i, text := range r.blobs(names) {
		texts[commits[i]] = text
	}
	return texts
}

// blobs reads objects in one call, and returns those that are files, by their index in names.
func (r Repo) blobs(names []string) map[int]string {
	found := map[int]string{}
	if len(names) == 0 || strings.ContainsAny(strings.Join(names, ""), "\r\n") {
		return found
	}
	out, _ := r.run(strings.Join(names, "\n")+"\n", "cat-file", "--batch=%(objecttype) %(objectsize)")
	for i := range names {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		kind, digits, _ := strings.Cut(header, " ")
		size, err := strconv.Atoi(digits)
		if err != nil || size >= len(out) {
			continue // "NAME missing"
		}
		if kind == "blob" {
			found[i] = out[:size]
		}
		out = out[size+1:]
	}
	return found
}
