package change

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync/atomic"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
)

// A side is a file in the base, or on disk. The zero side is a file that is not there.
type side struct {
	mode, text string
	opaque     Opaque
	object     string // git's name for the text, if that is known
	stamp      string // in place of a text that was not read: its size and time
}

// name is different as soon as the side is.
func (s side) name() string {
	if s.opaque == Large || s.opaque == Unreadable {
		return fmt.Sprint(s.mode, cmp.Or(s.stamp, s.object), "\x00")
	}
	return s.mode + document.Revision(s.text)
}

func sideOf(mode, text string) side {
	s := side{mode: mode, text: text}
	switch mode {
	case git.ModeLink:
		s.opaque = Link
	case git.ModeSubmodule:
		s.opaque = Submodule
	}
	return s
}

// A reading is the texts that one look at a change has read. The next look reads only what is new.
type reading struct {
	blobs map[string]side // by object
	disk  map[string]stamped
}

type stamped struct {
	side
	disk.Stamp
}

func (r *reading) committed(e git.Entry) side {
	s, found := r.blobs[e.OldObject]
	switch {
	case e.OldMode == "":
		return side{}
	case e.OldMode == git.ModeSubmodule:
		s = sideOf(e.OldMode, e.OldObject)
	case !found:
		s.opaque = Unreadable
	case e.OldMode == git.ModeLink:
		s.opaque = Link
	}
	s.mode, s.object = e.OldMode, e.OldObject
	return s
}

// A budget is the bytes that may still be read.
type budget struct{ spent atomic.Int64 }

func (b *budget) allows(size int64) bool {
	return size <= document.MaxSize && b.spent.Add(size) <= MaxBytes/2
}

func (c Changes) readSides(checkout *git.Checkout, entries []git.Entry, last *reading) (*reading, error) {
	r := &reading{blobs: map[string]side{}, disk: make(map[string]stamped, len(entries))}
	var olds, news budget
	var wanted []string
	for _, e := range entries {
		if s, known := last.blobs[e.OldObject]; known {
			r.blobs[e.OldObject] = s
			olds.allows(int64(len(s.text)))
		} else if e.OldMode != git.ModeSubmodule {
			wanted = append(wanted, e.OldObject)
		}
	}
	done := make(chan error, 1)
	go func() {
		done <- checkout.Blobs(wanted, func(object string, size int) bool {
			r.blobs[object] = side{opaque: Large}
			return olds.allows(int64(size))
		}, func(object, text string) { r.blobs[object] = sideOf(git.ModeFile, text) })
	}()
	onDisk := make([]stamped, len(entries))
	parallel.Each(len(entries), func(i int) { onDisk[i] = c.readDisk(entries[i], last.disk[entries[i].File], &news) })
	for i, e := range entries {
		r.disk[e.File] = onDisk[i]
	}
	if err := <-done; err != nil {
		return nil, fmt.Errorf("git cannot read the base's files: %w", err)
	}
	return r, nil
}

// readDisk reads a file of the working tree. It follows no link.
func (c Changes) readDisk(e git.Entry, last stamped, b *budget) stamped {
	if e.Mode == "" && !e.Untracked {
		return stamped{}
	}
	info, err := c.deps.FS.Lstat(e.File)
	switch {
	case err != nil && e.Object != "": // A sparse checkout leaves it out.
		return stamped{side: side{mode: e.Mode, opaque: Unreadable, object: e.Object}}
	case err != nil:
		return stamped{}
	case info.IsDir():
		dir := filepath.Join(c.deps.FS.Name(), e.File)
		if commit := cmp.Or(e.Object, git.Track(dir).Now().Commit); commit != "" {
			return stamped{side: sideOf(git.ModeSubmodule, commit)}
		}
		return stamped{}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := c.deps.FS.Readlink(e.File) // One that has just gone has no target.
		return stamped{side: sideOf(git.ModeLink, filepath.ToSlash(target))}
	}
	mode := e.Mode // Git knows whether the file system's modes count.
	if mode == "" {
		if mode = git.ModeFile; info.Mode()&0o100 != 0 {
			mode = git.ModeExecutable
		}
	}
	now := stamped{side{mode: mode, opaque: Large, stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano())}, disk.StampOf(info)}
	if !b.allows(info.Size()) {
		now.object = e.Object
		return now
	}
	if last.mode == mode && last.stamp == "" && last.Matches(info) {
		return last
	}
	if data, err := disk.Read(c.deps.FS, e.File, document.MaxSize); err != nil {
		now.opaque = Unreadable
	} else {
		now.side = sideOf(mode, string(data))
	}
	return now
}
