//go:build !linux

package disk

import (
	"io/fs"
	"os"
)

// copyIdentity reports false: macOS and Windows keep access lists, flags and streams that only
// writing in place preserves.
func copyIdentity(_, _ *os.File, _ fs.FileInfo) bool { return false }
