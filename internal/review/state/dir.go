package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// Name is the folder's name in the workspace root.
const Name = ".sidenote"

// Private is the subfolder of the queues that are not shared. It has the same folders as the workspace.
const Private = "private"

// Plans is the subfolder of the plans that agents have handed over.
const Plans = "plans"

// maxFile bounds any one file of state.
const maxFile = 64 << 20

// A Dir is a workspace's .sidenote folder. It is safe for concurrent use.
type Dir struct {
	root    *os.Root
	writers chan struct{} // holds a value while this process has the lock, which does not queue goroutines fairly
	backlog backlog
	chained chainsCache
}

// New returns the state of the workspace at root, and creates nothing.
func New(root *os.Root) *Dir { return &Dir{root: root, writers: make(chan struct{}, 1)} }

// Path returns the full path of a file in the folder.
func (d *Dir) Path(name string) string {
	return filepath.Join(d.root.Name(), Name, filepath.FromSlash(name))
}

// Exists reports whether the folder is there, and is a real folder.
func (d *Dir) Exists() bool { return d.enter(".", false) == nil }

// Has reports whether a subfolder is there, with no link on the way to it.
func (d *Dir) Has(sub string) bool { return d.enter(sub, false) == nil }

// Modified returns when an entry of a subfolder last came or went. It reports false if there is no such folder.
func (d *Dir) Modified(sub string) (time.Time, bool) {
	info, err := d.root.Lstat(path.Join(Name, sub))
	if err != nil || !d.Has(sub) {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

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

func (d *Dir) write(name, data string) error {
	if err := d.enter(path.Dir(name), true); err != nil {
		return err
	}
	return disk.Replace(d.root, path.Join(Name, name), data, 0o600, nil)
}

// appendLine adds a line to a file at the top of the folder, and syncs it. The line starts with its line end, so a torn one
// spoils no other.
func (d *Dir) appendLine(name, line string) error {
	file := path.Join(Name, name)
	if _, err := disk.Regular(d.root, file); err != nil {
		return d.write(name, "\n"+line)
	}
	out, err := d.root.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return disk.Named(file, err)
	}
	_, err = out.WriteString("\n" + line)
	return disk.Named(file, errors.Join(err, out.Sync(), out.Close()))
}

func (d *Dir) remove(name string) {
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
	for _, err := range []error{d.enter(snapshots, false), d.enter(Live, false), d.enter(Private, false), badLock} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
