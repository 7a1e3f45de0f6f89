package review

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/queue"
)

// dependencies are folders that hold other people's files, often very many, or a test's.
var dependencies = []string{"node_modules", "bower_components", "vendor", "venv", "site-packages", "__pycache__", "testdata"}

func isSkipped(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(dependencies, name)
}

// Walk calls visit for each file below a folder, outside hidden and dependency folders. It follows
// no link to a folder, and passes over a subfolder that cannot be read.
func (w *Workspace) Walk(dir string, visit func(file string)) error {
	w.mu.Lock()
	closed := w.closed
	w.mu.Unlock()
	if closed || !fs.ValidPath(dir) {
		return nil
	}
	f, err := os.Open(w.Abs(dir))
	if err != nil {
		return disk.Named(dir, err)
	}
	entries, err := f.ReadDir(-1)
	_ = f.Close()
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() && !isSkipped(name):
			_ = w.Walk(path.Join(dir, name), visit)
		case !entry.IsDir() && dir == ".":
			visit(name)
		case !entry.IsDir():
			visit(dir + "/" + name)
		}
	}
	return disk.Named(dir, err)
}

// Documents returns the Markdown and HTML files below a folder.
func (w *Workspace) Documents(folder string) ([]string, error) {
	var files []string
	err := w.Walk(path.Clean(folder), func(file string) {
		if document.FormatOf(file) != document.Plain && !strings.HasPrefix(path.Base(file), ".") {
			files = append(files, file)
		}
	})
	slices.Sort(files)
	return files, err
}

// Discover learns of the queues below a folder, also one that the walk from the root skips.
func (w *Workspace) Discover(dir string) error {
	return w.Walk(dir, func(file string) {
		if queue.IsLog(path.Base(file)) {
			w.folder(path.Dir(file))
		}
	})
}

// knownFolders returns the folders known to be of interest without a walk.
func (w *Workspace) knownFolders() []string {
	w.folder(appFolder)
	for _, dir := range w.state.Folders() {
		if !isPrivate(dir) {
			w.folder(dir)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Sorted(maps.Keys(w.folders))
}

// queueFolders returns every folder that may have a queue. Under a watch one walk is enough.
func (w *Workspace) queueFolders() ([]string, error) {
	w.walking.Lock()
	defer w.walking.Unlock()
	w.mu.Lock()
	walked := w.walked
	w.walked = w.watcher != nil
	w.mu.Unlock()
	var err error
	if !walked {
		err = w.Discover(".")
	}
	return w.knownFolders(), err
}
