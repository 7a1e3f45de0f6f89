package review

import (
	"context"
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Rewrite asks a program for the new source of a comment's block. As JSON it is the stdin of an
// editor's agent command.
type Rewrite struct {
	Instructions string   `json:"instructions"`
	ID           string   `json:"id"`
	File         string   `json:"file"`
	Comment      string   `json:"comment"`
	Replies      []string `json:"replies"`
	Quote        string   `json:"quote"`  // the commented text, as it reads
	Source       string   `json:"source"` // what the program's output replaces
}

const rewriteInstructions = "A reviewer left `comment` on the text `quote`, which is part of `source`. " +
	"Print `source` changed as the comment and its replies ask, in the same markup. Change nothing else, " +
	"and print nothing else: no explanation, and no code fence around it."

// AskRewrite returns the request for a thread, as the editor has its text.
func (w *Workspace) AskRewrite(key store.Key) (Rewrite, error) {
	v, t, block, err := w.rewritable(key)
	if err != nil {
		return Rewrite{}, err
	}
	r := Rewrite{
		Instructions: rewriteInstructions, ID: t.ID, File: t.File, Comment: t.Comment, Replies: []string{},
		Quote: v.Doc.Text(t.Place.Range), Source: v.Doc.Excerpt(block),
	}
	for _, reply := range t.Replies {
		r.Replies = append(r.Replies, reply.Author.Name+": "+reply.Comment)
	}
	return r, nil
}

// ProposeRewrite attaches a program's answer to its thread. A proposal replaces the thread's own
// range, so an answer that changes the block outside that range first widens the thread to the block.
func (w *Workspace) ProposeRewrite(ctx context.Context, by queue.Author, r Rewrite, source string) error {
	v, t, block, err := w.rewritable(store.Key{File: r.File, ID: r.ID})
	if err != nil {
		return err
	}
	if v.Doc.Excerpt(block) != r.Source || t.Comment != r.Comment {
		return errors.New("the text or the comment changed while the agent worked, so its answer was not used")
	}
	// A program ends its last line whether or not the block does.
	source = strings.TrimRight(plaintext.CRLFToLF(source), "\n") +
		r.Source[len(strings.TrimRight(r.Source, "\n")):]
	if source == r.Source {
		return errors.New("the agent left the text as it was")
	}
	inner, starts := strings.CutPrefix(source, v.Doc.Excerpt(document.Range{Start: block.Start, End: t.Place.Range.Start}))
	inner, ends := strings.CutSuffix(inner, v.Doc.Excerpt(document.Range{Start: t.Place.Range.End, End: block.End}))
	if starts && ends {
		return w.Threads.Propose(ctx, by, t.Key(), proposalFor(v, t.Place.Range, inner))
	}
	if err := store.CheckText("proposal", source); err != nil {
		return err
	}
	if err := w.Move(ctx, by, t.Key(), view.Target{File: t.File, Doc: v.Doc, Range: block}, t.Page); err != nil {
		return err
	}
	return w.Threads.Propose(ctx, by, t.Key(), proposalFor(v, block, source))
}

// rewritable places a thread in the editor's text, with the source around it that a program may replace.
func (w *Workspace) rewritable(key store.Key) (*view.View, view.Thread, document.Range, error) {
	v, t, err := w.placed(key, text.InBuffer)
	if err == nil && t.IsWhole() {
		err = store.ErrWhole
	} else if err == nil && !t.Placed() {
		err = errors.New("the comment's text cannot be found, so there is nothing to rewrite")
	}
	if err != nil {
		return nil, view.Thread{}, document.Range{}, err
	}
	return v, t, view.ExtentOf(v.Doc, t.Place.Range).Content, nil
}
