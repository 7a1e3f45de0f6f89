package threads

import (
	"cmp"
	"context"
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Revise is a change to a comment's body. A nil field stays as it is.
type Revise struct {
	Comment, After *string
	// Suggestion has the fields of a wording that takes more than After, such as one that a comment becomes.
	Suggestion *queue.Record `json:"-"`
	// Was, if given, is the body that the change was made from. The change is refused if that has been edited since.
	Was *Body
}

// A Body is what a comment says and suggests. After is source if the suggestion was written as source.
type Body struct{ Comment, After string }

// Edit changes a comment's text or suggested wording. That opens a resolved thread again, and takes it out of
// a batch, so an edit that changes nothing writes nothing.
func (ts Threads) Edit(ctx context.Context, by queue.Author, key store.Key, change Revise) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if err := ts.May(by, Reword)(t.Key(), t.Thread); err != nil {
			return nil, err
		}
		record := *cmp.Or(change.Suggestion, &queue.Record{After: change.After})
		typ := cmp.Or(record.Type, t.Type)
		if t.IsWhole() && typ != queue.Comment {
			return nil, store.ErrWhole
		}
		if change.After != nil && typ != queue.Text {
			return nil, errors.New("the comment is not a suggested wording")
		}
		now := Body{t.Comment, cmp.Or(t.Markup, &queue.Proposal{Source: t.After}).Source}
		if change.Suggestion == nil && now == (Body{*cmp.Or(change.Comment, &now.Comment), *cmp.Or(change.After, &now.After)}) {
			return nil, nil
		}
		if change.Was != nil && *change.Was != now {
			return nil, errors.New("the comment was edited elsewhere just now")
		}
		record.Kind, record.Entry = queue.KindEdit, new(t.Entry)
		err := store.SetBody(&record, typ, *cmp.Or(change.Comment, &t.Comment), *cmp.Or(change.After, &t.After))
		return []queue.Record{record}, err
	})
}
