package edits

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// filesAtOnce is how many files are edited under one hold of the writers' lock. More keeps other writers waiting longer.
const filesAtOnce = 25

// inSteps divides threads by their files. The files of every suggestion for several places go in the first step, so that
// two which overlap there are both refused.
func inSteps(look store.Look, keys []store.Key) ([][]store.Key, error) {
	byFile, tied := map[string][]store.Key{}, map[string]bool{}
	for _, key := range keys {
		t, err := look.Live(key)
		if errors.Is(err, store.ErrUnknown) {
			return nil, err
		}
		byFile[key.File] = append(byFile[key.File], key)
		for _, place := range t.Places {
			tied[key.File], tied[path.Join(path.Dir(key.File), place.File)] = true, true
		}
	}
	steps, files := [][]store.Key{nil}, 0
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		step := 0
		if !tied[file] {
			step, files = files/filesAtOnce, files+1
		}
		if step == len(steps) {
			steps = append(steps, nil)
		}
		steps[step] = append(steps[step], byFile[file]...)
	}
	return steps, nil
}
