package renames

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	// enough is the share of text that a renamed file must have kept. It is git's own default.
	enough = 0.5
	// margin is how much better the best fit must be than the next. Less, and one edited word would choose between twins.
	margin = 0.05
	// maxCandidates bounds the files that are read, and maxRivals the deleted files that are compared with them.
	maxCandidates = 2000
	maxRivals     = 200
)

// A Gone is a file that no longer exists, with all that is known of it.
type Gone struct {
	File string
	// Names are any other names that it has had.
	Names []string
	// Texts are some of its revisions. Revisions are the hashes of some whose text is lost.
	Texts, Revisions []string
	// Commit is what was checked out when it was last known to exist, at Seen. Either may be unset.
	Commit string
	Seen   time.Time
}

// A pair is a file that has gone and one that has come, and how alike they are.
type pair struct {
	from, to string
	score    float64
}

// Find returns the new names of those files that have one.
func Find(files *tree.Tree, c *git.Checkout, gone ...Gone) map[string]string {
	f := finder{files: files, checkout: c, read: map[string]*profile{}}
	f.present = sync.OnceValue(func() (present []string) {
		if c.Dir != "" {
			return c.Present()
		}
		_ = files.Walk(".", func(file string) { present = append(present, file) }) // What cannot be read is no candidate.
		return present
	})
	var pairs []pair
	for _, g := range gone {
		pairs = append(pairs, f.pairs(g)...)
	}
	found := map[string]string{}
	for _, p := range pairs {
		isRival := func(q pair) bool { return (q.from == p.from) != (q.to == p.to) && !p.beats(q) }
		if slices.ContainsFunc(gone, func(g Gone) bool { return g.File == p.from }) && !slices.ContainsFunc(pairs, isRival) {
			found[p.from] = p.to
		}
	}
	return found
}

// beats reports whether a pair is clearly the better of two. Between twins, a name that was kept decides, as when a
// folder is moved.
func (p pair) beats(q pair) bool {
	if math.Abs(p.score-q.score) >= margin || (p.score == 1) != (q.score == 1) {
		return p.score > q.score
	}
	return sharedTail(p.from, p.to) > sharedTail(q.from, q.to)
}

// sharedTail counts the last steps that two paths have in common.
func sharedTail(a, b string) (steps int) {
	for ; a != "." && b != "." && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
		steps++
	}
	return steps
}

type finder struct {
	files    *tree.Tree
	checkout *git.Checkout
	read     map[string]*profile
	present  func() []string
}

// pairs returns the new files that are like one that has gone, and the other deleted files that are like those.
func (f finder) pairs(g Gone) (pairs []pair) {
	d := f.difference(g)
	candidates := slices.DeleteFunc(slices.Clone(d.Added), func(file string) bool { return !f.couldBe(file, g) })
	if len(candidates) == 0 {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return sharedTail(b, g.File) - sharedTail(a, g.File) })
	texts, names := slices.Clone(g.Texts), slices.Compact(slices.Sorted(slices.Values(append([]string{g.File}, g.Names...))))
	for _, name := range names {
		texts = slices.AppendSeq(texts, maps.Values(f.checkout.Texts(name, cmp.Or(d.Base, "HEAD"), "HEAD", ":0")))
	}
	var was []*profile
	for _, text := range texts {
		was = append(was, profileOf(text))
	}
	for _, file := range candidates[:min(len(candidates), maxCandidates)] {
		now, score := f.profile(file), 0.0
		for _, old := range was {
			score = max(score, old.likeness(now))
		}
		if now.size > 0 && slices.Contains(g.Revisions, now.revision) {
			score = 1
		}
		if score >= enough {
			pairs = append(pairs, pair{g.File, file, score})
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	rivals := slices.DeleteFunc(slices.Clone(d.Deleted), func(file string) bool { return slices.Contains(names, file) || !sameKind(file, g.File) })
	// If the base lacks this file, a deleted one may be its own earlier name. That one must then fit better to count.
	own, inBase := pairs, slices.Contains(d.Deleted, g.File)
	for file, text := range f.checkout.TextsOf(d.Base, rivals[:min(len(rivals), maxRivals)]...) {
		old := profileOf(text)
		for _, p := range own {
			if score := old.likeness(f.profile(p.to)); score >= enough && (inBase || score > p.score) {
				pairs = append(pairs, pair{file, p.to, score})
			}
		}
	}
	return pairs
}

// difference returns what has come and gone since a file was last there.
func (f finder) difference(g Gone) git.Difference {
	if f.checkout.Dir == "" {
		return git.Difference{Added: f.present()} // Outside a repository any file may be new.
	}
	return f.checkout.Since(g.Commit, g.File, f.present())
}

// clockSlack allows for a file system whose clock runs in steps.
const clockSlack = 20 * time.Millisecond

// couldBe reports whether a file can be the new name of one that has gone. One that has lain untouched since they were
// both there cannot, unless it has the same base name: moving a folder does not touch the files in it.
func (f finder) couldBe(file string, g Gone) bool {
	if !sameKind(file, g.File) || !tree.IsDocument(file) || queue.IsLog(path.Base(file)) {
		return false
	}
	touched, known := disk.Touched(f.files.Abs(file))
	if known && sharedTail(file, g.File) > 0 {
		for dir := path.Dir(file); dir != "." && touched.Before(g.Seen); dir = path.Dir(dir) {
			touched, _ = disk.Touched(f.files.Abs(dir))
		}
	}
	return !known || !touched.Add(clockSlack).Before(g.Seen)
}

// sameKind keeps an editor's backup, such as plan.md~, from passing for the file.
func sameKind(a, b string) bool {
	format := document.FormatOf(a)
	return format == document.FormatOf(b) && (format != document.Plain || strings.EqualFold(path.Ext(a), path.Ext(b)))
}

func (f finder) profile(file string) *profile {
	if f.read[file] == nil {
		var data []byte
		if info, err := os.Lstat(f.files.Abs(file)); err == nil && info.Mode().IsRegular() && info.Size() <= document.MaxSize {
			data, _ = os.ReadFile(f.files.Abs(file)) // What cannot be read is like nothing.
		}
		f.read[file] = profileOf(string(data))
	}
	return f.read[file]
}
