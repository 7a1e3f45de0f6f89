package store

import (
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Move appends records that put a thread in a file, or with a page on a running app. The last record must be a
// restoration. If that is another queue, the thread's lines are copied there as they are, and a tombstone in the old
// queue says where it went.
func (s *Store) Move(tx *state.Tx, by queue.Author, t Thread, file string, page *queue.Page, records ...queue.Record) error {
	home := homeOf(file, page)
	if home == t.home {
		return s.Commit(tx, t.Sign(by, s.deps.Now(), records...))
	}
	history := slices.DeleteFunc(s.folder(path.Dir(t.home)).Lines(path.Base(t.home)), func(l queue.Line) bool {
		return l.ThreadID() != t.ID
	})
	tombstone := t.Tombstone()
	tombstone.MovedTo, records[len(records)-1].MovedFrom = home, t.home
	// The tombstone is stamped first but written last: a crash between leaves two, never none.
	signed := t.Sign(by, s.deps.Now(), slices.Insert(records, 0, tombstone)...).Lines
	return s.Commit(tx, Write{append(history, signed[1:]...), home}, Write{signed[:1], t.home})
}
