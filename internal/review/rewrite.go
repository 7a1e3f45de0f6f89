package review

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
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
func (w *Workspace) AskRewrite(id string) (Rewrite, error) {
	v, t, block, err := w.blockOf(id)
	if err != nil {
		return Rewrite{}, err
	}
	r := Rewrite{
		Instructions: rewriteInstructions, ID: t.ID, File: t.File, Comment: t.Comment, Replies: []string{},
		Quote: v.Doc.Text(t.Place.Range), Source: v.lines(block),
	}
	for _, reply := range t.Replies {
		r.Replies = append(r.Replies, reply.Author.Name+": "+reply.Comment)
	}
	return r, nil
}

// ProposeRewrite attaches a program's answer to its thread. A proposal replaces the thread's own
// range, so an answer that changes the block outside that range first widens the thread to the block.
func (w *Workspace) ProposeRewrite(by queue.Author, r Rewrite, source string) error {
	v, t, block, err := w.blockOf(r.ID)
	if err != nil {
		return err
	}
	if v.lines(block) != r.Source || t.Comment != r.Comment {
		return errors.New("the text or the comment changed while the agent worked, so its answer was not used")
	}
	// A program ends its last line whether or not the block does.
	source = strings.TrimRight(strings.ReplaceAll(source, "\r\n", "\n"), "\n") +
		r.Source[len(strings.TrimRight(r.Source, "\n")):]
	if source == r.Source {
		return errors.New("the agent left the text as it was")
	}
	inner, starts := strings.CutPrefix(source, v.lines(document.Range{Start: block.Start, End: t.Place.Range.Start}))
	inner, ends := strings.CutSuffix(inner, v.lines(document.Range{Start: t.Place.Range.End, End: block.End}))
	if starts && ends {
		return w.Propose(by, t.ID, inner, v)
	}
	if err := checkText("proposal", source); err != nil {
		return err
	}
	if err := w.Move(by, t.ID, Target{File: t.File, Doc: v.Doc, Range: block}, t.Page); err != nil {
		return err
	}
	t.Place.Range = block
	return w.Propose(by, t.ID, source, &View{Doc: v.Doc, Threads: []Thread{t}})
}

// blockOf places a thread in the editor's text, with the content of the block around it.
func (w *Workspace) blockOf(id string) (*View, Thread, document.Range, error) {
	found, err := w.findLive(id)
	if err != nil {
		return nil, Thread{}, document.Range{}, err
	}
	v, t, err := w.placed(found, inBuffer)
	if err == nil && !t.Placed() {
		err = errors.New("the comment's text cannot be found, so there is nothing to rewrite")
	}
	if err != nil {
		return nil, Thread{}, document.Range{}, err
	}
	r := t.Place.Range
	if block, ok := v.Doc.BlockAt(r); ok {
		r = document.Range{Start: min(r.Start, block.Content.Start), End: max(r.End, block.Content.End)}
	}
	return v, t, r, nil
}

// lines returns a range's source with LF line ends.
func (v *View) lines(r document.Range) string {
	return strings.ReplaceAll(v.Doc.Source()[r.Start:r.End], "\r\n", "\n")
}
