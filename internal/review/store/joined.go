package store

import (
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// While one clone moves a thread to another file, a second may still write to it in the old queue.
// So a thread that has moved is folded from its records in every queue that it has been in.

// A joined is a folder's contents with its moved threads made whole. It never changes.
type joined struct {
	*queue.Contents
	from map[string]*queue.Contents // the folders that were read for it, its own too; nil if unreadable
}

// maxJoined bounds the folders that one queue can have read on its account.
const maxJoined = 256

func (s *Store) join(dir string, own *queue.Contents) *queue.Contents {
	s.mu.Lock()
	last := s.joined[dir]
	s.mu.Unlock()
	if last != nil && last.from[dir] == own && s.isCurrent(last, dir) {
		return last.Contents
	}
	j := joiner{store: s, joined: &joined{own, map[string]*queue.Contents{dir: own}}, records: map[string]map[string][]queue.Record{}}
	for name, threads := range own.Threads {
		if !slices.ContainsFunc(threads, func(t queue.Thread) bool { return t.HasMoved }) {
			continue
		}
		if j.Contents == own {
			j.Contents = &queue.Contents{Threads: maps.Clone(own.Threads), Problems: own.Problems}
		}
		j.Threads[name] = slices.Clone(threads)
		for i, t := range threads {
			if t.HasMoved {
				j.Threads[name][i] = j.whole(path.Join(dir, name), t)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.joined[dir] = j.joined
	return j.Contents
}

func (s *Store) isCurrent(j *joined, own string) bool {
	for dir, was := range j.from {
		if dir != own {
			if now, _ := s.folder(dir).Read(); now != was {
				return false
			}
		}
	}
	return true
}

// joinedTo returns the folders whose threads have records in any of dirs.
func (s *Store) joinedTo(dirs map[string]bool) (found []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for dir, j := range s.joined {
		for other := range j.from {
			if dirs[other] {
				found = append(found, dir)
			}
		}
	}
	return found
}

type joiner struct {
	*joined
	store   *Store
	records map[string]map[string][]queue.Record // by document and thread
}

func (j *joiner) recordsOf(home, id string) []queue.Record {
	if j.records[home] == nil && tree.IsDocument(home) {
		dir := path.Dir(home)
		if _, read := j.from[dir]; !read {
			if len(j.from) >= maxJoined {
				return nil
			}
			j.from[dir], _ = j.store.folder(dir).Read() // Its own listing reports a folder that cannot be read.
		}
		j.records[home] = map[string][]queue.Record{}
		for _, r := range j.store.folder(dir).Records(path.Base(home)) {
			j.records[home][r.ThreadID()] = append(j.records[home][r.ThreadID()], r)
		}
	}
	return j.records[home][id]
}

// whole returns a thread as it stands in one document: complete if its latest move led there, and else moved away.
func (j *joiner) whole(home string, t queue.Thread) queue.Thread {
	var records []queue.Record
	var latest queue.Record
	named, arrived := false, false
	seen := map[string]bool{} // A copy has the rid of its original, and another artifact.
	for homes, i := []string{home}, 0; i < len(homes); i++ {
		for _, r := range j.recordsOf(homes[i], t.ID) {
			if r.RID != "" && seen[r.RID] {
				continue
			}
			seen[r.RID] = true
			for _, other := range [...]string{r.MovedFrom, r.MovedTo} {
				if named = named || other == home; other != "" && len(homes) <= maxMoves && !slices.Contains(homes, other) {
					homes = append(homes, other)
				}
			}
			if arrived = arrived || r.MovedFrom != ""; r.MovedTo == "" {
				records = append(records, r)
			} else if r.Timestamp.After(latest.Timestamp.Time) || r.Timestamp.Equal(latest.Timestamp.Time) && r.MovedTo > latest.MovedTo {
				latest = r
			}
		}
	}
	// The names lead elsewhere once a folder is copied or renamed, and then a queue speaks for itself.
	if !named || !arrived || len(j.recordsOf(latest.MovedTo, t.ID)) == 0 {
		return t
	}
	if latest.MovedTo != home {
		t.Deleted, t.MovedTo = true, latest.MovedTo
	} else if folded := queue.Fold(records); len(folded) == 1 {
		t = folded[0]
	}
	return t
}
