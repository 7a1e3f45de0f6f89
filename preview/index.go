package preview

import (
	"maps"
	"slices"
)

// indexPush lists the documents under review. See web/wire.js.
type indexPush struct {
	Type      string       `json:"type"`
	Documents []indexEntry `json:"documents"`
}

type indexEntry struct {
	File     string `json:"file"`
	Open     int    `json:"open"`
	Resolved int    `json:"resolved"`
}

// listDocuments leaves out what cannot be read; opening such a document says why.
func (s *Server) listDocuments() indexPush {
	paths := s.options.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var files []string
	for _, name := range paths {
		if info, err := s.files.root.Stat(name); err == nil && !info.IsDir() {
			files = append(files, name)
			continue
		}
		below, _ := s.workspace.Documents(name)
		files = append(files, below...)
	}
	entries := map[string]indexEntry{}
	for _, file := range files {
		entries[file] = indexEntry{File: file}
	}
	// Send takes the whole workspace's comments, so a document with open ones is listed even if it was not named.
	commented, _ := s.workspace.Files()
	for _, file := range commented {
		if _, err := s.files.document(file); err != nil {
			continue
		}
		if entry := s.countThreads(file); entry.Open > 0 || entries[file].File != "" {
			entries[file] = entry
		}
	}
	index := indexPush{Type: "index", Documents: []indexEntry{}}
	for _, file := range slices.Sorted(maps.Keys(entries)) {
		index.Documents = append(index.Documents, entries[file])
	}
	return index
}

func (s *Server) countThreads(file string) indexEntry {
	entry := indexEntry{File: file}
	view, err := s.workspace.View(file)
	if err != nil {
		return entry
	}
	for i := range view.Threads {
		if view.Threads[i].Resolved {
			entry.Resolved++
		} else {
			entry.Open++
		}
	}
	return entry
}
