package change

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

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

// name returns a text that changes whenever the side does.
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

// A budget is the bytes that have been read of one side.
type budget int64

// spend reports whether a file still fits, and counts it if so.
func (b *budget) spend(size int64) bool {
	fits := size <= document.MaxSize && int64(*b)+size <= MaxBytes/2
	if fits {
		*b += budget(size)
	}
	return fits
}

func (c Changes) readSides(checkout *git.Checkout, entries []git.Entry, last *reading) (*reading, error) {
	r := &reading{blobs: map[string]side{}}
	var olds budget
	var wanted []string
	for _, e := range entries {
		if s, known := last.blobs[e.OldObject]; known {
			r.blobs[e.OldObject] = s
			olds.spend(int64(len(s.text)))
		} else if e.OldMode != git.ModeSubmodule {
			wanted = append(wanted, e.OldObject)
		}
	}
	done := make(chan error, 1)
	go func() {
		done <- checkout.Blobs(wanted, func(object string, size int) bool {
			r.blobs[object] = side{opaque: Large}
			return olds.spend(int64(size))
		}, func(object, text string) { r.blobs[object] = sideOf(git.ModeFile, text) })
	}()
	r.disk = c.readDisk(entries, last.disk)
	if err := <-done; err != nil {
		return nil, fmt.Errorf("git cannot read the base's files: %w", err)
	}
	return r, nil
}

// A found is what the working tree has at an entry's name.
type found struct {
	entry git.Entry
	now   stamped
	info  fs.FileInfo // nil unless it is a file with a text
}

// readDisk reads files of the working tree, unless they are still as in last. The smallest come first in the budget.
func (c Changes) readDisk(entries []git.Entry, last map[string]stamped) map[string]stamped {
	all := make([]found, len(entries))
	parallel.Each(len(all), func(i int) { all[i] = c.find(entries[i]) })
	var texts []*found
	for i := range all {
		if all[i].info != nil {
			texts = append(texts, &all[i])
		}
	}
	slices.SortStableFunc(texts, func(a, b *found) int { return cmp.Compare(a.info.Size(), b.info.Size()) })
	var spent budget
	texts = slices.DeleteFunc(texts, func(f *found) bool { return !spent.spend(f.info.Size()) })
	parallel.Each(len(texts), func(i int) { c.readText(texts[i], last[texts[i].entry.File]) })
	read := make(map[string]stamped, len(all))
	for _, f := range all {
		read[f.entry.File] = f.now
	}
	return read
}

// find looks at a file of the working tree, and follows no link. One with a text is [Large] until that is read.
func (c Changes) find(e git.Entry) found {
	f := found{entry: e}
	if e.Mode == "" && !e.Untracked {
		return f
	}
	switch info, err := c.deps.FS.Lstat(e.File); {
	case err != nil && e.Object != "": // A sparse checkout leaves it out.
		f.now.side = side{mode: e.Mode, opaque: Unreadable, object: e.Object}
	case err != nil:
	case info.IsDir():
		dir := filepath.Join(c.deps.FS.Name(), e.File)
		if commit := cmp.Or(e.Object, git.Track(dir).Now().Commit); commit != "" {
			f.now.side = sideOf(git.ModeSubmodule, commit)
		}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := c.deps.FS.Readlink(e.File) // One that has just gone has no target.
		f.now.side = sideOf(git.ModeLink, filepath.ToSlash(target))
	default:
		mode := git.ModeFile
		if info.Mode()&0o100 != 0 {
			mode = git.ModeExecutable
		}
		// Git knows whether the file system's modes count.
		f.now.side = side{mode: cmp.Or(e.Mode, mode), opaque: Large, object: e.Object, stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano())}
		f.now.Stamp, f.info = disk.StampOf(info), info
	}
	return f
}

func (c Changes) readText(f *found, last stamped) {
	if last.mode == f.now.mode && last.stamp == "" && last.Matches(f.info) {
		f.now = last
	} else if data, err := disk.Read(c.deps.FS, f.entry.File, document.MaxSize); err != nil {
		f.now.opaque, f.now.object = Unreadable, ""
	} else {
		f.now.side = sideOf(f.now.mode, string(data))
	}
}
