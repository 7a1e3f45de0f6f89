package store

import (
	"cmp"
	"slices"

	"github.com/sidenote-lsp/sidenote/queue"
)

// refold returns the threads of some lines, by id. It folds only those whose lines have changed since last, which may be
// nil. The others stay the same pointers, by which a view knows that they have not changed.
func refold(last *filed, lines []line) []*queue.Thread {
	var kept []*queue.Thread
	if touched, ok := last.touchedBy(lines); ok {
		kept = make([]*queue.Thread, 0, len(last.threads))
		for _, t := range last.threads {
			if t.HasMoved { // It also depends on the lines of other files.
				touched[t.ID] = true
			} else if !touched[t.ID] {
				kept = append(kept, t.Thread)
			}
		}
		all := lines
		lines = nil
		for _, l := range all {
			if touched[l.ThreadID()] {
				lines = append(lines, l)
			}
		}
	}
	folded, shared := foldLines(lines), map[string]bool{}
	for _, l := range lines {
		if l.shared && l.startsThread() {
			shared[l.ID] = true
		}
	}
	threads := make([]*queue.Thread, 0, len(kept)+len(folded))
	for i := range folded {
		folded[i].Shared = shared[folded[i].ID]
		before, _ := slices.BinarySearchFunc(kept, folded[i].ID, func(t *queue.Thread, id string) int { return cmp.Compare(t.ID, id) })
		threads, kept = append(append(threads, kept[:before]...), &folded[i]), kept[before:]
	}
	return append(threads, kept...)
}

// touchedBy returns the ids of the threads that have other lines now. It reports false if that is most of them.
func (f *filed) touchedBy(lines []line) (ids map[string]bool, ok bool) {
	if f == nil {
		return nil, false
	}
	was := f.lines
	for len(was) > 0 && len(lines) > 0 && was[0] == lines[0] {
		was, lines = was[1:], lines[1:]
	}
	for len(was) > 0 && len(lines) > 0 && was[len(was)-1] == lines[len(lines)-1] {
		was, lines = was[:len(was)-1], lines[:len(lines)-1]
	}
	if 2*len(was) >= len(f.lines) {
		return nil, false
	}
	ids = map[string]bool{}
	for _, l := range slices.Concat(was, lines) {
		ids[l.ThreadID()] = true
	}
	return ids, true
}
