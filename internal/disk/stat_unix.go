//go:build unix

package disk

import (
	"io/fs"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// SameGroup reports whether two files belong to one group.
func SameGroup(a, b fs.FileInfo) bool {
	x, okX := a.Sys().(*syscall.Stat_t)
	y, okY := b.Sys().(*syscall.Stat_t)
	return okX && okY && x.Gid == y.Gid
}

// Touched returns when a file was last written or renamed. ok is false where the system does not say.
func Touched(name string) (at time.Time, ok bool) {
	var info unix.Stat_t
	if unix.Lstat(name, &info) != nil {
		return at, false
	}
	return time.Unix(info.Ctim.Unix()), true
}
