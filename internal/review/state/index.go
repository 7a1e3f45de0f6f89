package state

import (
	"encoding/json"
	"io/fs"
	"slices"
)

// Index is the file that lists the folders with queues. It is only a cache, but it tells a running
// server of a new queue, and remembers those in folders that a walk skips.
const Index = "queues.json"

// Folders returns the indexed folders.
func (d *Dir) Folders() []string {
	var folders []string
	if data, err := d.Read(Index); err != nil || json.Unmarshal(data, &folders) != nil {
		return nil
	}
	return slices.DeleteFunc(folders, func(dir string) bool { return !fs.ValidPath(dir) })
}

// Remember adds folders to the index.
func (tx *Tx) Remember(dirs ...string) error {
	known := tx.dir.Folders()
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, dirs))))
	if slices.Equal(all, known) {
		return nil
	}
	data, err := json.Marshal(all)
	if err != nil {
		return err
	}
	return tx.Write(Index, string(data))
}
