package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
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

// A Tx is the right to write, for as long as the function that was given it runs.
type Tx struct{ dir *Dir }

// Write replaces a file atomically and syncs it. Only its owner can read it: state holds copies of documents, whatever
// their own modes.
func (tx *Tx) Write(name, data string) error { return tx.dir.write(name, data) }

// Mkdir makes a subfolder, and refuses one that is reached through a link.
func (tx *Tx) Mkdir(sub string) error { return tx.dir.enter(sub, true) }

// Remove deletes a file, if it is there and can be deleted. What stays is only clutter.
func (tx *Tx) Remove(name string) { tx.dir.remove(name) }

// errBusy is the answer of a writer that would not wait.
var errBusy = errors.New("another Sidenote process holds " + Name + "/lock")

// Locked runs f while no other writer, in any process, does. It creates the folder. It gives up waiting when ctx ends,
// or after 30 seconds.
func (d *Dir) Locked(ctx context.Context, f func(*Tx) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, fmt.Errorf("%w, and has for %s", errBusy, lockPatience))
	defer cancel()
	select {
	case d.writers <- struct{}{}:
		defer func() { <-d.writers }()
		return d.run(ctx, f)
	case <-ctx.Done():
		return fmt.Errorf("cannot save: %w", context.Cause(ctx))
	}
}

// ifFree is Locked without the wait. It reports whether it has dealt with f, for better or worse.
func (d *Dir) ifFree(f func(*Tx) error) bool {
	now, cancel := context.WithCancelCause(context.Background())
	cancel(errBusy)
	select {
	case d.writers <- struct{}{}:
		defer func() { <-d.writers }()
		return !errors.Is(d.run(now, f), errBusy)
	default:
		return false
	}
}

func (d *Dir) run(ctx context.Context, f func(*Tx) error) error {
	lock, err := d.hold(ctx, "lock")
	if err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	defer lock.Close()
	return f(&Tx{d})
}

// hold takes an exclusive lock on a file, and again if the file was deleted while it waited. It tries once even if ctx
// has ended. Whoever holds a lock may write, so it also sees to it that git ignores the folder.
func (d *Dir) hold(ctx context.Context, name string) (*flock.Flock, error) {
	file := path.Join(Name, name)
	for {
		if err := d.enter(path.Dir(name), true); err != nil {
			return nil, err
		}
		if _, err := d.root.Lstat(path.Join(Name, ".gitignore")); err != nil {
			if err := d.write(".gitignore", "*\n"); err != nil {
				return nil, err
			}
		}
		if _, err := disk.Regular(d.root, file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		lock := flock.New(d.Path(name), flock.SetPermissions(0o666))
		held, err := lock.TryLock()
		if err == nil && !held {
			if held, err = lock.TryLockContext(ctx, lockRetry); !held && ctx.Err() != nil {
				return nil, errors.Join(context.Cause(ctx), lock.Close())
			}
		}
		if err != nil {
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
	lock := flock.New(d.Path(name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
