package state

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A snapshot is a file named by its revision. That of a long text is mostly a delta instead: see deltas.go.
const snapshots = "snapshots"

// Snapshot returns the text of a revision. A file whose content is not that revision, because it
// is damaged or forged, does not count.
func (d *Dir) Snapshot(revision string) (string, bool) {
	for _, read := range []func(string) (string, bool){d.whole, d.patched} {
		if text, ok := read(revision); ok && document.Revision(text) == revision {
			return text, true
		}
	}
	return "", false
}

func (d *Dir) whole(name string) (string, bool) {
	if !fs.ValidPath(name) || path.Base(name) != name {
		return "", false
	}
	data, err := d.Read(path.Join(snapshots, name))
	return string(data), err == nil
}

// Keep syncs a text as a snapshot and returns its revision.
func (tx *Tx) Keep(text string) (string, error) {
	d, revision := tx.dir, document.Revision(text)
	for name, read := range map[string]func(string) (string, bool){revision: d.whole, revision + deltaSuffix: d.patched} {
		if kept, ok := read(revision); ok && kept == text {
			now := time.Now()
			_ = d.root.Chtimes(path.Join(Name, snapshots, name), now, now) // Only delays its collection.
			return revision, nil
		}
	}
	name, content := revision, text
	delta, isDelta := d.deltaOf(text)
	if isDelta {
		name, content = revision+deltaSuffix, delta
	}
	if err := d.write(path.Join(snapshots, name), content); err != nil {
		return "", fmt.Errorf("cannot save: %w", err)
	}
	if !isDelta {
		d.offerBase(revision, len(text))
	}
	return revision, nil
}

// CollectSnapshots deletes the snapshots that are not needed and were last kept before a time, unless a delta that stays
// is made from them.
func (tx *Tx) CollectSnapshots(needed map[string]bool, before time.Time) {
	var unused []string
	bases := map[string]bool{}
	for _, entry := range tx.dir.List(snapshots) {
		revision, isDelta := strings.CutSuffix(entry.Name(), deltaSuffix)
		if info, err := entry.Info(); err == nil && !needed[revision] && info.ModTime().Before(before) {
			unused = append(unused, entry.Name())
		} else if isDelta {
			base, _, _ := tx.dir.delta(revision)
			bases[base] = true
		}
	}
	for _, name := range unused {
		if !bases[name] {
			tx.Remove(path.Join(snapshots, name))
		}
	}
}
