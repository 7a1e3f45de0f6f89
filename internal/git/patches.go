package git

import "slices"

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
