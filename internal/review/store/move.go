package store

import (
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Move appends records that put a thread in a file, or with a page on a running app. The last record must be a
// restoration. If that is another queue, the thread's lines are copied there as they are, and a tombstone in the old
// queue says where it went. A private thread stays private, and a shared one shared.
func (s *Store) Move(tx *state.Tx, by queue.Author, t Thread, file string, page *queue.Page, records ...queue.Record) error {
	home := homeOf(file, page)
	if home == t.home {
		return s.Commit(tx, t.Sign(by, s.deps.Now(), records...))
	}
	to := queueOf{home, t.Shared && home != appHome}
	if to.shared {
		if err := s.CheckShareable(home); err != nil {
			return fmt.Errorf("a shared thread cannot go there: %w", err)
		}
	}
	_ = s.Mend(tx, t) // A rename that is still to be recorded must be older than the move. Commit reports a failure.
	p := s.pass()
	from, err := p.file(t.home)
	if err != nil {
		return err
	}
	tombstone := t.Tombstone()
	tombstone.MovedTo, records[len(records)-1].MovedFrom = home, t.home
	// The tombstone is stamped first but written last: a crash between leaves two, never none.
	signed := t.Sign(by, s.deps.Now(), slices.Insert(records, 0, tombstone)...).Lines
	lines := from.byThread()[t.ID]
	arrival := append(history(lines), signed[1:]...)
	if slices.ContainsFunc(lines, func(l line) bool { return l.home == home }) { // That was once its file's name.
		arrival = append(arrival, p.renameRecord(t.ID, home, []string{home}, lines))
	}
	return s.Commit(tx, Write{arrival, to}, Write{signed[:1], queueOf{t.home, t.Shared}})
}
