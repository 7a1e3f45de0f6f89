package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// compose checks a draft and turns it into its record. It also returns the text it describes.
func (w *Workspace) compose(d Draft, look store.Look) (queue.Record, *document.Document, error) {
	record := queue.Record{Kind: queue.KindComment, For: cmp.Or(d.For, queue.Agent), Visual: d.Visual, Type: d.Type}
	entry, doc, err := w.locate(&record, d.Target, d.Page, look)
	if err != nil {
		return record, nil, err
	}
	entry.ID = cmp.Or(d.ID, uuid.NewString())
	record.Entry = &entry
	if d.Whole && cmp.Or(d.Type, queue.Comment) != queue.Comment {
		return record, nil, store.ErrWhole
	}
	if d.IsOld() && cmp.Or(d.Type, queue.Comment) != queue.Comment {
		return record, nil, store.ErrOld
	}
	isEmpty := d.Page == nil && !d.Whole && d.Range.Start == d.Range.End
	switch d.Type {
	case "":
		if record.Type = queue.Comment; isEmpty && !d.IsOld() {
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
		if err := w.suggest(&record, doc, d, look); err != nil {
			return record, nil, err
		}
	default:
		return record, nil, fmt.Errorf("%q is not a type of comment", d.Type)
	}
	if uuid.Validate(entry.ID) != nil {
		return record, nil, fmt.Errorf("the id %q is not a UUID", d.ID)
	}
	return record, doc, cmp.Or(store.CheckParty(record.For), store.SetBody(&record, record.Type, d.Comment, d.After))
}

func quoteOf(doc *document.Document, r document.Range, page *queue.Page) string {
	if page != nil {
		return page.Text
	}
	return doc.Text(r)
}

// locate sets the fields of a record that say where a comment is, and returns comment-review's
// evidence for that place and the text that it is in.
func (w *Workspace) locate(record *queue.Record, target view.Target, page *queue.Page, look store.Look) (queue.Entry, *document.Document, error) {
	record.Page = page
	if page.IsApp() {
		if record.Source = target.File; target.File == "" {
			return queue.Entry{Selector: page.Selector}, nil, nil
		}
	}
	v, err := w.commentable(target.File, target.Doc != nil, look)
	if err != nil {
		return queue.Entry{}, nil, err
	}
	doc := cmp.Or(target.Doc, v.Doc)
	if target.Whole {
		start := view.FirstLine(doc).Start
		record.Scope, target.Range = queue.ScopeFile, document.Range{Start: start, End: start}
	}
	if record.Old = target.Old; target.IsOld() && !target.Whole {
		record.OldLine = doc.Position(target.Range.Start).Line
	}
	described, err := v.Resolver.Describe(doc, target.Range)
	if err == nil {
		record.Anchor, err = json.Marshal(described)
	}
	if err != nil {
		return queue.Entry{}, nil, fmt.Errorf("%s: %w", target.File, err)
	}
	element := v.Resolver.DescribeElement(doc, target.Range)
	return queue.Entry{Selector: element.Selector, AnchorText: element.Text, AnchorSig: element.Signature}, doc, nil
}

// commentable returns a view of a file that can take comments, without its threads. It must be readable now, unless its text was seen.
func (w *Workspace) commentable(file string, seen bool, look store.Look) (*view.View, error) {
	w.aboutToRead(file)
	v, err := w.views.Bare(file, look)
	switch {
	case err != nil:
		return nil, err
	case queue.IsLog(path.Base(file)):
		return nil, fmt.Errorf("%s is a queue of comments, not a document", file)
	case seen:
		return v, nil
	}
	return v, v.Problem
}
