package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

const (
	// lockPatience is how long a writer waits. Writers hold the lock for milliseconds, so longer
	// means that one is suspended, and the user is better told.
	lockPatience = 30 * time.Second
	lockRetry    = 2 * time.Millisecond
)

// Locked runs f while no other writer, in any process, does. It creates the folder.
func (d *Dir) Locked(f func() error) error {
	d.writers.Lock()
	defer d.writers.Unlock()
	lock, err := d.hold("lock")
	if err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	defer lock.Close()
	if _, err := d.root.Lstat(path.Join(Name, ".gitignore")); err != nil {
		if err := d.Write(".gitignore", "*\n"); err != nil {
			return fmt.Errorf("cannot save: %w", err)
		}
	}
	return f()
}

// hold takes an exclusive lock on a file, and again if the file was deleted while it waited.
func (d *Dir) hold(name string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	file := path.Join(Name, name)
	for {
		if err := d.enter(path.Dir(name), true); err != nil {
			return nil, err
		}
		if _, err := disk.Regular(d.root, file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		lock := flock.New(filepath.Join(d.root.Name(), file), flock.SetPermissions(0o666))
		if _, err := lock.TryLockContext(ctx, lockRetry); ctx.Err() != nil {
			return nil, errors.Join(fmt.Errorf("another Sidenote process has held %s for %s", file, lockPatience), lock.Close())
		} else if err != nil {
			return nil, disk.Named(file, err)
		}
		if d.holds(lock, name) {
			return lock, nil
		}
		_ = lock.Close()
	}
}

// holds reports whether a lock is on the file that now has the name.
func (d *Dir) holds(lock *flock.Flock, name string) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := d.root.Lstat(path.Join(Name, name))
	return err == nil && os.SameFile(held, named)
}

// isHeld reports whether some process has locked the file.
func (d *Dir) isHeld(name string) bool {
	file := path.Join(Name, name)
	if _, err := disk.Regular(d.root, file); err != nil {
		return false
	}
	lock := flock.New(filepath.Join(d.root.Name(), file), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
