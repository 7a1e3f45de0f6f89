package review

import (
	"cmp"
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/queue"
)

// change appends the records that decide returns for a thread, as that is under the lock. A bad
// request is refused before the lock is taken, so that it leaves nothing on disk.
func (w *Workspace) change(by queue.Author, id string, deleted bool, decide func(stored) ([]queue.Record, error)) error {
	t, err := w.find(id, deleted)
	if err != nil {
		return err
	}
	if _, err := decide(t); err != nil {
		return err
	}
	return w.withThread(t, id, func(now stored) error {
		records, err := decide(now)
		if err != nil || len(records) == 0 {
			return err
		}
		return w.commit(map[string][]queue.Record{t.home: w.sign(by, now, records...)})
	})
}

// withThread calls f under the lock with a thread as it is then, unless it was deleted or restored meanwhile.
func (w *Workspace) withThread(t stored, name string, f func(stored) error) error {
	return w.state.Locked(func() error {
		now, ok := w.lookup(t.home, t.ID)
		if !ok || now.Deleted != t.Deleted {
			return unknownID(name)
		}
		return f(now)
	})
}

// sign completes records for a thread, each stamped after the one before.
func (w *Workspace) sign(by queue.Author, t stored, records ...queue.Record) []queue.Record {
	clock := queue.Thread{Newest: t.Newest}
	for i := range records {
		record := &records[i]
		record.Author, record.Timestamp = &by, clock.Stamp(w.now())
		clock.Newest = record.Timestamp.Time
		if record.Entry == nil {
			record.Thread = t.ID
		}
	}
	return records
}

// entry repeats a thread's comment, as every record that comment-review reads must.
func entry(kind queue.Kind, t stored, comment, after string) (queue.Record, error) {
	record := queue.Record{Kind: kind, Entry: new(t.Entry)}
	err := setBody(&record, t.Type, comment, after)
	return record, err
}

func restoration(t stored) queue.Record {
	record, err := entry(queue.KindRestore, t, t.Comment, t.After)
	if err != nil {
		record.Comment, record.Generated = new(t.Comment), false // What was stored once is not judged again.
	}
	return record
}

func tombstone(t stored, movedTo string) queue.Record {
	return queue.Record{Kind: queue.KindDelete, Entry: new(t.Entry), Comment: new(""), Deleted: true, MovedTo: movedTo}
}

func resolution(t stored) []queue.Record {
	records := []queue.Record{{Kind: queue.KindResolve, Through: queue.Time{Time: t.Updated}}}
	if t.Foreign {
		records = append(records, queue.Record{
			Kind: queue.KindMarker, Entry: new(t.Entry), Consumed: true, ConsumedThrough: queue.Time{Time: t.Newest},
		})
	}
	return records
}

func reply(text string) (queue.Record, error) {
	if strings.TrimSpace(text) == "" {
		return queue.Record{}, errors.New("the reply is empty")
	}
	return queue.Record{Kind: queue.KindReply, Comment: &text}, checkText("reply", text)
}

// Reply answers in a thread.
func (w *Workspace) Reply(by queue.Author, id, text string) error {
	return w.change(by, id, false, func(stored) ([]queue.Record, error) {
		record, err := reply(text)
		return []queue.Record{record}, err
	})
}

// Revise is a change to a comment's body. A nil field stays as it is.
type Revise struct{ Comment, After *string }

// Edit changes a comment's text or suggested wording. That opens a resolved thread again.
func (w *Workspace) Edit(by queue.Author, id string, change Revise) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		if change.After != nil && t.Type != queue.Text {
			return nil, errors.New("the comment is not a suggested wording")
		}
		record, err := entry(queue.KindEdit, t, *cmp.Or(change.Comment, &t.Comment), *cmp.Or(change.After, &t.After))
		record.After = change.After
		return []queue.Record{record}, err
	})
}

// Resolve closes a thread. The agent needs force for one that is meant for a person.
func (w *Workspace) Resolve(by queue.Author, id string, force bool) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		if t.Resolved {
			return nil, nil
		}
		if err := mayResolve(by, t.Thread); err != nil && !force {
			return nil, err
		}
		return resolution(t), closeGuard(w.state, by)(t.Thread)
	})
}

func mayResolve(by queue.Author, t *queue.Thread) error {
	if by.Kind == queue.Agent && t.For == queue.Human {
		return errors.New("the thread is for a human to resolve; reply instead, or resolve it with --force")
	}
	return nil
}

// Reopen opens a resolved thread again.
func (w *Workspace) Reopen(by queue.Author, id string) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		return reopening(t), nil
	})
}

// ReplyAndReopen answers in a thread and, if it is resolved, opens it again so that the answer is read.
func (w *Workspace) ReplyAndReopen(by queue.Author, id, text string) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		record, err := reply(text)
		return append(reopening(t), record), err
	})
}

func reopening(t stored) []queue.Record {
	switch {
	case !t.Resolved:
		return nil
	case t.Foreign: // comment-review needs an entry that is newer than the marker.
		return []queue.Record{{Kind: queue.KindReopen}, restoration(t)}
	}
	return []queue.Record{{Kind: queue.KindReopen}}
}

// Delete removes a thread. Its records stay in the queue.
func (w *Workspace) Delete(by queue.Author, id string) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		return []queue.Record{tombstone(t, "")}, nil
	})
}

// Restore undoes Delete.
func (w *Workspace) Restore(by queue.Author, id string) error {
	return w.change(by, id, true, func(t stored) ([]queue.Record, error) {
		return []queue.Record{restoration(t)}, nil
	})
}

// Reject withdraws a thread's proposal, or else resolves its suggestion without applying it.
func (w *Workspace) Reject(by queue.Author, id string) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		switch {
		case t.Proposal != nil:
			return []queue.Record{{Kind: queue.KindProposal, Withdrawn: true}}, nil
		case t.Type != queue.Text && t.Type != queue.Remove:
			return nil, errNoEdit
		case t.Resolved:
			return nil, nil
		}
		return resolution(t), mayResolve(by, t.Thread)
	})
}

// HandTo says who must resolve a thread.
func (w *Workspace) HandTo(by queue.Author, id string, party queue.Party) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		if t.For == party {
			return nil, nil
		}
		return []queue.Record{{Kind: queue.KindRoute, For: party}}, checkParty(party)
	})
}

// Propose attaches replacement source for a thread's range. in is the view that it was written
// for; nil means the current one.
func (w *Workspace) Propose(by queue.Author, id, source string, in *View) error {
	return w.change(by, id, false, func(t stored) ([]queue.Record, error) {
		v := in
		if v == nil {
			var err error
			if v, _, err = w.placed(t, unlessUnsaved); err != nil {
				return nil, err
			}
		}
		thread, ok := v.Thread(t.ID)
		if !ok || !thread.Placed() {
			return nil, errors.New("the comment's text cannot be found, so there is no range to replace")
		}
		replaces := v.Doc.Source()[thread.Place.Range.Start:thread.Place.Range.End]
		proposal := &queue.Proposal{Source: source, Replaces: replaces}
		return []queue.Record{{Kind: queue.KindProposal, Proposal: proposal}}, checkText("proposal", source)
	})
}
