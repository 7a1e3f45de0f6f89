package store

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Write is signed records for one queue.
type Write struct {
	Lines []queue.Line
	queueOf
}

// A queueOf names a document's shared or private queue.
type queueOf struct {
	home   string
	shared bool
}

// Sign completes records for the thread, each stamped after the one before. A record that has an author was written
// elsewhere, and keeps its author and its time.
func (t Thread) Sign(by queue.Author, now time.Time, records ...queue.Record) Write {
	write, clock := Write{queueOf: queueOf{t.home, t.Shared}}, queue.Thread{Newest: t.Newest}
	for _, record := range records {
		if record.Author == nil {
			record.Author, record.Timestamp = &by, clock.Stamp(now)
		}
		if record.Timestamp.After(clock.Newest) {
			clock.Newest = record.Timestamp.Time
		}
		if record.Entry == nil {
			record.Thread = t.ID
		}
		write.Lines = append(write.Lines, queue.Line{Record: record})
	}
	return write
}

// Commit appends to the queues, in order, and returns once all is synced. If one fails, the others are cut back.
func (s *Store) Commit(tx *state.Tx, writes ...Write) error {
	if writes = joinWrites(writes); len(writes) == 0 {
		return nil
	}
	p := s.pass()
	for _, w := range writes {
		for i := range w.Lines {
			if l := &w.Lines[i]; l.Raw == nil && l.Commit == "" && (l.Kind == queue.KindComment || l.Kind == queue.KindRestore) {
				l.Branch, l.Commit = p.git.Branch, p.git.Commit
			}
		}
	}
	p.mend(tx, writes)
	p.backUp(tx, p.unsaved())
	if err := p.append(tx, writes); err != nil {
		return err
	}
	for _, w := range writes {
		for i := range w.Lines {
			if w.Lines[i].Raw == nil { // Else it is a copy of an old one.
				s.deps.Committed(tx, &w.Lines[i].Record)
			}
		}
	}
	return nil
}

// append writes to the queues, and then to the journal.
func (p *pass) append(tx *state.Tx, writes []Write) error {
	if len(writes) == 0 {
		return nil
	}
	change := event.Change{Runs: true}
	var dirs []string
	for _, w := range writes {
		if change.Files = append(change.Files, p.filesChangedBy(w)...); w.home == appHome {
			change.App = true
		} else {
			dirs = append(dirs, path.Dir(w.home))
		}
	}
	defer p.deps.Events.Publish(change)
	// The index goes first, so that a server is watching the folder before the queue appears.
	if err := tx.Remember(dirs...); err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	var done []queue.Appended
	for _, w := range writes {
		f := p.folder(path.Dir(w.home))
		to := f.shared
		if !w.shared {
			if err := tx.Mkdir(privateFolder(f.dir)); err != nil {
				return undo(done, fmt.Errorf("cannot save: %w", err))
			}
			to = f.private
		}
		appended, err := to.AppendLines(path.Base(w.home), w.Lines...)
		if err != nil {
			return undo(done, err)
		}
		done = append(done, appended)
	}
	for i, w := range writes {
		p.record(tx, w.queueOf, done[i].Lines)
	}
	return nil
}

// joinWrites makes one write for each queue, so that each is synced once.
func joinWrites(writes []Write) (joined []Write) {
	at := map[queueOf]int{}
	for _, w := range writes {
		if i, seen := at[w.queueOf]; seen {
			joined[i].Lines = append(joined[i].Lines, w.Lines...)
		} else if len(w.Lines) > 0 {
			at[w.queueOf], joined = len(joined), append(joined, Write{slices.Clone(w.Lines), w.queueOf})
		}
	}
	return joined
}

func undo(done []queue.Appended, cause error) error {
	for _, appended := range done {
		if err := appended.Undo(); err != nil {
			cause = fmt.Errorf("%w; what was already written stays in %w", cause, err)
		}
	}
	return cause
}

func (p *pass) filesChangedBy(w Write) []string {
	if w.home != appHome {
		return []string{w.home}
	}
	app, _ := p.file(appHome) // Appending says what is wrong.
	files := FilesOf(app.threads)
	for i := range w.Lines {
		if source := w.Lines[i].Source; source != "" {
			files = append(files, source)
		}
	}
	return files
}
