package tree

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Watcher follows folders on disk. The parts tell it which, whether or not it has started.
type Watcher interface {
	Add(dir string)
	Started() bool
}

// A Tree lists a workspace's files. It is safe for concurrent use.
type Tree struct {
	Paths
	lifetime context.Context
	watcher  Watcher
	nested   sync.Map

	mu        sync.Mutex
	documents map[string][]string // by folder, while a watch says when they change
}

// New returns a workspace's tree. A walk stops when lifetime ends.
func New(lifetime context.Context, paths Paths, watcher Watcher) *Tree {
	return &Tree{Paths: paths, lifetime: lifetime, watcher: watcher, documents: map[string][]string{}}
}

// Documents returns the Markdown and HTML files below a folder, in order, without those that git ignores. Under a watch
// the list is kept until [Tree.Changed] finds it out of date. The result must not be changed.
func (t *Tree) Documents(folder string) ([]string, error) {
	folder = path.Clean(folder)
	t.mu.Lock()
	defer t.mu.Unlock()
	if kept, ok := t.documents[folder]; ok {
		return kept, nil
	}
	files, err := t.files(folder)
	files = slices.DeleteFunc(files, func(file string) bool { return !hasPage(file) || !t.isFile(file) })
	if slices.Sort(files); err == nil && t.watcher.Started() {
		t.documents[folder] = files
		t.watcher.Add(folder)
		for _, file := range files {
			t.watcher.Add(path.Dir(file))
		}
	}
	return files, err
}

// Others returns the files below a folder that git tracks and that [Tree.Documents] leaves out for their kind. Outside a
// repository, all files count as tracked. Hidden ones are left out.
func (t *Tree) Others(folder string) (files []string) {
	tracked, inRepository := git.At(t.Abs(folder)).Tracked()
	for _, name := range tracked {
		files = append(files, path.Join(folder, name))
	}
	if !inRepository {
		_ = t.Walk(folder, func(file string) { files = append(files, file) }) // What cannot be read is not offered.
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return hasPage(file) || IsHidden(strings.TrimPrefix(file, folder+"/")) || queue.IsLog(path.Base(file))
	})
}

func hasPage(file string) bool {
	return document.FormatOf(file) != document.Plain && !strings.HasPrefix(path.Base(file), ".")
}

func (t *Tree) isFile(file string) bool {
	info, err := os.Lstat(t.Abs(file))
	return err == nil && !info.IsDir()
}

// files asks git. It walks where there is no repository, and in a folder that git ignores but the user has named.
func (t *Tree) files(folder string) (files []string, err error) {
	listed, _ := git.At(t.Abs(folder)).Files()
	if len(listed) == 0 {
		err = t.Walk(folder, func(file string) { files = append(files, file) })
		return files, err
	}
	for _, name := range listed {
		if dir := path.Dir(name); dir == "." || !slices.ContainsFunc(strings.Split(dir, "/"), IsSkipped) {
			files = append(files, path.Join(folder, name))
		}
	}
	return files, nil
}

// Changed takes the paths that changed on disk. It forgets the lists to which a document may have come, or from which
// one has gone, and reports whether there were any. Saving a document changes no list.
func (t *Tree) Changed(paths []string) (forgot bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for folder, files := range t.documents {
		if slices.ContainsFunc(paths, func(name string) bool { return t.outdates(folder, files, name) }) {
			delete(t.documents, folder)
			forgot = true
		}
	}
	return forgot
}

func (t *Tree) outdates(folder string, files []string, name string) bool {
	switch _, listed := slices.BinarySearch(files, name); {
	case name == ".git/index" || path.Base(name) == ".gitignore" || Within(folder, name):
		return true
	case !Within(name, folder) || IsOwn(name):
		return false
	case hasPage(name):
		return listed != t.isFile(name)
	}
	if info, err := os.Lstat(t.Abs(name)); err == nil && info.IsDir() && !IsSkipped(path.Base(name)) {
		t.watcher.Add(name) // Its first document is still to come.
		return true
	}
	below, _ := slices.BinarySearch(files, name+"/")
	return below < len(files) && Within(files[below], name)
}
