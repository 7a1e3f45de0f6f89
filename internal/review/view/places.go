package view

import (
	"fmt"
	"path"
	"path/filepath"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Relative names a file as a record on home does: from home's folder, so that a copy of the folder
// means its own files. Home itself is "".
func Relative(home, file string) string {
	if file == home {
		return ""
	}
	name, _ := filepath.Rel(filepath.FromSlash(path.Dir(home)), filepath.FromSlash(file)) // Both are relative to the root.
	return filepath.ToSlash(name)
}

// absolute is the inverse of [Relative]. A queue may come from anyone, so it can name only documents.
func absolute(home, name string) (string, error) {
	if name == "" {
		return home, nil
	}
	file := path.Join(path.Dir(home), name)
	if !tree.IsDocument(file) || document.FormatOf(file) == document.Plain {
		return "", fmt.Errorf("%s is not a document of the workspace", name)
	}
	return file, nil
}

// Elsewhere returns the thread as it stands at each of its other places.
func Elsewhere(viewOf func(file string) (*View, error), t Thread) ([]Thread, error) {
	placed := make([]Thread, len(t.Places))
	byFile := map[string][]int{}
	for i, place := range t.Places {
		file, err := absolute(t.File, place.File)
		if err != nil {
			return nil, err
		}
		there := AnchorOf(&queue.Thread{RawAnchor: place.Anchor})
		at := Thread{Thread: t.Thread, File: file, Anchor: &there, Place: anchor.Result{State: anchor.Detached}}
		if there.Quote != t.Before { // It may have curly quotes where the thread's own place has straight ones.
			at = at.With(func(t *queue.Thread) { t.Before, t.After = there.Quote, document.Typeset(there.Quote, t.After) })
		}
		placed[i], byFile[file] = at, append(byFile[file], i)
	}
	for file, indexes := range byFile {
		v, err := viewOf(file)
		if err != nil {
			return nil, err
		}
		var anchors []anchor.Anchor
		for _, i := range indexes {
			anchors = append(anchors, *placed[i].Anchor)
		}
		if v.Problem == nil {
			for n, result := range v.Resolver.Resolve(v.Doc, anchors) {
				placed[indexes[n]].Place = result
			}
		}
	}
	return placed, nil
}
