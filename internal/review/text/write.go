package text

import (
	"errors"
	"io/fs"
	"path"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// Write changes the content of a file that still has the text before, and nothing else about it. It keeps the file's encoding.
func (f *Files) Write(_ *state.Tx, file, before, after string) error {
	target, err := f.deps.target(file)
	if err != nil {
		return err
	}
	if before, after, err = f.encode(file, before, after); err != nil {
		return err
	}
	// One name will do, since only the holder of the lock writes.
	return disk.Rewrite(f.deps.FS, target, path.Join(state.Name, "rewrite.tmp"), before, after)
}

// encode returns the bytes for two texts of a file.
func (f *Files) encode(file, before, after string) (old, now string, err error) {
	s, err := f.source(file)
	if err != nil {
		return "", "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	if old, err = s.charset.Encode(before); err == nil {
		now, err = s.charset.Encode(after)
	}
	return old, now, disk.Named(file, err)
}

// Writable says why a file cannot be written, or returns nil. One that is only in a buffer so far can be.
func (f *Files) Writable(file string) error {
	target, err := f.deps.target(file)
	if err == nil {
		err = disk.Writable(f.deps.FS, target)
	}
	if errors.Is(err, fs.ErrNotExist) && f.IsOpen(file) {
		return nil
	}
	return err
}
