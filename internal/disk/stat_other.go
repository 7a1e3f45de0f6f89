//go:build !unix

package disk

import (
	"io/fs"
	"time"
)

// SameGroup reports whether two files belong to one group. Windows has none.
func SameGroup(_, _ fs.FileInfo) bool { return true }

// Touched returns when a file was last written or renamed. ok is false where the system does not say.
func Touched(string) (at time.Time, ok bool) { return at, false }
