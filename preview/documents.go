package preview

import (
	"maps"
	"slices"
)

// documentsPush lists the documents under review, for the index and the file tree. See web/wire.js.
type documentsPush struct {
	Type  string   `json:"type"`
	Files []string `json:"files"`
}

// countsPush has the documents with threads. It is apart from their list, which is long and seldom changes.
type countsPush struct {
	Type   string           `json:"type"`
	Counts map[string]count `json:"counts"`
}

type count struct {
	Open     int `json:"open"`
	Resolved int `json:"resolved"`
}

// documents returns the review's documents in order, and the counts of those that have threads.
func (s *Server) documents(by visitor, changed ...changedFile) ([]string, map[string]count) {
	counts := map[string]count{}
	threads, _ := s.workspace.Store.All() // Opening a document whose queue cannot be read says why.
	for _, t := range threads {
		c := counts[t.File()]
		if t.Resolved {
			c.Resolved++
		} else {
			c.Open++
		}
		counts[t.File()] = c
	}
	s.files.Expect(slices.Collect(maps.Keys(counts)))
	maps.DeleteFunc(counts, func(file string, _ count) bool {
		_, err := s.files.DocumentFor(by, file)
		return err != nil && !slices.ContainsFunc(changed, func(f changedFile) bool { return f.File == file })
	})
	files := append([]string{}, s.files.List()...)
	// Send takes the whole workspace's comments, so a document with open ones is listed even if it was not named.
	for file, c := range counts {
		if c.Open > 0 {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), counts
}

func (s *session) pushDocuments() error {
	var changed []changedFile
	shown, inChange := s.surface.(*changeSurface)
	if inChange {
		changed = shown.listed.Files
	}
	files, counts := s.documents(s.by, changed...)
	if err := pushChanged(s, &s.counts, countsPush{"counts", counts}); err != nil || inChange {
		return err
	}
	return pushChanged(s, &s.listed, documentsPush{"documents", files})
}

// others lists the files that the tree offers beside the documents. A guest may read none of them.
func (s *Server) others(c call, _ struct{}) (any, error) {
	files := []string{}
	if !c.by.guest {
		files = s.files.Others()
	}
	return map[string][]string{"files": files}, nil
}
