package store

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// sharedLogs returns the paths that a document's shared queue can have.
func sharedLogs(home string) (paths []string) {
	for _, name := range queue.LogNames(path.Base(home)) {
		paths = append(paths, path.Join(path.Dir(home), name))
	}
	return paths
}

// eachLine calls f for each different line of some queues' texts.
func eachLine(texts []string, f func(raw []byte)) {
	seen := map[string]bool{}
	for _, text := range texts {
		for raw := range strings.Lines(text) {
			if !seen[raw] {
				seen[raw] = true
				f(queue.Trim([]byte(raw)))
			}
		}
	}
}

// A standing says where a thread's first record is to be found.
type standing struct {
	shared bool
	in     whereabouts // of its copies, the one nearest to a queue
}

// judgeStrays is for a file with lines that only a journal has. It returns the threads to set aside: those of a removed
// worktree, and those of a discarded commit.
func (p *pass) judgeStrays(file string, f *filed) (aside map[string]bool) {
	standings := make(map[string]standing, len(f.lines))
	for _, l := range f.lines {
		if !l.startsThread() {
			continue
		}
		s, seen := standings[l.ID]
		if !seen || l.in < s.in {
			s.in = l.in
		}
		s.shared = s.shared || l.shared
		standings[l.ID] = s
	}
	// If this worktree has the thread too, a removed worktree's lines for it were thrown away on purpose.
	f.lines = slices.DeleteFunc(slices.Clone(f.lines), func(l line) bool {
		return l.in == inRemovedWorktree && standings[l.ThreadID()].in != inRemovedWorktree
	})
	aside = p.discarded(file, f, standings)
	for id, s := range standings {
		if s.in == inRemovedWorktree {
			aside[id] = true
		}
	}
	return aside
}

// discarded returns the shared threads that are gone from their queue, and that a commit has held. Git cannot tell a
// queue that was removed on purpose from `git reset --hard HEAD~`, so they are set aside and not brought back. What
// those commits say of them, such as a colleague's resolve, is added to the file's lines.
func (p *pass) discarded(file string, f *filed, standings map[string]standing) map[string]bool {
	isMissing := func(id string) bool { return standings[id] == standing{shared: true, in: inJournal} }
	homes, since := map[string]bool{}, p.deps.Now()
	for _, l := range f.lines {
		if isMissing(l.ThreadID()) {
			if homes[file], homes[l.home] = true, true; l.Timestamp.Before(since) {
				since = l.Timestamp.Time
			}
		}
	}
	held := map[string]bool{}
	if len(homes) == 0 {
		return held
	}
	var logs []string
	for _, home := range slices.Sorted(maps.Keys(homes)) {
		logs = append(logs, sharedLogs(home)...)
	}
	f.git = p.git
	eachLine(p.git.Once(since.Add(-24*time.Hour), logs...), func(raw []byte) { // A day allows for a clock that is wrong.
		if l, err := queue.ParseLine(raw); err == nil && isMissing(l.ThreadID()) && l.Kind != queue.KindRename {
			held[l.ThreadID()], f.lines = true, append(f.lines, line{&l, file, true, inJournal})
		}
	})
	return held
}

// setAsideByBranch sets aside the threads that were made on a branch that exists and is not merged, if HEAD lacks the
// commit or the text that they were made on. A thread that HEAD's own queue holds always stays.
func (p *pass) setAsideByBranch(f *filed) {
	type origin struct{ file, tip, commit string }
	doubtful := map[origin][]*Thread{}
	for i := range f.threads {
		t := &f.threads[i]
		if t.Branch == "" || !t.IsListed() || tree.IsPlan(t.home) { // A plan is on no branch.
			continue
		}
		f.git = p.git
		tip := p.git.Unmerged(t.Branch)
		if tip == "" || t.Shared && slices.ContainsFunc(p.git.Committed(sharedLogs(t.home)...), func(log string) bool { return strings.Contains(log, t.ID) }) {
			continue
		}
		if t.Aside = p.git.Lacks(t.Commit); !t.Aside && t.File() != "" {
			at := origin{t.File(), tip, t.Commit}
			doubtful[at] = append(doubtful[at], t)
		}
	}
	// The branches parted after these threads' commit. One belongs to the other branch if its text was written there: the
	// commit lacks it, so does the file now, and that branch's tip has it.
	for at, threads := range doubtful {
		stored := make([]*queue.Thread, len(threads))
		for i, t := range threads {
			stored[i] = t.Thread
		}
		now, _ := disk.Read(p.deps.FS, at.file, document.MaxSize) // A file that is not there has no text.
		here := p.deps.Place(at.file, string(now), stored)
		if !slices.ContainsFunc(here, func(s anchor.State) bool { return s != anchor.Exact }) {
			continue
		}
		before := p.deps.Place(at.file, p.git.TextsOf(at.commit, at.file)[at.file], stored)
		there := p.deps.Place(at.file, p.git.TextsOf(at.tip, at.file)[at.file], stored)
		for i, t := range threads {
			t.Aside = here[i] != anchor.Exact && before[i] != anchor.Exact && (there[i] == anchor.Exact || there[i].Placed() && !here[i].Placed())
		}
	}
}
