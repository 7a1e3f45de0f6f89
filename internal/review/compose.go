package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// MaxComment is the most bytes in a comment, a reply, a suggested wording or a proposal.
const MaxComment = 64 << 10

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
	doc, err := w.commentable(target.File, target.Doc)
	if err != nil {
		return queue.Entry{}, nil, err
	}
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

// commentable returns the text of a file that can take comments: seen, or else the current one.
func (w *Workspace) commentable(file string, seen *document.Document) (*document.Document, error) {
	v, err := w.View(file)
	switch {
	case err != nil:
		return nil, err
	case queue.IsLog(path.Base(file)):
		return nil, fmt.Errorf("%s is a queue of comments, not a document", file)
	case seen != nil:
		return seen, nil
	}
	return v.Doc, v.Problem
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
