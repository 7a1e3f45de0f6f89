package review

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/queue"
)

// RenameHint says what to do about the threads of a file that is gone.
const RenameHint = "If it was renamed, run `sidenote move --from OLD --file NEW`."

// Move puts a thread on other text, in any file. A suggestion then replaces that text.
func (w *Workspace) Move(by queue.Author, id string, to Target, page *queue.Page) error {
	t, err := w.findLive(id)
	if err != nil {
		return err
	}
	move := queue.Record{Kind: queue.KindMove}
	evidence, doc, err := w.locate(&move, to, page)
	if err != nil {
		return err
	}
	if t.Type == queue.Text || t.Type == queue.Remove {
		move.Before = new(quoteOf(doc, to.Range, page))
	}
	return w.withThread(t, id, func(t stored) error {
		if doc != nil {
			if _, err := w.state.Keep(doc.Source()); err != nil {
				return fmt.Errorf("cannot save: %w", err)
			}
		}
		// The entry gives comment-review the new place, and revives a thread that moves back.
		again := restoration(t)
		evidence.ID = t.ID
		again.Entry = &evidence
		return w.rehome(by, t, homeOf(to.File, page), move, again)
	})
}

// IDs returns those of a file's threads, resolved ones too.
func (w *Workspace) IDs(file string) (ids []string, err error) {
	for _, dir := range [...]string{path.Dir(file), appFolder} {
		c, err := w.contents(dir)
		if err != nil {
			return nil, err
		}
		for _, t := range storedIn(dir, c) {
			if t.file() == file {
				ids = append(ids, t.ID)
			}
		}
	}
	return ids, nil
}

// Carry puts threads on a renamed file. They keep their anchors, so each is found there as after
// any edit, or is detached.
func (w *Workspace) Carry(by queue.Author, file string, ids ...string) error {
	if _, err := w.commentable(file, nil); err != nil {
		return err
	}
	for _, id := range ids {
		t, err := w.findLive(id)
		switch {
		case err != nil:
			return err
		case t.file() == file:
			return fmt.Errorf("the comment is on %s already", file)
		case t.file() == "":
			return errors.New("the comment is in no file, so it needs a place in the new one")
		}
		err = w.withThread(t, id, func(t stored) error {
			again := restoration(t)
			if t.home != appHome {
				return w.rehome(by, t, file, again)
			}
			// Not a move record, which would put its picture out of date.
			again.Source, again.Anchor, again.Page, again.Visual = file, t.RawAnchor, t.Page, t.Visual
			return w.rehome(by, t, appHome, again)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rehome appends records to a thread in the queue of home. If that is a new one, the history goes
// there too, and the last record must be a restoration. The caller holds the lock.
func (w *Workspace) rehome(by queue.Author, t stored, home string, records ...queue.Record) error {
	if home == t.home {
		return w.commit(map[string][]queue.Record{home: w.sign(by, t, records...)})
	}
	history := slices.DeleteFunc(w.folder(path.Dir(t.home)).Records(path.Base(t.home)), func(r queue.Record) bool {
		return r.ThreadID() != t.ID
	})
	records[len(records)-1].MovedFrom = t.home
	// The tombstone is stamped first but written last: a crash between leaves two, never none.
	records = w.sign(by, t, slices.Insert(records, 0, tombstone(t, home))...)
	if err := w.commit(map[string][]queue.Record{home: append(history, records[1:]...)}); err != nil {
		return err
	}
	return w.commit(map[string][]queue.Record{t.home: records[:1]})
}
