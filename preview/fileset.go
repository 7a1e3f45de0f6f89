package preview

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// A FileSet is the files of one review: which documents are listed, and which files a browser may read. Every name
// that comes from a browser passes through it. It is safe for concurrent use.
type FileSet struct {
	workspace *review.Workspace
	root      *os.Root
	paths     []string // the files and folders that the review was opened on

	mu       sync.Mutex
	admitted map[string]bool
}

// newFileSet takes paths relative to the workspace. Without any, the review is of the whole workspace.
func newFileSet(w *review.Workspace, root *os.Root, paths []string) *FileSet {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	f := &FileSet{workspace: w, root: root, paths: paths, admitted: map[string]bool{}}
	for _, name := range paths {
		f.Admit(name)
	}
	return f
}

// List returns the documents that the review was opened on. It leaves out a folder that cannot be read.
func (f *FileSet) List() []string {
	var files []string
	for _, name := range f.paths {
		if info, err := f.root.Stat(name); err == nil && !info.IsDir() {
			files = append(files, name)
			continue
		}
		below, _ := f.workspace.Tree.Documents(name)
		files = append(files, below...)
	}
	return files
}

// Admit records that the user named a file or folder. The hidden folders on the way to it, such as .github, no longer
// count as hidden.
func (f *FileSet) Admit(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for ; fs.ValidPath(name) && name != "." && !tree.IsOwn(name); name = path.Dir(name) {
		if f.admitted[name] = true; tree.IsPlan(name) {
			break // The other plans stay hidden.
		}
	}
}

// isHidden admits a file that an agent has asked about, since the ask may be another process's.
func (f *FileSet) isHidden(name string) bool {
	if !f.isUnadmitted(name) {
		return false
	}
	ask, _ := f.workspace.Runs.Asks().Of(name)
	if ask.Live {
		f.Admit(name)
	}
	return !ask.Live
}

func (f *FileSet) isUnadmitted(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for ; name != "." && !f.admitted[name]; name = path.Dir(name) {
		if strings.HasPrefix(path.Base(name), ".") {
			return true
		}
	}
	return false
}

// Resolve returns the file that a name from a browser leads to, if neither it nor a link on the way is out of bounds.
func (f *FileSet) Resolve(name string) (string, error) {
	if fs.ValidPath(name) && !strings.ContainsAny(name, "\\\x00") && !f.isHidden(name) {
		if file, err := f.workspace.Rel(f.workspace.Abs(name)); err == nil && !f.isHidden(file) {
			return file, nil
		}
	}
	return "", fmt.Errorf("%s is hidden, or outside the workspace", name)
}

// Document is Resolve for a file that is to be reviewed.
func (f *FileSet) Document(name string) (string, error) {
	file, err := f.Resolve(name)
	if err == nil && (document.FormatOf(file) == document.Plain || document.FormatOf(file) != document.FormatOf(name)) {
		return "", fmt.Errorf("%s is not a Markdown or HTML file", name)
	}
	return file, err
}

// DocumentFor is Document for one visitor. A guest reads a plan only if the review was opened on it.
func (f *FileSet) DocumentFor(by visitor, name string) (string, error) {
	file, err := f.Document(name)
	if err == nil && by.guest && tree.IsPlan(file) && !slices.Contains(f.paths, file) {
		return "", fmt.Errorf("%s is hidden, or outside the workspace", name)
	}
	return file, err
}
