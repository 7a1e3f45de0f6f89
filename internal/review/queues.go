package review

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Comments on a running app are kept with the local state, where they do not trip its watcher.
const (
	appFolder   = state.Name
	appDocument = "app"
	appHome     = appFolder + "/" + appDocument
)

// A stored is a thread and the document whose queue holds it.
type stored struct {
	*queue.Thread
	home string
}

// file returns the file that the thread's anchor is in, if any.
func (t stored) file() string {
	if t.home != appHome {
		return t.home
	}
	if !isDocument(t.Source) {
		return ""
	}
	return t.Source
}

func (w *Workspace) folder(dir string) *queue.Folder {
	w.mu.Lock()
	f, watcher := w.folders[dir], w.watcher
	if f == nil {
		f = queue.NewFolder(w.fs, dir)
		w.folders[dir] = f
	}
	w.mu.Unlock()
	if watcher != nil {
		watcher.Add(dir)
	}
	return f
}

var noThreads = &queue.Contents{}

func (w *Workspace) contents(dir string) (*queue.Contents, error) {
	if dir == appFolder && !w.state.Exists() {
		return noThreads, nil
	}
	own, err := w.folder(dir).Read()
	if err != nil {
		return nil, err
	}
	return w.join(dir, own), nil
}

// storedIn returns a folder's threads that are not deleted, by document and id.
func storedIn(dir string, c *queue.Contents) []stored {
	var found []stored
	for _, name := range slices.Sorted(maps.Keys(c.Threads)) {
		home, threads := path.Join(dir, name), c.Threads[name]
		if home != appHome && !isDocument(home) {
			continue
		}
		for i := range threads {
			if !threads[i].Deleted {
				found = append(found, stored{&threads[i], home})
			}
		}
	}
	return found
}

// eachQueue calls f for each folder. One that cannot be read shows as a problem, so that it does
// not hide the others.
func (w *Workspace) eachQueue(dirs []string, f func(dir string, c *queue.Contents)) {
	read := make([]*queue.Contents, len(dirs))
	parallel.Each(len(dirs), func(i int) {
		var err error
		if read[i], err = w.contents(dirs[i]); err != nil {
			read[i] = &queue.Contents{Problems: []string{err.Error()}}
		}
	})
	for i, dir := range dirs {
		f(dir, read[i])
	}
}

func (w *Workspace) allStored() ([]stored, error) {
	dirs, err := w.queueFolders()
	var all []stored
	w.eachQueue(dirs, func(dir string, c *queue.Contents) { all = append(all, storedIn(dir, c)...) })
	return all, err
}

// Files returns every file that has threads, whether or not it still exists.
func (w *Workspace) Files() ([]string, error) {
	all, err := w.allStored()
	return filesOf(all), err
}

func filesOf(threads []stored) []string {
	files := map[string]bool{}
	for _, t := range threads {
		files[t.file()] = true
	}
	delete(files, "")
	return slices.Sorted(maps.Keys(files))
}

// Problems names the bad lines in all of the workspace's queues, and the queues that were refused.
func (w *Workspace) Problems() []string {
	dirs, _ := w.queueFolders() // Files reports a root that cannot be read.
	var problems []string
	w.eachQueue(dirs, func(_ string, c *queue.Contents) { problems = append(problems, c.Problems...) })
	return problems
}

// lookup returns the thread with a whole id in one document's queue, deleted or not.
func (w *Workspace) lookup(home, id string) (stored, bool) {
	if !fs.ValidPath(home) {
		return stored{}, false
	}
	c, err := w.contents(path.Dir(home))
	if err != nil {
		return stored{}, false
	}
	threads := c.Threads[path.Base(home)]
	i, ok := slices.BinarySearchFunc(threads, id, func(t queue.Thread, id string) int { return cmp.Compare(t.ID, id) })
	if !ok {
		return stored{}, false
	}
	return stored{&threads[i], home}, true
}

func (w *Workspace) hasThreads(file string) bool {
	c, err := w.contents(path.Dir(file))
	return err == nil && len(c.Threads[path.Base(file)]) > 0
}
