package text

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// saveGrace is how long a watched file may be missing or empty before that is believed. Many
// programs save by truncating or renaming; shorter, comments flicker to detached meanwhile.
const saveGrace = 250 * time.Millisecond

// A source is one file's text: on disk, in the editor, and as lately seen.
type source struct {
	*Deps
	file  string
	used  time.Time    // guarded by Files.mu
	holds atomic.Int32 // pages that show it, and its buffer

	mu      sync.Mutex
	stamp   disk.Stamp
	text    string
	charset charset.Charset
	problem error
	emptied time.Time // when the file was first seen missing or empty, during saveGrace
	buffer  *buffer
	history []string
	parsed  []*document.Document // newest first
}

// target returns the file that a name leads to. A queue in a cloned repository can name a link,
// so a link may lead neither out of the workspace nor to anything hidden.
func (d *Deps) target(file string) (string, error) {
	target, err := d.Rel(d.Abs(file))
	if err != nil {
		return "", fmt.Errorf("%s leads out of the workspace", file)
	}
	if nested := d.NestedRoot(path.Dir(target)); nested != "" {
		return "", fmt.Errorf("%s belongs to the workspace %s; review it from there", file, d.Abs(nested))
	}
	if target != file && strings.Contains("/"+target, "/.") {
		return "", fmt.Errorf("%s is a link to the hidden file %s", file, target)
	}
	return target, nil
}

// refresh brings text and problem up to date with the disk.
func (s *source) refresh() {
	var info fs.FileInfo
	var data []byte
	target, err := s.target(s.file)
	if err == nil {
		info, err = disk.Regular(s.FS, target)
	}
	if err == nil {
		if s.stamp.Matches(info) {
			return
		}
		data, err = disk.Read(s.FS, target, document.MaxSize)
	}
	s.stamp = disk.Stamp{}
	gone := errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0
	if gone && s.text != "" && s.Watcher.Started() {
		if s.emptied.IsZero() {
			s.emptied = s.Now()
			s.Recheck(s.file, saveGrace)
		}
		if s.Now().Sub(s.emptied) < saveGrace {
			return
		}
	}
	if err == nil {
		s.stamp = disk.StampOf(info)
	}
	text, encoded, undecodable := charset.Decode(s.file, string(data))
	if s.text != text {
		s.text = text
	}
	s.charset, s.problem, s.emptied = encoded, cmp.Or(err, undecodable), time.Time{}
}
