package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// MaxPlaces bounds the other places of one suggestion. Each has its anchor in the record, and costs
// a parse when it is applied.
const MaxPlaces = 1000

// suggest completes the record of a draft's suggestion, which is on doc, with its source and its other places.
func (w *Workspace) suggest(record *queue.Record, doc *document.Document, d Draft, look store.Look) (err error) {
	if (d.Source || len(d.Places) > 0) && (doc == nil || d.Page != nil) {
		return errors.New("the text is not written in the file, so only a wording can be suggested for it")
	}
	if d.Source {
		r := doc.WithMarkup(d.Range)
		record.Markup = &queue.Proposal{Source: d.After, Replaces: doc.Excerpt(r)}
		record.After = new(cmp.Or(wordingOf(doc, r, d.After), d.After))
	}
	switch {
	case d.Places == nil:
		return nil
	case d.Source && len(d.Places) > 0:
		return errors.New("a suggestion in source is for one place only")
	case len(d.Places) > MaxPlaces:
		return fmt.Errorf("there are %d other places; one suggestion takes at most %d", len(d.Places), MaxPlaces)
	}
	places := make([]queue.Place, len(d.Places))
	for i, place := range d.Places {
		v, err := w.commentable(place.File, true, look)
		if err != nil {
			return err
		}
		described, err := v.Resolver.Describe(place.Doc, place.Range)
		if err != nil {
			return fmt.Errorf("%s: %w", place.File, err)
		}
		places[i].File = view.Relative(d.File, place.File)
		if places[i].Anchor, err = json.Marshal(described); err != nil {
			return err
		}
	}
	record.Places = &places
	return nil
}

// wordingOf returns how r reads with other source, or "" if that cannot be told.
func wordingOf(doc *document.Document, r document.Range, source string) string {
	edits, err := doc.Replace(r, source)
	if err != nil {
		return ""
	}
	effect, err := doc.EffectOf(r, edits)
	if err != nil {
		return ""
	}
	return effect.Result.Wording(effect.After)
}

// TryDraft returns what accepting a suggestion would do, while it is still being written.
func (w *Workspace) TryDraft(d Draft) (view.Trial, error) {
	record, _, err := w.compose(d, w.Store.Look())
	if err != nil {
		return view.Trial{}, err
	}
	return w.Edits.TryUnstored(d.File, &queue.Fold([]queue.Record{record})[0])
}
