package queue

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// Append adds records to a document's log and returns once they are synced. It fills in what
// depends on the place and the format: v, rid, artifact and slug. With no records, it only checks
// that the log can be written.
//
// The caller must keep other writers out, with a lock on some other file: git replaces a log, and
// a lock on it with it.
func (f *Folder) Append(document string, records ...Record) error {
	lines := make([]Line, len(records))
	for i, r := range records {
		lines[i].Record = r
	}
	_, err := f.AppendLines(document, lines...)
	return err
}

// Appended is what one call of [Folder.AppendLines] wrote.
type Appended struct {
	Lines []Line // as they are in the log
	root  *os.Root
	tails []tail
}

// A tail is the bytes that one write added to the end of a file.
type tail struct {
	file     string
	from, to int64
}

// Undo cuts the lines off again. It is for a writer that still keeps the others out, has told nobody that the lines are
// saved, and has failed to write to a second log.
func (a Appended) Undo() (err error) {
	for _, t := range a.tails {
		err = errors.Join(err, disk.Named(t.file, t.cut(a.root)))
	}
	return err
}

// cut opens the file anew, because Windows cannot truncate one that was opened for appending.
func (t tail) cut(root *os.Root) error {
	out, err := root.OpenFile(t.file, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := out.Stat()
	if err == nil && info.Size() != t.to {
		err = errors.New("another program has written to it")
	} else if err == nil {
		err = out.Truncate(t.from)
	}
	if err = errors.Join(err, out.Close()); err == nil && t.from == 0 {
		_ = root.Remove(t.file) // An empty log left behind would be harmless.
	}
	return err
}

// AppendLines is [Folder.Append] for lines. One that was read from a log is copied with all its fields.
func (f *Folder) AppendLines(document string, lines ...Line) (Appended, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed, err := f.list()
	if err != nil {
		return Appended{}, err
	}
	if changed {
		f.current = nil
	}
	name, done := slug(document, f.files), Appended{root: f.root}
	if f.private { // The documents are elsewhere, so any might share this one's stem.
		name = slug(document, []string{stem(document) + ".*"})
	}
	var records, markerRecords []byte
	for _, line := range lines {
		if line, err = line.placed(document, name); err != nil {
			return Appended{}, fmt.Errorf("cannot store a record for %s: %w", document, err)
		}
		into := &records
		if line.Kind == KindMarker {
			into = &markerRecords
		}
		*into, done.Lines = append(append(*into, line.Raw...), '\n'), append(done.Lines, line)
	}
	if err = f.write(&done, document, prefix+name+suffix, records); err == nil && len(markerRecords) > 0 {
		err = f.write(&done, document, prefix+name+markers+suffix, markerRecords)
	}
	if err != nil {
		_ = done.Undo() // If that fails, the next writer ends the torn line.
		return Appended{}, fmt.Errorf("cannot save: %w", err)
	}
	return done, nil
}

// attempts is how often a write is repeated when the log is replaced under it.
const attempts = 5

var errReplaced = errors.New("the file keeps being replaced")

// write appends to one log, and notes in done what it wrote, also when it fails part-way.
func (f *Folder) write(done *Appended, document, name string, lines []byte) error {
	written, err := tail{file: path.Join(f.dir, name)}, errReplaced
	for try := 0; try < attempts && errors.Is(err, errReplaced); try++ {
		if _, err = disk.Regular(f.root, written.file); err == nil || errors.Is(err, fs.ErrNotExist) {
			err = disk.Named(written.file, f.writeOnce(&written, document, lines, err != nil))
		}
	}
	if written.to > written.from {
		done.tails = append(done.tails, written)
	}
	return err
}

func (f *Folder) writeOnce(written *tail, document string, lines []byte, isNew bool) error {
	file := written.file
	out, err := f.root.OpenFile(file, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	before, err := out.Stat()
	if err == nil && len(lines) > 0 {
		f.restrict(out, before, document)
		var n int
		n, err = appendSynced(out, before.Size(), lines)
		written.from, written.to = before.Size(), before.Size()+int64(n)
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

// restrict keeps a log from being more readable than its document, whose text it quotes.
func (f *Folder) restrict(out *os.File, log fs.FileInfo, document string) {
	allowed := fs.FileMode(0o700)
	if !f.private {
		info, err := f.root.Stat(path.Join(f.dir, document))
		if err != nil || info.Mode()&0o044 == 0o044 {
			return
		}
		if info.Mode()&0o040 != 0 && disk.SameGroup(info, log) {
			allowed = 0o770
		}
	}
	if mode := log.Mode().Perm(); mode&^allowed != 0 {
		_ = out.Chmod(mode & allowed) // Another user's log is theirs to restrict.
	}
}

func appendSynced(out *os.File, size int64, lines []byte) (int, error) {
	if size+int64(len(lines)) >= maxLog {
		return 0, fmt.Errorf("the queue would pass the limit of %d MB", maxLog>>20)
	}
	if size > 0 {
		var last [1]byte
		if _, err := out.ReadAt(last[:], size-1); err != nil {
			return 0, err
		}
		if last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...) // End a torn line, or ours would be glued to it.
		}
	}
	n, err := out.Write(lines)
	if err == nil {
		err = out.Sync()
	}
	return n, err
}
