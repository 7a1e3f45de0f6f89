package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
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

// Matches returns the other places in the workspace's documents that have a target's words, as whole words.
func (w *Workspace) Matches(of view.Target) ([]view.Target, error) {
	documents, err := w.Tree.Documents(".")
	if !slices.Contains(documents, of.File) {
		documents = append([]string{of.File}, documents...)
	}
	words := of.Doc.Wording(of.Range)
	found := make([][]view.Target, len(documents))
	parallel.Each(len(documents), func(i int) {
		file, doc := documents[i], of.Doc
		if file != of.File {
			if doc = w.having(file, words); doc == nil {
				return
			}
		}
		for _, r := range doc.SearchWords(words) {
			if file != of.File || r.End <= of.Range.Start || r.Start >= of.Range.End {
				found[i] = append(found[i], view.Target{File: file, Doc: doc, Range: r})
			}
		}
	})
	return slices.Concat(found...), err
}

// having returns a document's text if it may have some words. Only then is it kept parsed.
func (w *Workspace) having(file, words string) *document.Document {
	if target, _ := w.Rel(w.Abs(file)); target != file {
		return nil // It is a link to a document that is listed itself.
	}
	if !w.Text.IsOpen(file) {
		source, _ := w.Text.Disk(file) // What cannot be read has no words.
		if doc, err := w.Text.Syntax(file).Parse(source); err != nil || len(doc.SearchWords(words)) == 0 {
			return nil
		}
	}
	reading, _ := w.Text.Read(file, text.UnlessUnsaved)
	return reading.Doc
}

// TryDraft is Try for a suggestion that is still being written.
func (w *Workspace) TryDraft(d Draft) (view.Trial, error) {
	record, _, err := w.compose(d, w.Store.Look())
	if err != nil {
		return view.Trial{}, err
	}
	return w.Edits.TryUnstored(d.File, &queue.Fold([]queue.Record{record})[0])
}

// Revise is [threads.Threads.Edit] for a change with a wording, which may turn a comment into a suggestion. With
// source, the wording is source. places replaces the suggestion's other places, unless it is nil.
func (w *Workspace) Revise(ctx context.Context, by queue.Author, key store.Key, change threads.Revise, source bool, places []view.Target) error {
	v, t, err := w.As(by.Kind).Thread(key)
	if err != nil {
		return err
	}
	isNew := t.Type != queue.Text
	switch {
	case change.After == nil || !isNew && !source && places == nil:
		return w.Threads.Edit(ctx, by, key, change)
	case !t.Placed() || !isNew && t.Place.State != anchor.Exact:
		if !isNew && source && t.Markup != nil {
			change.Suggestion = &queue.Record{After: change.After, Markup: &queue.Proposal{Source: *change.After, Replaces: t.Markup.Replaces}}
			return w.Threads.Edit(ctx, by, key, change)
		}
		return errors.New("the comment's text is not there as it was, so attach it again first")
	}
	d := Draft{
		Target: view.Target{File: t.File, Doc: v.Doc, Range: t.Place.Range}, Type: queue.Text,
		After: *change.After, Source: source, Places: places, Page: t.Page,
	}
	if source {
		d.Places = []view.Target{}
	}
	record, _, err := w.compose(d, w.Store.Look())
	if err != nil {
		return err
	}
	change.Suggestion = &queue.Record{Type: queue.Text, Before: record.Before, After: record.After, Markup: record.Markup, Places: record.Places}
	if t.Place.State == anchor.Changed { // The wording is for the text as it is now.
		change.Suggestion.Anchor, change.Suggestion.Source, change.Suggestion.Page = record.Anchor, record.Source, record.Page
	}
	err = w.state.Locked(ctx, func(tx *state.Tx) error { return keep(tx, append(d.Places, d.Target)) })
	if err != nil {
		return err
	}
	return w.Threads.Edit(ctx, by, key, change)
}

// keep stores the texts that targets are in, since an anchor is followed from the text that it was made in.
func keep(tx *state.Tx, targets []view.Target) error {
	kept := map[*document.Document]bool{nil: true}
	for _, target := range targets {
		if !kept[target.Doc] {
			if err := tx.KeepDocument(target.Doc); err != nil {
				return err
			}
		}
		kept[target.Doc] = true
	}
	return nil
}
