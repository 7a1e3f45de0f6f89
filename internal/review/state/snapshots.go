package state

import (
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// A snapshot is a file named by its revision. That of a long text is mostly a delta instead: see chains.go.
const snapshots = "snapshots"

// Snapshot returns the text of a revision. One whose content is not that revision, because it is damaged or forged, does
// not count.
func (d *Dir) Snapshot(revision string) (string, bool) {
	if text, ok := d.whole(revision); isRevision(revision, text, ok) {
		return text, true
	}
	if text, ok := d.textOf(d.chains().byRevision[revision]); isRevision(revision, text, ok) {
		return text, true
	}
	return "", false
}

func isRevision(revision, text string, wasRead bool) bool {
	return wasRead && document.Revision(text) == revision
}

func (d *Dir) whole(revision string) (string, bool) {
	if !fs.ValidPath(revision) || path.Base(revision) != revision {
		return "", false
	}
	data, err := d.Read(path.Join(snapshots, revision))
	return string(data), err == nil
}

// Keep syncs a text as a snapshot and returns its revision.
func (tx *Tx) Keep(text string) (string, error) {
	revision := document.Revision(text)
	if err := tx.dir.keep(revision, text); err != nil {
		return "", err
	}
	return revision, nil
}

// KeepDocument is [Tx.Keep] for a document, which knows its revision already.
func (tx *Tx) KeepDocument(doc *document.Document) error {
	return tx.dir.keep(doc.Revision(), doc.Source())
}

func (d *Dir) keep(revision, text string) (err error) {
	root := d.rootOfKept(revision, text)
	if root == "" && len(text) >= minChained {
		root, err = d.extendChain(revision, text)
	}
	if root != "" {
		now := time.Now()
		_ = d.root.Chtimes(path.Join(Name, snapshots, root), now, now) // Only delays its collection.
	} else if err = d.write(path.Join(snapshots, revision), text); err == nil && len(text) >= minChained {
		d.startChain(revision, len(text))
	}
	if err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	return nil
}

// rootOfKept returns the whole snapshot that a text is read from, or "" if it is not kept undamaged.
func (d *Dir) rootOfKept(revision, text string) string {
	if d.Has(snapshots) {
		if _, same := disk.ReadPast(d.root, path.Join(Name, snapshots, revision), int64(len(text)), text); same {
			return revision
		}
	}
	l := d.chains().byRevision[revision]
	if kept, ok := d.textOf(l); ok && kept == text {
		return l.root
	}
	return ""
}

// CollectSnapshots deletes the snapshots that are not needed and were last kept before a time. A chain goes only when
// none of its links is needed.
func (tx *Tx) CollectSnapshots(needed map[string]bool, before time.Time) {
	c, inUse := tx.dir.chains(), map[string]bool{}
	if c.unreadable {
		return // Any snapshot may be the start of one that is needed.
	}
	for _, l := range c.links {
		inUse[l.root] = inUse[l.root] || needed[l.revision]
	}
	for _, entry := range tx.dir.List(snapshots) {
		revision := entry.Name()
		if info, err := entry.Info(); err == nil && !needed[revision] && !inUse[revision] && info.ModTime().Before(before) {
			tx.Remove(path.Join(snapshots, revision))
		}
	}
	tx.dir.dropChains(c)
}
