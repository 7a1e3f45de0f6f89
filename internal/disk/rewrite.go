package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
)

// Rewrite changes the content of somebody's file from before to after, and nothing else about it:
// its mode, owner, extended attributes and hard links stay. A read-only file is refused, also to root.
//
// The new content is first written to spare, a name of the caller's own that is away from the
// file, so that a kill leaves nothing beside it. Where spare can be given all that the file has,
// it is renamed over it, and a crash leaves the old content or the new. Otherwise the file is
// written in place, and spare holds the new content until that is done.
func Rewrite(root *os.Root, name, spare, before, after string) error {
	file, info, err := openToWrite(root, name)
	if err != nil {
		return err
	}
	defer file.Close()
	_ = root.Remove(spare) // Left by a kill.
	twin, err := root.OpenFile(spare, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Named(spare, err)
	}
	defer root.Remove(spare) //nolint:errcheck // Gone already when the rename worked.
	_, err = io.WriteString(twin, after)
	isTwin := err == nil && copyIdentity(twin, file, info)
	if err = errors.Join(err, twin.Sync(), twin.Close()); err != nil {
		return Named(name, err)
	}
	now, err := root.ReadFile(name)
	if err != nil {
		return Named(name, err)
	}
	if current, err := root.Lstat(name); err != nil || !os.SameFile(info, current) || string(now) != before {
		return fmt.Errorf("%s changed while the edit was being made; try again", name)
	}
	if isTwin && rename(root, spare, name) == nil {
		return SyncFolder(root, path.Dir(name))
	}
	if err := overwrite(file, after); err != nil {
		return Named(name, errors.Join(err, overwrite(file, before)))
	}
	return nil
}

// Writable says why [Rewrite] would refuse a file, as far as its mode tells, or returns nil. It does not open the
// file, which would wake every program that watches it.
func Writable(root *os.Root, name string) error {
	info, err := Regular(root, name)
	if err == nil && info.Mode().Perm()&0o222 == 0 {
		return readOnly(name)
	}
	return err
}

func readOnly(name string) error { return fmt.Errorf("%s is read-only", name) }

func openToWrite(root *os.Root, name string) (*os.File, fs.FileInfo, error) {
	if err := Writable(root, name); err != nil {
		return nil, nil, err
	}
	file, err := root.OpenFile(name, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, nil, readOnly(name)
	} else if err != nil {
		return nil, nil, Named(name, err)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(Named(name, err), file.Close())
	}
	return file, info, nil
}

func overwrite(file *os.File, data string) error {
	if _, err := file.WriteAt([]byte(data), 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(data))), file.Sync())
}
