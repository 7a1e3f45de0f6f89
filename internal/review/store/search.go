package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/renames"
)

// searchedFor is how long a deleted file is looked for after its last thread was closed. Each search runs git.
const searchedFor = 30 * 24 * time.Hour

// search looks for the files of the threads that have no name that exists.
func (p *pass) search(n *names, claims []claim, exists func(string) bool) {
	copies := map[string]string{}
	// A shared queue that moves with its folder leaves a copy in the journal. If that copy has found its file, so has the queue.
	for _, copied := range claims {
		if file := n.fileOf(copied, exists); !copied.inSharedQueue && exists(file) {
			copies[copied.ID] = file
		}
	}
	for _, c := range claims {
		if c.inSharedQueue && copies[c.ID] != "" && !exists(n.fileOf(c, exists)) {
			n.found[c.newest()] = copies[c.ID]
		}
	}
	claims = slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		_, searched := n.found[c.newest()]
		return searched || c.Deleted || c.Resolved && p.deps.Now().Sub(c.Newest) > searchedFor || slices.ContainsFunc(c.names, exists)
	})
	// If neither the queue nor its copy has found the file, their two names stand for one missing file, not for two rivals.
	queuedOn, alias := map[string]string{}, map[string]string{}
	for _, c := range claims {
		if c.inSharedQueue {
			queuedOn[c.ID] = c.newest()
		}
	}
	for _, c := range claims {
		if file := queuedOn[c.ID]; file != "" && !c.inSharedQueue {
			alias[c.newest()] = file
		}
	}
	gone := map[string]*renames.Gone{}
	for _, c := range claims {
		file := cmp.Or(alias[c.newest()], c.newest())
		if gone[file] == nil {
			gone[file] = &renames.Gone{File: file}
		}
		p.describe(gone[file], c)
	}
	var all []renames.Gone
	for _, g := range gone {
		all = append(all, *g)
	}
	found := renames.Find(p.deps.Tree, p.git, all...)
	for _, c := range claims {
		n.found[c.newest()] = found[cmp.Or(alias[c.newest()], c.newest())]
	}
}

// describe adds to a missing file what one of its threads knows of it.
func (p *pass) describe(g *renames.Gone, c claim) {
	if c.Created.After(g.Seen) {
		g.Seen, g.Commit = c.Created, c.Commit
	}
	var a struct{ Revision string }
	_ = json.Unmarshal(c.RawAnchor, &a) // What comment-review wrote has none.
	revisions := []string{a.Revision}
	for _, name := range c.names {
		if !slices.Contains(g.Names, name) {
			g.Names, revisions = append(g.Names, name), append(revisions, p.deps.LastSeen(name))
		}
	}
	for _, revision := range revisions {
		if slices.Contains(g.Revisions, revision) {
			continue
		}
		g.Revisions = append(g.Revisions, revision)
		if text, kept := p.deps.State.Snapshot(revision); kept {
			g.Texts = append(g.Texts, text)
		}
	}
}

// Successor returns the new name of a file that is gone, with threads or without, or "". text is how it last read.
func (s *Store) Successor(file, text string, seen time.Time) string {
	p := s.pass()
	if now, known := p.renamed().renames[file]; known || p.existence()(file) {
		return now
	}
	return renames.Find(s.deps.Tree, p.git, renames.Gone{File: file, Texts: []string{text}, Seen: seen})[file]
}
