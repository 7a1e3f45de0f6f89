package disk

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// rename tries again for a moment. Windows refuses to replace a file that another process, such as a reader or a virus
// scanner, has open.
func rename(root *os.Root, from, to string) error {
	return robustio.Rename(filepath.Join(root.Name(), from), filepath.Join(root.Name(), to))
}
