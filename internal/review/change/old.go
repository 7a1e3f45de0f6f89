package change

import (
	"cmp"
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
)

// Old is a file as a base has it.
type Old struct {
	// Name is the file's name now, or its last if it was deleted. OldName is set if the base has it under another.
	Name, OldName string
	Commit        string
	Doc           *document.Document
	Charset       charset.Charset
}

// Old returns the base's text of a file, which may be named as it is now or as it was then. If the base has the file but
// that is no text, the error comes with all but Doc.
func (c Changes) Old(base, file string) (Old, error) {
	checkout := c.deps.Git.Now()
	found, err := checkout.Base(base)
	if err != nil {
		return Old{}, err
	}
	old := Old{Name: file, Commit: found.Commit}
	text, had := checkout.TextsOf(found.Commit, file)[file]
	if _, missing := c.deps.FS.Lstat(file); !had || missing != nil { // It may have been renamed.
		all, err := c.Read(Spec{Base: cmp.Or(found.Commit, base)}, nil)
		if err != nil {
			return Old{}, err
		}
		if f, ok := all.File(file); ok && f.Status == Renamed {
			old.Name, old.OldName, text, had = f.Name, f.OldName, f.old.text, true
		}
	}
	if !had {
		return Old{}, fmt.Errorf("%s is not in the base, %s, so it has no old side", file, found.Name)
	}
	if text, old.Charset, err = charset.Decode(old.Name, text); err == nil {
		old.Doc, err = c.deps.Parse(old.Name, text)
	}
	if err != nil {
		return old, fmt.Errorf("in the base, %s: %w", found.Name, err)
	}
	return old, nil
}
