package disk

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxAttribute is Linux's limit on an extended attribute, and on the list of their names.
const maxAttribute = 64 << 10

// copyIdentity gives a new file the owner, mode and extended attributes of an old one, which
// include its access list. It reports whether the new one can now take the old one's place.
func copyIdentity(to, from *os.File, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || stat.Nlink > 1 || to.Chown(int(stat.Uid), int(stat.Gid)) != nil || to.Chmod(info.Mode()) != nil {
		return false
	}
	_ = unix.Fremovexattr(int(to.Fd()), "system.posix_acl_access") // from the folder's default list, if it has one
	buffer := make([]byte, maxAttribute)
	size, err := unix.Flistxattr(int(from.Fd()), buffer)
	if err != nil {
		return errors.Is(err, unix.ENOTSUP)
	}
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		size, err := unix.Fgetxattr(int(from.Fd()), name, buffer)
		if err != nil || unix.Fsetxattr(int(to.Fd()), name, buffer[:size], 0) != nil {
			return false
		}
	}
	return true
}
