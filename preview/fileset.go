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
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A FileSet is the files of one review: which documents are listed, and which files a browser may read. Every name
// that comes from a browser passes through it. It is safe for concurrent use.
type FileSet struct {
	workspace *review.Workspace
	root      *os.Root
	paths     []string // the files and folders that the review was opened on
	// closed keeps guests from every file: the review is of an app, or of a change, which has its own rule.
	closed bool

	mu       sync.Mutex
	admitted map[string]bool // true for what was named, false for the folders on the way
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
	for named := name; fs.ValidPath(name) && name != "." && !tree.IsOwn(name); name = path.Dir(name) {
		if f.admitted[name] = f.admitted[name] || name == named; tree.IsPlan(name) {
			break // The other plans stay hidden.
		}
	}
}

// isHidden reports whether a name starts with a dot, or that of a folder above it which is not on the way to a named file.
func (f *FileSet) isHidden(name string) bool {
	below, _ := f.below(name, false)
	return tree.IsHidden(below) && !f.isAskedAbout(name)
}

// isAskedAbout admits a file that an agent waits for a verdict on, since the ask may be another process's.
func (f *FileSet) isAskedAbout(name string) bool {
	ask, _ := f.workspace.Runs.Asks().Of(name)
	if ask.Live {
		f.Admit(name)
	}
	return ask.Live
}

// below cuts a name after the longest path that was admitted, or with named only after one that was named itself.
func (f *FileSet) below(name string, named bool) (rest, top string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for top = name; top != "." && top != "/"; top = path.Dir(top) {
		if wasNamed, ok := f.admitted[top]; wasNamed || ok && !named {
			return strings.TrimPrefix(name[len(top):], "/"), top
		}
	}
	return name, "."
}

// isPrivate reports whether a file must be named to be shown, and was not. Those are the files that git ignores, and
// code in a hidden folder, such as .aws/credentials. Naming a folder that is private itself names the files in it.
func (f *FileSet) isPrivate(file string) bool {
	rest, top := f.below(file, true)
	if rest == "" {
		return false
	}
	git := f.workspace.Git.Now()
	private := document.FormatOf(file) == document.Plain && tree.IsHidden(rest) ||
		git.IsIgnored(file) && (top == "." || !git.IsIgnored(top)) && !f.workspace.Reach.Has(consent.File, file)
	return private && !f.isAskedAbout(file)
}

// isIgnoredAsset reports whether git ignores a file that does not lie with one that was named, as a built page's
// style sheets do.
func (f *FileSet) isIgnoredAsset(file string) bool {
	rest, top := f.below(file, false)
	git := f.workspace.Git.Now()
	return rest != "" && git.IsIgnored(file) && (top == "." || !git.IsIgnored(top))
}

// Expect asks git about many files at once, so that [FileSet.Document] need not ask about each.
func (f *FileSet) Expect(files []string) {
	f.workspace.Git.Now().Ignored(slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !tree.IsDocument(file) })...)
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
	switch {
	case err != nil:
		return "", err
	case document.FormatOf(file) != document.FormatOf(name):
		return "", fmt.Errorf("%s is a link to another kind of file", name)
	case queue.IsLog(path.Base(file)):
		return "", fmt.Errorf("%s is a queue of comments, not a document", name)
	case f.isPrivate(file):
		return "", fmt.Errorf("%s is hidden or ignored by git; to review it, name it to `sidenote open`", name)
	}
	return file, nil
}

// DocumentFor is Document for one visitor. A guest reads only what the review was opened on: the files that were named,
// and the documents in the folders that were.
func (f *FileSet) DocumentFor(by visitor, name string) (string, error) {
	file, err := f.Document(name)
	isOpened := func(top string) bool {
		return file == top || tree.Within(file, top) && document.FormatOf(file) != document.Plain && !tree.IsPlan(file)
	}
	if by.guest && (err != nil || f.closed || !slices.ContainsFunc(f.paths, isOpened)) {
		return "", notInReview(name)
	}
	return file, err
}

// Others returns the tracked files in the review's folders that are not documents.
func (f *FileSet) Others() []string {
	files := []string{}
	for _, name := range f.paths {
		if info, err := f.root.Stat(name); err == nil && info.IsDir() {
			files = append(files, f.workspace.Tree.Others(name)...)
		}
	}
	return files
}

// notInReview is all that a guest is told of a file that they may not read: not even whether it exists.
func notInReview(name string) error { return fmt.Errorf("%s is not part of this review", name) }
