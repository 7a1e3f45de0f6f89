package watch

import (
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// pollEvery trades the delay before a change shows against idle work, where polling is needed.
const pollEvery = 250 * time.Millisecond

// A listing is a folder's entries as last seen.
type listing map[string]fs.FileInfo

func list(dir string) listing {
	found := listing{}
	entries, _ := os.ReadDir(dir) // A folder that is gone is an empty one.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			found[entry.Name()] = info
		}
	}
	return found
}

// poll adds what changed in the polled folders, and reports whether there are any.
func (w *Watcher) poll(changed map[string]bool) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for dir, before := range w.polled {
		now := list(w.abs(dir))
		for name, info := range now {
			old, known := before[name]
			same := known && (disk.Same(old, info) || info.IsDir() && os.SameFile(old, info))
			if !same {
				changed[path.Join(dir, name)] = true
			}
			delete(before, name)
		}
		for name := range before {
			changed[path.Join(dir, name)] = true
		}
		w.polled[dir] = now
	}
	return len(w.polled) > 0
}
