package store

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/queue"
)

// MaxText is the most bytes in a comment, a reply, a suggested wording or a proposal.
const MaxText = 64 << 10

// ErrNoEdit is the answer for a thread that was to be applied or rejected, and is only a comment.
var ErrNoEdit = errors.New("the comment has no suggestion or proposal")

// ErrWhole is the answer for a suggestion or a proposal on a comment that is on no text.
var ErrWhole = errors.New("the comment is on the whole file, so there is no text to replace")

// ErrOld is the answer for a suggestion or a proposal on the old side of a change.
var ErrOld = errors.New("the comment is on the old side of a change, so there is no text to replace")

// Agent is the author of what an agent writes.
var Agent = queue.Author{Name: "agent", Kind: queue.Agent}

// CheckText refuses a text that a queue cannot hold. what names it in the error.
func CheckText(what, text string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("the %s is not UTF-8", what)
	}
	if len(text) > MaxText {
		return fmt.Errorf("the %s has %d bytes; the limit is %d KB", what, len(text), MaxText>>10)
	}
	return nil
}

// CheckParty refuses an audience that is neither party.
func CheckParty(party queue.Party) error {
	if party != queue.Agent && party != queue.Human {
		return fmt.Errorf("a comment is for %q or %q, not %q", queue.Agent, queue.Human, party)
	}
	return nil
}

// SetBody puts a comment's text in its record. A suggestion needs none, but then gets a
// description, which is all that comment-review can show of it.
func SetBody(record *queue.Record, typ queue.Type, comment, after string) error {
	if err := cmp.Or(CheckText("comment", comment), CheckText("suggested wording", after)); err != nil {
		return err
	}
	if strings.TrimSpace(comment) == "" {
		switch record.Generated = true; typ {
		case queue.Text:
			comment = "Suggested wording: " + after
		case queue.Remove:
			comment = "Suggestion: remove this."
		default:
			return errors.New("the comment is empty")
		}
	}
	record.Comment = &comment
	return nil
}

// Reply returns the record of an answer.
func Reply(text string) (queue.Record, error) {
	if strings.TrimSpace(text) == "" {
		return queue.Record{}, errors.New("the reply is empty")
	}
	return queue.Record{Kind: queue.KindReply, Comment: &text}, CheckText("reply", text)
}

// Edit returns the record that gives the thread a new body.
func (t Thread) Edit(comment, after string) (queue.Record, error) {
	record := queue.Record{Kind: queue.KindEdit, Entry: new(t.Entry)}
	err := SetBody(&record, t.Type, comment, after)
	return record, err
}

// Restoration returns the record that brings the thread back. It repeats the comment, which comment-review needs.
func (t Thread) Restoration() queue.Record {
	record, err := t.Edit(t.Comment, t.After)
	if record.Kind = queue.KindRestore; err != nil {
		record.Comment, record.Generated = new(t.Comment), false // What was stored once is not judged again.
	}
	return record
}

// Tombstone returns the record that deletes the thread.
func (t Thread) Tombstone() queue.Record {
	return queue.Record{Kind: queue.KindDelete, Entry: new(t.Entry), Comment: new(""), Deleted: true}
}

// Resolution returns the records that resolve the thread as it reads now. If its comment is edited later, or was edited
// in another clone, it opens again.
func (t Thread) Resolution() []queue.Record {
	records := []queue.Record{{Kind: queue.KindResolve, Through: queue.Time{Time: t.Updated}}}
	if t.Foreign {
		records = append(records, queue.Record{
			Kind: queue.KindMarker, Entry: new(t.Entry), Consumed: true, ConsumedThrough: queue.Time{Time: t.Newest},
		})
	}
	return records
}

// Reopening returns the records that open the thread again, or none if it is open.
func (t Thread) Reopening() []queue.Record {
	switch {
	case !t.Resolved:
		return nil
	case t.Foreign: // comment-review needs an entry that is newer than the marker.
		return []queue.Record{{Kind: queue.KindReopen}, t.Restoration()}
	}
	return []queue.Record{{Kind: queue.KindReopen}}
}
