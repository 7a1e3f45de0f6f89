package queue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// Append adds records to a document's log and returns once they are synced. It fills in what
// depends on the place and the format: v, rid, artifact and slug. With no records, it only checks
// that the log can be written.
//
// The caller must keep other writers out, with a lock on some other file: git replaces a log, and
// a lock on it with it.
func (f *Folder) Append(document string, records ...Record) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed, err := f.list()
	if err != nil {
		return err
	}
	if changed {
		f.contents = nil
		for _, name := range f.logNames {
			f.load(name)
		}
	}
	name := slug(document, f.files)
	var lines, markerLines bytes.Buffer
	for _, r := range records {
		if r.RID == "" {
			r.V, r.RID = version, uuid.NewString()
		}
		r.Artifact = document
		if r.Entry != nil {
			r.Entry = new(*r.Entry)
			r.Slug = name
		}
		out := json.NewEncoder(&lines)
		if r.Kind == KindMarker {
			out = json.NewEncoder(&markerLines)
		}
		out.SetEscapeHTML(false)
		if err := out.Encode(r); err != nil {
			return fmt.Errorf("cannot store a record for %s: %w", document, err)
		}
	}
	if err := f.write(prefix+name+suffix, lines.Bytes()); err != nil || markerLines.Len() == 0 {
		return err
	}
	return f.write(prefix+name+markers+suffix, markerLines.Bytes())
}

// attempts is how often a write is repeated when the log is replaced under it.
const attempts = 5

var errReplaced = errors.New("the file keeps being replaced")

func (f *Folder) write(name string, lines []byte) error {
	file := path.Join(f.dir, name)
	err := errReplaced
	for try := 0; try < attempts && errors.Is(err, errReplaced); try++ {
		if _, err = disk.Regular(f.root, file); err == nil || errors.Is(err, fs.ErrNotExist) {
			err = disk.Named(file, f.writeOnce(file, lines, err != nil))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	return nil
}

func (f *Folder) writeOnce(file string, lines []byte, isNew bool) error {
	out, err := f.root.OpenFile(file, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	before, err := out.Stat()
	if err == nil && len(lines) > 0 {
		err = appendSynced(out, before.Size(), lines)
	}
	if closed := out.Close(); err == nil {
		err = closed
	}
	now, missing := f.root.Lstat(file)
	if isNew && missing == nil && now.Size() == 0 {
		_ = f.root.Remove(file) // An empty log left behind would be harmless.
		return err
	}
	switch {
	case err != nil:
		return err
	case missing != nil || !os.SameFile(before, now):
		return errReplaced
	case isNew:
		return disk.SyncFolder(f.root, f.dir)
	}
	return nil
}

func appendSynced(out *os.File, size int64, lines []byte) error {
	if size+int64(len(lines)) >= maxLog {
		return fmt.Errorf("the queue would pass the limit of %d MB", maxLog>>20)
	}
	if size > 0 {
		var last [1]byte
		if _, err := out.ReadAt(last[:], size-1); err != nil {
			return err
		}
		if last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...) // End a torn line, or ours would be glued to it.
		}
	}
	n, err := out.Write(lines)
	if err == nil {
		err = out.Sync()
	}
	if err != nil {
		// Take back what nobody was told is saved. If that fails, the next writer ends the line.
		if now, statErr := out.Stat(); statErr == nil && now.Size() == size+int64(n) {
			_ = out.Truncate(size)
		}
	}
	return err
}
