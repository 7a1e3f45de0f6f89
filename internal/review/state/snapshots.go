package state

import (
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

const snapshots = "snapshots"

// Snapshot returns the text of a revision. A file whose content is not that revision, because it
// is damaged or forged, does not count.
func (d *Dir) Snapshot(revision string) (string, bool) {
	if !fs.ValidPath(revision) || path.Base(revision) != revision {
		return "", false
	}
	data, err := d.Read(path.Join(snapshots, revision))
	text := string(data)
	if err != nil || document.Revision(text) != revision {
		return "", false
	}
	return text, true
}

// Keep syncs a text as a snapshot and returns its revision.
func (tx *Tx) Keep(text string) (string, error) {
	d, revision := tx.dir, document.Revision(text)
	name := path.Join(snapshots, revision)
	if kept, err := d.Read(name); err == nil && string(kept) == text {
		now := time.Now()
		_ = d.root.Chtimes(path.Join(Name, name), now, now) // Only delays its collection.
		return revision, nil
	}
	if err := d.write(name, text); err != nil {
		return "", fmt.Errorf("cannot save: %w", err)
	}
	return revision, nil
}

// CollectSnapshots deletes the snapshots that are not needed and were last kept before a time.
func (tx *Tx) CollectSnapshots(needed map[string]bool, before time.Time) {
	for _, entry := range tx.dir.List(snapshots) {
		if info, err := entry.Info(); err == nil && !needed[entry.Name()] && info.ModTime().Before(before) {
			tx.Remove(path.Join(snapshots, entry.Name()))
		}
	}
}
