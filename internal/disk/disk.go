// Package disk holds the file operations that the queue and the workspace share: telling whether
// a file changed, reading it within a limit, and replacing it atomically.
package disk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"time"
)

// A file read within one step of the file system's clock after a write could be written again
// without its time changing, so it is read again. Lower, such a write is missed; higher, more reads
// are repeated.
const (
	coarseTick = 2 * time.Second // where times are whole seconds
	fineTick   = 50 * time.Millisecond
)

// A Stamp remembers a file as it was when read. The zero Stamp matches nothing.
type Stamp struct {
	info fs.FileInfo
}

// StampOf stamps a file that is about to be read.
func StampOf(info fs.FileInfo) Stamp {
	tick := fineTick
	if info.ModTime().Nanosecond() == 0 {
		tick = coarseTick
	}
	if time.Since(info.ModTime()) < tick {
		return Stamp{}
	}
	return Stamp{info}
}

// Matches reports whether the file is certainly unchanged.
func (s Stamp) Matches(info fs.FileInfo) bool {
	return s.info != nil && Same(s.info, info)
}

// Same reports whether two observations show one file with the same size and time.
func Same(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// ErrSymlink is the refusal to go through a symbolic link.
var ErrSymlink = errors.New("is a symbolic link, which Sidenote does not follow here")

// Regular describes a file and refuses anything but a regular one. os.Root follows links that
// stay inside the root, and opening a pipe would block.
func Regular(root *os.Root, name string) (fs.FileInfo, error) {
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, Named(name, err)
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, fmt.Errorf("%s %w", name, ErrSymlink)
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file", name)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return info, nil
}

// Read returns a regular file of at most limit bytes.
func Read(root *os.Root, name string, limit int64) ([]byte, error) {
	info, err := Regular(root, name)
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", name, limit>>20)
	}
	data, err := root.ReadFile(name)
	return data, Named(name, err)
}

// Replace writes a file by renaming a synced copy over it, so that a crash leaves the old content
// or the new. If given, check runs just before the rename and can call it off.
func Replace(root *os.Root, name, data string, mode fs.FileMode, check func() error) error {
	temp := path.Join(path.Dir(name), ".sidenote-"+rand.Text()[:10]+".tmp")
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Named(name, err)
	}
	defer root.Remove(temp) //nolint:errcheck // Gone already when the rename worked.
	if _, err = io.WriteString(f, data); err == nil {
		err = f.Chmod(mode)
	}
	if err == nil {
		err = f.Sync()
	}
	if closed := f.Close(); err == nil {
		err = closed
	}
	if err != nil {
		return Named(name, err)
	}
	if check != nil {
		if err := check(); err != nil {
			return err
		}
	}
	if err := rename(root, temp, name); err != nil {
		return Named(name, err)
	}
	return SyncFolder(root, path.Dir(name))
}

// SyncFolder makes a new name in the folder survive a power cut.
func SyncFolder(root *os.Root, dir string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder; NTFS journals names itself.
	}
	f, err := root.Open(dir)
	if err != nil {
		return Named(dir, err)
	}
	defer f.Close()
	return Named(dir, f.Sync())
}

// Named words a file error as "name: cause", without the system call. A nil error stays nil.
func Named(name string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
