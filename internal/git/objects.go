package git

import (
	"bufio"
	"cmp"
	"io"
	"slices"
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

// TextsOf returns the texts that some files have in one commit.
func (r Repo) TextsOf(commit string, files ...string) map[string]string {
	texts := map[string]string{}
	if !isObjectName(commit) {
		return texts
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = commit + ":./" + file
	}
	for i, text := range r.blobs(names) {
		texts[files[i]] = text
	}
	return texts
}

// isObjectName reports whether a text is a whole hash. Nothing else from a queue is ever put on git's command line.
func isObjectName(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// maxBlob is the largest text that is read unasked. It is that of a queue, the largest file that Sidenote reads.
const maxBlob = 256 << 20

// blobs returns those of some objects that are files of at most maxBlob bytes, by their index in names.
func (r Repo) blobs(names []string) map[int]string {
	texts := map[int]string{}
	_ = r.readBlobs(names, func(_, size int) bool { return size <= maxBlob }, func(i int, text string) { texts[i] = text })
	return texts
}

// Blobs reads objects in one call, and gives each that is there to found. wanted is asked first, with the object's size.
func (r Repo) Blobs(objects []string, wanted func(object string, size int) bool, found func(object, text string)) error {
	objects = slices.DeleteFunc(slices.Clone(objects), func(object string) bool { return !isObjectName(object) })
	return r.readBlobs(objects, func(i, size int) bool { return wanted(objects[i], size) }, func(i int, text string) { found(objects[i], text) })
}

// readBlobs is Blobs for names of any form, such as "HEAD:./plan.md". What is not wanted takes no memory.
func (r Repo) readBlobs(names []string, wanted func(i, size int) bool, found func(i int, text string)) error {
	if len(names) == 0 || strings.ContainsAny(strings.Join(names, ""), "\r\n") {
		return nil
	}
	cmd := r.command(strings.Join(names, "\n")+"\n", "cat-file", "--buffer", "--batch=%(objecttype) %(objectsize)")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	out := bufio.NewReaderSize(pipe, 64<<10)
	for i := range names {
		header, _ := out.ReadString('\n') // Wait reports what went wrong.
		kind, digits, _ := strings.Cut(strings.TrimSpace(header), " ")
		size, err := strconv.Atoi(digits)
		if err != nil {
			continue // "NAME missing"
		}
		if kind != "blob" || !wanted(i, size) {
			_, _ = out.Discard(size + 1)
			continue
		}
		text := make([]byte, size+1)
		if _, err := io.ReadFull(out, text); err == nil {
			found(i, string(text[:size]))
		}
	}
	return cmd.Wait()
}

// Has reports whether the repository holds a commit.
func (r Repo) Has(commit string) bool {
	if !isObjectName(commit) {
		return false
	}
	_, ok := r.run("", "cat-file", "-e", commit+"^{commit}")
	return ok
}
