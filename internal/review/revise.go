package review

import (
	"context"
	"errors"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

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
