package store

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// maxJoined bounds the documents that one file can have read on its account.
const maxJoined = 256

// A joiner completes the threads that were moved to another file. While one clone moves a thread, a second may still
// write to it in the old queue. So such a thread is folded from its records in every queue that it has been in.
type joiner struct {
	pass    *pass
	filed   *filed
	records map[string]map[string][]queue.Record // by document and thread
}

// recordsOf returns a thread's records in another document's queues, or in the file's own.
func (j *joiner) recordsOf(home, id string, own bool) []queue.Record {
	if j.records == nil {
		j.records, j.filed.elsewhere = map[string]map[string][]queue.Record{}, map[string][]line{}
	}
	if j.records[home] == nil && (own || tree.IsDocument(home) && len(j.records) < maxJoined) {
		lines := j.filed.lines
		if !own {
			lines = j.pass.linesOf(home)
			j.filed.elsewhere[home] = lines
		}
		j.records[home] = map[string][]queue.Record{}
		for _, l := range lines {
			if l.Kind != "" && (own || l.in != inRemovedWorktree) {
				j.records[home][l.ThreadID()] = append(j.records[home][l.ThreadID()], l.Record)
			}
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
		for _, r := range j.recordsOf(homes[i], t.ID, i == 0) {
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
	// After a folder is copied or renamed, the files that the records name are not this one's. Only its own queue counts then.
	if !named || !arrived || len(j.recordsOf(latest.MovedTo, t.ID, false)) == 0 {
		return t
	}
	if latest.MovedTo != home && j.pass.renamed().moved[latest.MovedTo][t.ID] != home {
		t.Deleted, t.MovedTo = true, latest.MovedTo
	} else if folded := queue.Fold(records); len(folded) == 1 {
		t = folded[0]
	}
	return t
}
