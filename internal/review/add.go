package review

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Target is a range of a file.
type Target struct {
	File  string
	Doc   *document.Document // the revision that Range is in; nil for the current one
	Range document.Range
}

// A Draft is a comment to be added.
type Draft struct {
	// ID is optional. A page chooses it, so that a retry adds nothing twice.
	ID string
	// Target's File may be empty only for a comment on a running app.
	Target
	Type           queue.Type // default: a comment, or a point when the range is empty
	Comment, After string
	For            queue.Party // default: the agent
	Page           *queue.Page
	Visual         *queue.Visual // its MarkerSeq is assigned
}

// A DraftError says which draft was refused.
type DraftError struct {
	Index int
	Err   error
}

func (e *DraftError) Error() string { return e.Err.Error() }
func (e *DraftError) Unwrap() error { return e.Err }

// Add stores comments and returns their ids once they are synced. If one is bad, none is added.
func (w *Workspace) Add(by queue.Author, drafts ...Draft) ([]string, error) {
	ids := make([]string, len(drafts))
	records := map[string][]queue.Record{}
	described := map[*document.Document]string{}
	for i, draft := range drafts {
		record, doc, err := w.compose(draft)
		if err != nil {
			return nil, &DraftError{i, err}
		}
		home := homeOf(draft.File, draft.Page)
		record.Author, ids[i] = &by, record.ID
		records[home] = append(records[home], record)
		if doc != nil {
			described[doc] = draft.File
		}
	}
	if len(drafts) == 0 {
		return nil, nil
	}
	homes := slices.Sorted(maps.Keys(records))
	return ids, w.state.Locked(func() error {
		for _, home := range homes[min(1, len(homes)):] {
			if err := w.folder(path.Dir(home)).Append(path.Base(home)); err != nil {
				return err
			}
		}
		for doc := range described {
			if _, err := w.state.Keep(doc.Source()); err != nil {
				return fmt.Errorf("cannot save: %w", err)
			}
		}
		if err := w.firstLook(slices.Collect(maps.Values(described))...); err != nil {
			return err
		}
		if err := w.number(homes, records); err != nil {
			return err
		}
		return w.commit(records)
	})
}

// number stamps new comments, gives visual ones their ring's number, and drops retries.
func (w *Workspace) number(homes []string, records map[string][]queue.Record) error {
	seq := -1
	for _, home := range homes {
		records[home] = slices.DeleteFunc(records[home], func(r queue.Record) bool {
			_, retried := w.lookup(home, r.ID)
			return retried
		})
		for i := range records[home] {
			record := &records[home][i]
			record.Timestamp = queue.Thread{}.Stamp(w.now())
			if record.Visual == nil {
				continue
			}
			if seq < 0 {
				dirs, err := w.queueFolders()
				if err != nil {
					return err
				}
				seq = w.lastMarker(dirs)
			}
			seq++
			record.Visual = new(*record.Visual)
			record.Visual.MarkerSeq = seq
		}
	}
	return nil
}

// lastMarker returns the highest ring number ever given, deleted threads included.
func (w *Workspace) lastMarker(dirs []string) (last int) {
	w.eachQueue(dirs, func(_ string, c *queue.Contents) {
		for _, threads := range c.Threads {
			for i := range threads {
				if visual := threads[i].Visual; visual != nil {
					last = max(last, visual.MarkerSeq)
				}
			}
		}
	})
	return last
}
