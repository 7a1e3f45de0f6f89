package queue

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// maxLog bounds one log: over 100,000 comments. It is read whole.
const maxLog = 256 << 20

// A cachedLog is a log as it was last read.
type cachedLog struct {
	log
	stamp disk.Stamp
	parts [][]byte // its bytes, one part for each read; the lines point into them
}

// refresh brings the log up to date with its file, and reports whether it changed. Of a file that only grew, only the new
// lines are parsed.
func (l *cachedLog) refresh(root *os.Root) (changed bool) {
	info, err := disk.Regular(root, l.name)
	if err != nil {
		return l.fail(err)
	}
	if l.stamp.Matches(info) {
		return false
	}
	stamp := disk.StampOf(info)
	data, grew := l.readOn(root)
	if !grew {
		if data, err = disk.Read(root, l.name, maxLog); err != nil {
			return l.fail(err)
		}
		*l = cachedLog{log: log{name: l.name}}
	}
	if l.stamp = stamp; grew && len(data) == 0 {
		return false
	}
	l.parts = append(l.parts, data)
	l.parse(data)
	return true
}

// readOn returns what has been added to the file. It reports false if the file must be read afresh.
func (l *cachedLog) readOn(root *os.Root) (added []byte, ok bool) {
	if len(l.parts) == 0 {
		return nil, false
	}
	added, ok = disk.ReadPast(root, l.name, maxLog, l.parts...)
	return added, ok && (len(added) == 0 || bytes.HasSuffix(l.parts[len(l.parts)-1], []byte("\n")))
}

// fail empties a log whose file cannot be read, and reports whether that changed it. A file that is gone is no problem.
func (l *cachedLog) fail(err error) (changed bool) {
	old := *l
	if *l = (cachedLog{log: log{name: l.name}}); !errors.Is(err, fs.ErrNotExist) {
		l.problems = []string{err.Error()}
	}
	return len(old.parts) > 0 || !slices.Equal(old.problems, l.problems)
}
