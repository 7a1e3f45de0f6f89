package review

import (
	"fmt"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/queue"
)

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
	return w.state.Locked(func() error {
		t, ok := w.lookup(t.home, t.ID)
		if !ok || t.Deleted {
			return unknownID(id)
		}
		if doc != nil {
			if _, err := w.state.Keep(doc.Source()); err != nil {
				return fmt.Errorf("cannot save: %w", err)
			}
		}
		// The entry gives comment-review the new place, and revives a thread that moves back.
		again := restoration(t)
		evidence.ID = t.ID
		again.Entry = &evidence
		home := homeOf(to.File, page)
		if home == t.home {
			return w.commit(map[string][]queue.Record{home: w.sign(by, t, move, again)})
		}
		history := slices.DeleteFunc(w.folder(path.Dir(t.home)).Records(path.Base(t.home)), func(r queue.Record) bool {
			return r.ThreadID() != t.ID
		})
		// The tombstone is stamped first but written last: a crash between leaves two, never none.
		records := w.sign(by, t, tombstone(t, home), move, again)
		if err := w.commit(map[string][]queue.Record{home: append(history, records[1:]...)}); err != nil {
			return err
		}
		return w.commit(map[string][]queue.Record{t.home: records[:1]})
	})
}
