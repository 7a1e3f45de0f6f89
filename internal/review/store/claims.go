package store

import (
	"cmp"
	"os"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A claim is a thread that may be on another file, with its names from the oldest to the newest.
type claim struct {
	*queue.Thread
	home          string
	names         []string
	inSharedQueue bool // and not only in the journal, or a private queue
}

func (c claim) newest() string { return c.names[len(c.names)-1] }

func (c claim) ownName() string {
	if c.home == appHome {
		return c.Source
	}
	return c.home
}

// claims returns the threads of the documents that are missing or were once renamed, and those on apps.
func (p *pass) claims(n, last *names, dirs []string, exists func(string) bool) (claims []claim) {
	read := p.readShelves()
	for _, dir := range dirs {
		if last.quiet[dir] && last.shelves[dir] == read[dir] && last.stamps.HoldFor(p.deps.Tree.Abs(dir)) {
			n.shelves[dir], n.quiet[dir] = read[dir], true
			continue
		}
		if n.shelves[dir] = nil; read[dir] == nil && dir != appFolder && !p.mayLackADocument(dir) {
			continue
		}
		n.shelves[dir], n.quiet[dir] = p.shelf(dir), true
		for home, lines := range n.shelves[dir].lines {
			if exists(home) && !slices.ContainsFunc(lines, func(l line) bool { return l.Kind == queue.KindRename }) {
				continue
			}
			n.quiet[dir] = false
			lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.in == inRemovedWorktree })
			recorded, threads := recordedNames(lines), foldLines(lines)
			queued := map[string]bool{}
			for _, l := range lines {
				queued[l.ThreadID()] = queued[l.ThreadID()] || l.shared && l.in == inQueue
			}
			for i := range threads {
				c := claim{&threads[i], home, recorded[threads[i].ID], queued[threads[i].ID]}
				if own := c.ownName(); tree.IsDocument(own) && !slices.Contains(c.names, own) {
					c.names = []string{own} // The record was made elsewhere, and has come along with a copied or moved queue.
				}
				if len(c.names) > 0 {
					claims = append(claims, c)
				}
			}
		}
	}
	return claims
}

// mayLackADocument tells from names alone whether a folder has a queue whose document is gone. It spares `list FILE`
// reading every other folder's queues.
func (p *pass) mayLackADocument(dir string) bool {
	entries, _ := os.ReadDir(p.deps.Tree.Abs(dir))
	present, explained := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		present[entry.Name()] = true
		for _, log := range queue.LogNames(entry.Name()) {
			explained[log] = true
		}
	}
	for _, entry := range slices.Concat(entries, p.deps.State.List(privateFolder(dir))) {
		if log := entry.Name(); queue.IsLog(log) && !explained[log] {
			return true
		}
	}
	for _, shared := range [...]bool{false, true} {
		for name := range p.journal.In(storeOf(shared), dir).Versions() {
			if !present[name] {
				return true
			}
		}
	}
	return false
}

// recordedNames returns the names in each thread's last rename record, as files of the workspace.
func recordedNames(lines []line) map[string][]string {
	last := map[string]line{}
	for _, l := range lines {
		if old, seen := last[l.Thread]; l.Kind == queue.KindRename &&
			(!seen || cmp.Or(l.Timestamp.Compare(old.Timestamp.Time), cmp.Compare(l.RID, old.RID)) > 0) {
			last[l.Thread] = l
		}
	}
	recorded := map[string][]string{}
	for id, l := range last {
		for _, name := range l.Names {
			if file := path.Join(path.Dir(l.home), name); tree.IsDocument(file) {
				recorded[id] = append(recorded[id], file)
			}
		}
	}
	return recorded
}
