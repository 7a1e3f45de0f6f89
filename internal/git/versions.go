package git

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// maxChanges bounds how many of a file's changes are looked through.
	maxChanges = 500
	// blobsAtOnce bounds how many of its texts are in memory.
	blobsAtOnce = 16
)

// Versions yields texts that a file has had, the likeliest first: those in some commits and in HEAD, then those on each
// side of every change since a time, under its earlier names too. It asks git only for as many as are taken.
func (c *Checkout) Versions(file string, commits []string, since time.Time) iter.Seq[string] {
	return func(yield func(string) bool) {
		each := func(names []string) bool {
			for some := range slices.Chunk(names, blobsAtOnce) {
				for _, text := range c.blobs(some) {
					if !yield(text) {
						return false
					}
				}
			}
			return true
		}
		names := []string{"HEAD:./" + file}
		for _, commit := range commits {
			if isObjectName(commit) && commit != c.Commit {
				names = append(names, commit+":./"+file)
			}
		}
		if c.Commit == "" || !each(names) {
			return
		}
		var ids []string
		for _, line := range slices.Backward(c.lines(
			"--literal-pathspecs", "log", "--follow", "--raw", "--no-abbrev", "--no-ext-diff", "--format=", "--max-count="+strconv.Itoa(maxChanges),
			"--since="+strconv.FormatInt(since.Unix(), 10)+" +0000", "HEAD", "--", file,
		)) {
			if fields := strings.Fields(line); len(fields) > 4 { // :MODE MODE OLD NEW STATUS
				ids = append(ids, fields[2], fields[3])
			}
		}
		each(slices.Compact(ids))
	}
}
