// Package state keeps a workspace's local state in .sidenote/: the writers' lock, snapshots, the
// index of queues, and which processes are alive.
//
// The folder may be missing, damaged, or planted by a cloned repository. So reading treats all of
// that as "nothing there", and no path in it is ever followed through a symbolic link.
package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// Name is the folder's name in the workspace root.
const Name = ".sidenote"

// maxFile bounds any one file of state.
const maxFile = 64 << 20

// A Dir is a workspace's .sidenote folder. It is safe for concurrent use.
type Dir struct {
	root    *os.Root
	writers sync.Mutex // the file lock does not queue goroutines fairly
}

// New returns the state of the workspace at root, and creates nothing.
func New(root *os.Root) *Dir { return &Dir{root: root} }

// Exists reports whether the folder is there, and is a real folder.
func (d *Dir) Exists() bool { return d.enter(".", false) == nil }

// enter checks that each step down to a subfolder is a real folder, making it if asked to.
func (d *Dir) enter(sub string, create bool) error {
	at := ""
	for step := range strings.SplitSeq(path.Join(Name, sub), "/") {
		at = path.Join(at, step)
		info, err := d.root.Lstat(at)
		if create && errors.Is(err, fs.ErrNotExist) {
			if err := d.root.Mkdir(at, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
				return disk.Named(at, err)
			}
			info, err = d.root.Lstat(at)
		}
		switch {
		case err != nil:
			return disk.Named(at, err)
		case info.Mode()&fs.ModeSymlink != 0:
			return fmt.Errorf("%s %w; remove it", at, disk.ErrSymlink)
		case !info.IsDir():
			return fmt.Errorf("%s is not a folder; remove it", at)
		}
	}
	return nil
}

// Read returns a file of the folder. name is slash-separated and relative to it.
func (d *Dir) Read(name string) ([]byte, error) {
	if err := d.enter(path.Dir(name), false); err != nil {
		return nil, err
	}
	return disk.Read(d.root, path.Join(Name, name), maxFile)
}

// Write replaces a file atomically and syncs it. Only its owner can read it: state holds copies
// of documents, whatever their own modes.
func (d *Dir) Write(name, data string) error {
	if err := d.enter(path.Dir(name), true); err != nil {
		return err
	}
	return disk.Replace(d.root, path.Join(Name, name), data, 0o600, nil)
}

// Remove deletes a file, if it is there and can be deleted. What stays is only clutter.
func (d *Dir) Remove(name string) {
	if d.enter(path.Dir(name), false) == nil {
		_ = d.root.Remove(path.Join(Name, name))
	}
}

// List returns the entries of a subfolder; none when it cannot be read.
func (d *Dir) List(sub string) []fs.DirEntry {
	if d.enter(sub, false) != nil {
		return nil
	}
	entries, _ := fs.ReadDir(d.root.FS(), path.Join(Name, sub))
	return entries
}

// Check says what would keep a writer out of the folder, or returns nil. It creates nothing.
func (d *Dir) Check() error {
	_, badLock := disk.Regular(d.root, path.Join(Name, "lock"))
	for _, err := range []error{d.enter(snapshots, false), d.enter(Live, false), badLock} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
