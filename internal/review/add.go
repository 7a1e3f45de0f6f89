package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// MaxComment is the most bytes in a comment, a reply, a suggested wording or a proposal.
const MaxComment = 64 << 10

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

func homeOf(file string, page *queue.Page) string {
	if page != nil && page.Target != "" {
		return appHome
	}
	return file
}

// compose checks a draft and turns it into its record. It also returns the text it describes.
func (w *Workspace) compose(d Draft) (queue.Record, *document.Document, error) {
	record := queue.Record{Kind: queue.KindComment, For: cmp.Or(d.For, queue.Agent), Visual: d.Visual, Type: d.Type}
	entry, doc, err := w.locate(&record, d.Target, d.Page)
	if err != nil {
		return record, nil, err
	}
	entry.ID = cmp.Or(d.ID, uuid.NewString())
	record.Entry = &entry
	isEmpty := d.Page == nil && d.Range.Start == d.Range.End
	switch d.Type {
	case "":
		if record.Type = queue.Comment; isEmpty {
			record.Type = queue.Point
		}
	case queue.Comment, queue.Point:
	case queue.Text, queue.Remove:
		record.Before, record.After = new(quoteOf(doc, d.Range, d.Page)), new("")
		if d.Type == queue.Text {
			record.After = &d.After
		}
		if isEmpty && *record.After == "" {
			return record, nil, errors.New("the range is empty, so there is nothing to remove")
		}
	default:
		return record, nil, fmt.Errorf("%q is not a type of comment", d.Type)
	}
	if uuid.Validate(entry.ID) != nil {
		return record, nil, fmt.Errorf("the id %q is not a UUID", d.ID)
	}
	return record, doc, cmp.Or(checkParty(record.For), setBody(&record, record.Type, d.Comment, d.After))
}

func quoteOf(doc *document.Document, r document.Range, page *queue.Page) string {
	if page != nil {
		return page.Text
	}
	return doc.Text(r)
}

// locate sets the fields of a record that say where a comment is, and returns comment-review's
// evidence for that place and the text that it is in.
func (w *Workspace) locate(record *queue.Record, target Target, page *queue.Page) (queue.Entry, *document.Document, error) {
	record.Page = page
	if homeOf(target.File, page) == appHome {
		if record.Source = target.File; target.File == "" {
			return queue.Entry{Selector: page.Selector}, nil, nil
		}
	}
	v, err := w.View(target.File)
	if err != nil {
		return queue.Entry{}, nil, err
	}
	if queue.IsLog(path.Base(target.File)) {
		return queue.Entry{}, nil, fmt.Errorf("%s is a queue of comments, not a document", target.File)
	}
	if target.Doc == nil && v.Problem != nil {
		return queue.Entry{}, nil, v.Problem
	}
	doc := cmp.Or(target.Doc, v.Doc)
	described, err := anchor.Describe(doc, target.Range)
	if err == nil {
		record.Anchor, err = json.Marshal(described)
	}
	if err != nil {
		return queue.Entry{}, nil, fmt.Errorf("%s: %w", target.File, err)
	}
	element := anchor.DescribeElement(doc, target.Range)
	return queue.Entry{Selector: element.Selector, AnchorText: element.Text, AnchorSig: element.Signature}, doc, nil
}

// setBody puts a comment's text in its record. A suggestion needs none, but then gets a
// description, which is all that comment-review can show of it.
func setBody(record *queue.Record, typ queue.Type, comment, after string) error {
	if err := cmp.Or(checkText("comment", comment), checkText("suggested wording", after)); err != nil {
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

func checkText(what, text string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("the %s is not UTF-8", what)
	}
	if len(text) > MaxComment {
		return fmt.Errorf("the %s has %d bytes; the limit is %d KB", what, len(text), MaxComment>>10)
	}
	return nil
}

func checkParty(party queue.Party) error {
	if party != queue.Agent && party != queue.Human {
		return fmt.Errorf("a comment is for %q or %q, not %q", queue.Agent, queue.Human, party)
	}
	return nil
}

// commit appends records to their documents' queues. The caller holds the lock.
func (w *Workspace) commit(records map[string][]queue.Record) error {
	homes := slices.Sorted(maps.Keys(records))
	change := Change{Runs: true}
	defer func() { w.publish(change) }()
	var dirs []string
	for _, home := range homes {
		if home != appHome {
			dirs = append(dirs, path.Dir(home))
		}
	}
	// The index goes first, so that a server is watching the folder before the queue appears.
	if err := w.state.Remember(dirs...); err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	for _, home := range homes {
		if home != appHome {
			change.Files = append(change.Files, home)
		} else if app, err := w.contents(appFolder); err == nil {
			change.App = true
			change.Files = append(change.Files, filesOf(storedIn(appFolder, app))...)
			for _, record := range records[home] {
				if record.Source != "" {
					change.Files = append(change.Files, record.Source)
				}
			}
		}
		if err := w.folder(path.Dir(home)).Append(path.Base(home), records[home]...); err != nil {
			return err
		}
		w.dropCaptures(records[home])
	}
	return nil
}
