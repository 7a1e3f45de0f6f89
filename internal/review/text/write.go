package text

import (
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

// Write replaces a file that still has the text before. It keeps the file's mode, and any link to it.
func (f *Files) Write(_ *state.Tx, file, before, after string) error {
	target, err := f.deps.target(file)
	if err != nil {
		return err
	}
	info, err := disk.Regular(f.deps.FS, target)
	if err != nil {
		return err
	}
	return disk.Replace(f.deps.FS, target, after, info.Mode().Perm(), func() error {
		now, err := disk.Read(f.deps.FS, target, document.MaxSize)
		if err == nil && string(now) != before {
			return fmt.Errorf("%s changed while the edit was being made; try again", file)
		}
		return err
	})
}
