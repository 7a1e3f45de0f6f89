package store

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// hasSharedQueue reports whether a file's review has been shared: it has a queue beside it, or had one that only git's
// everyday work or a rename has parted it from.
func (p *pass) hasSharedQueue(file string, f *filed) bool {
	isOwn := func(log string) bool { return slices.Contains(queue.LogNames(path.Base(file)), log) }
	if slices.ContainsFunc(p.shelf(path.Dir(file)).shared.Empty, isOwn) {
		return true
	}
	return slices.ContainsFunc(f.threads, func(t Thread) bool { return t.Shared && !t.Aside }) ||
		slices.ContainsFunc(f.lines, func(l line) bool { return l.shared && l.in == inQueue })
}

// sharesNewThreads reports whether a new thread on a file goes to the queue beside it.
func (p *pass) sharesNewThreads(file string, hasQueue bool) bool {
	byDefault := func() bool {
		return document.FormatOf(file) != document.Plain && p.git.Setting("sidenote.store") == "shared"
	}
	return (hasQueue || byDefault()) && !tree.IsHidden(file) && !p.git.IsIgnored(file)
}

// IsShared reports whether a file's review is shared, so that its next thread will be.
func (s *Store) IsShared(on Contents) bool { return s.pass().sharesNewThreads(on.file, on.shared) }

// CheckShareable refuses a file whose words must not get into git.
func (s *Store) CheckShareable(file string) error {
	switch {
	case tree.IsHidden(file):
		return fmt.Errorf("%s is hidden, so its comments stay private: they quote it", file)
	case s.deps.Git.Now().IsIgnored(file):
		return fmt.Errorf("%s is ignored by git, so its comments stay private: they quote it", file)
	}
	return nil
}

// Share moves the listed private threads of some files to the queues beside them, and returns how many. The files' later
// threads go there too. Threads on an app stay private.
func (s *Store) Share(tx *state.Tx, by queue.Author, files ...string) (moved int, err error) {
	p, now := s.pass(), s.deps.Now()
	var shared, private []Write
	for _, file := range files {
		f, err := p.file(file)
		if err = cmp.Or(err, s.CheckShareable(file)); err != nil {
			return 0, err
		}
		grouped, before := f.byThread(), moved
		for _, t := range f.threads {
			if t.IsListed() && !t.Shared {
				moved++
				shared = append(shared, Write{history(grouped[t.ID]), queueOf{file, true}})
				private = append(private, t.Sign(by, now, queue.Record{Kind: queue.KindShare}))
			}
		}
		if moved == before && !p.hasSharedQueue(file, f) {
			nobody := Thread{Thread: &queue.Thread{Shared: true}, home: file}
			shared = append(shared, nobody.Sign(by, now, queue.Record{Kind: queue.KindShare}))
		}
	}
	return moved, s.Commit(tx, append(shared, private...)...)
}
