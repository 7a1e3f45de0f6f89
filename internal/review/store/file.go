package store

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A filed is one file's threads, and what they were made from. It never changes.
type filed struct {
	threads []Thread // by id; also those that are deleted, set aside or moved away
	// lines are the file's own, and those that a rename has brought. A shared thread's old private lines count as a copy.
	lines []line

	gathered  []line
	elsewhere map[string][]line // by home: what its moved threads were completed from
	sources   map[string]string // on apps: the files that have been renamed, by id
	git       *git.Checkout     // set if git had a say
}

var noThreads = &filed{}

func foldLines(lines []line) []queue.Thread {
	stored := make([]*queue.Line, len(lines))
	for i, l := range lines {
		stored[i] = l.Line
	}
	return queue.FoldLines(stored)
}

// file returns a file's threads. If they cannot be read, it has none.
func (p *pass) file(file string) (*filed, error) {
	if file != appHome && !tree.IsDocument(file) {
		return noThreads, nil
	}
	if err := p.shelf(path.Dir(file)).err; err != nil {
		return noThreads, err
	}
	if f, ok := p.folded.Load(file); ok {
		return f.(*filed), nil
	}
	f := &filed{gathered: p.gather(file)}
	if file == appHome {
		f.sources = p.renamed().moved[appHome]
	}
	p.mu.Lock()
	last := p.files[file]
	p.mu.Unlock()
	switch {
	case len(f.gathered) == 0:
		f = noThreads
	case last != nil && p.isCurrent(last, f):
		f = last
	default:
		p.fold(file, f, last)
	}
	p.folded.Store(file, f)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files[file] = f
	return f, nil
}

func (p *pass) isCurrent(last, now *filed) bool {
	for home, was := range last.elsewhere {
		if !slices.Equal(was, p.linesOf(home)) {
			return false
		}
	}
	return slices.Equal(last.gathered, now.gathered) && maps.Equal(last.sources, now.sources) && (last.git == nil || last.git == p.git)
}

// linesOf returns the lines that were written to one document's queues.
func (p *pass) linesOf(home string) []line { return p.shelf(path.Dir(home)).lines[home] }

// gather returns the lines of the threads that are on a file now.
func (p *pass) gather(file string) (lines []line) {
	own, n := p.linesOf(file), p.renamed()
	if file == appHome || len(n.moved[file])+len(n.sources[file]) == 0 {
		return own
	}
	for _, home := range append([]string{file}, n.sources[file]...) {
		for _, l := range p.linesOf(home) {
			if cmp.Or(n.moved[home][l.ThreadID()], home) == file {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

func (p *pass) fold(file string, f, last *filed) {
	f.lines = p.withoutSharedOut(f.gathered)
	var aside map[string]bool
	if slices.ContainsFunc(f.lines, func(l line) bool { return l.in != inQueue }) {
		aside = p.judgeStrays(file, f)
	}
	threads := refold(last, f.lines)
	f.threads = make([]Thread, len(threads))
	j := joiner{pass: p, filed: f}
	for i, t := range threads {
		if shared := t.Shared; t.HasMoved { // refold never reuses such a thread, so it may be changed.
			*t = j.whole(file, *t)
			t.Shared = shared
		}
		f.threads[i] = Thread{Thread: t, Aside: aside[t.ID], home: file}
		if file == appHome {
			f.threads[i].source = cmp.Or(f.sources[t.ID], t.Source)
		}
	}
	p.setAsideByBranch(f)
}

// withoutSharedOut deals with the private lines of the threads that were shared later. Nothing is ever rewritten, so
// those lines stay. In a repository they count as the journal's copy of the shared ones.
func (p *pass) withoutSharedOut(lines []line) []line {
	sharedOut := map[string]bool{}
	for _, l := range lines {
		if l.Kind == queue.KindShare && !l.shared && l.in != inRemovedWorktree {
			sharedOut[l.Thread] = true
		}
	}
	if len(sharedOut) == 0 {
		return lines
	}
	var kept []line
	for _, l := range lines {
		if !l.shared && sharedOut[l.ThreadID()] {
			if l.shared, l.in = true, max(l.in, inJournal); l.Kind == queue.KindShare || !p.journal.Exists() {
				continue
			}
		}
		kept = append(kept, l)
	}
	return kept
}

// thread returns the file's thread with a whole id.
func (f *filed) thread(id string) (Thread, bool) {
	i, ok := slices.BinarySearchFunc(f.threads, id, func(t Thread, id string) int { return cmp.Compare(t.ID, id) })
	if !ok {
		return Thread{}, false
	}
	return f.threads[i], true
}

// byThread groups the file's lines.
func (f *filed) byThread() map[string][]line {
	grouped := map[string][]line{}
	for _, l := range f.lines {
		grouped[l.ThreadID()] = append(grouped[l.ThreadID()], l)
	}
	return grouped
}

// history returns one copy of each record among some lines, but for those that say where the thread is kept.
func history(lines []line) (once []queue.Line) {
	seen := map[string]bool{}
	for _, l := range lines {
		if l.Kind != queue.KindRename && l.Kind != queue.KindShare && !seen[l.identity()] {
			seen[l.identity()], once = true, append(once, *l.Line)
		}
	}
	return once
}
