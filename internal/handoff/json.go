package handoff

import (
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// ThreadJSON is a thread as every face reports it. Scripts depend on these names.
type ThreadJSON struct {
	ID    string     `json:"id"`
	File  string     `json:"file"`
	Type  queue.Type `json:"type"`
	Scope string     `json:"scope,omitempty" jsonschema:"file for a comment on the whole file"`
	queue.Old
	Comment          string          `json:"comment"`
	Author           queue.Author    `json:"author"`
	Timestamp        string          `json:"timestamp"`
	Status           string          `json:"status"`
	ResolutionTarget queue.Party     `json:"resolutionTarget"`
	ConsumedAt       *string         `json:"consumedAt"`
	ResolvedBy       *queue.Party    `json:"resolvedBy"`
	ResolvedAt       *string         `json:"resolvedAt"`
	Resolver         *queue.Author   `json:"resolver,omitempty"`
	Mentions         []queue.Mention `json:"mentions"`
	Replies          []ReplyJSON     `json:"replies"`
	Before           *string         `json:"before,omitempty"`
	After            *string         `json:"after,omitempty"`
	Proposal         *string         `json:"proposal,omitempty"`
	// BeforeSource and AfterSource are those of a suggestion that was written as source.
	BeforeSource *string `json:"beforeSource,omitempty"`
	AfterSource  *string `json:"afterSource,omitempty"`
	Applied      bool    `json:"applied,omitempty"` // its edit was made
	Rejected     bool    `json:"rejected,omitempty"`
	// Places is all that a suggestion for several places changes, its own first.
	Places   []PlaceJSON `json:"places,omitempty"`
	Shared   bool        `json:"shared" jsonschema:"it is in the queue beside its file, for git to carry"`
	SetAside bool        `json:"setAside,omitempty"`
	Branch   string      `json:"branch,omitempty" jsonschema:"where a thread that is set aside was made"`
	Origin   *OriginJSON `json:"origin,omitempty" jsonschema:"its thread on a pull request"`

	Anchor AnchorJSON   `json:"anchor"`
	Page   *PageJSON    `json:"page,omitempty"`
	Visual *view.Visual `json:"visual,omitempty"`

	view *view.View
}

// OriginJSON is where a thread is on a pull request.
type OriginJSON struct {
	URL string `json:"url"`
	ID  string `json:"id"`
}

// PlaceJSON is one of the places of a suggestion.
type PlaceJSON struct {
	File  string       `json:"file"`
	State anchor.State `json:"state"`
	*SpanJSON
	Quote string `json:"quote"`
}

// ReplyJSON is a reply in a [ThreadJSON].
type ReplyJSON struct {
	Author    queue.Author `json:"author"`
	Comment   string       `json:"comment"`
	Timestamp string       `json:"timestamp"`
}

// PageJSON is a [queue.Page] without the picker's private evidence.
type PageJSON struct {
	Target      string   `json:"target,omitempty"`
	Route       string   `json:"route,omitempty"`
	Selector    string   `json:"selector,omitempty"`
	Element     string   `json:"element,omitempty"`
	Text        string   `json:"text,omitempty"`
	Context     string   `json:"context,omitempty"`
	Address     string   `json:"address,omitempty"`
	AddressKind string   `json:"addressKind,omitempty"`
	Orphaned    bool     `json:"orphaned,omitempty"` // the app no longer shows the element
	Closed      bool     `json:"closed,omitempty"`   // it is in a dialog, menu or tab that was not open
	Components  []string `json:"components,omitempty"`
	Viewport    int      `json:"viewport,omitempty"`
	rewritten   bool     // the app shows it, though its source was rewritten
}

// AnchorJSON is where a thread is. The quote and its context are those that were commented on.
type AnchorJSON struct {
	State anchor.State `json:"state"`
	*SpanJSON
	Quote         string     `json:"quote"`
	CurrentQuote  string     `json:"currentQuote,omitempty"` // when changed
	ContextBefore string     `json:"contextBefore"`
	ContextAfter  string     `json:"contextAfter"`
	BlockType     string     `json:"blockType"`
	SectionTitle  string     `json:"sectionTitle"`
	Candidates    []SpanJSON `json:"candidates"`
	NearLine      int        `json:"nearLine,omitempty"`
}

// SpanJSON is a range in bytes, and in lines and code points from 1.
type SpanJSON struct {
	Start     int `json:"start"`
	End       int `json:"end"`
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`
	CellJSON
}

// CellJSON is a place in a notebook, from 1. A place in an output has no line.
type CellJSON struct {
	Cell     int `json:"cell,omitempty"`
	CellLine int `json:"cellLine,omitempty"`
}

// Public returns one of a view's threads in its public form.
func Public(w *review.Workspace, v *view.View, t view.Thread) ThreadJSON {
	out := ThreadJSON{
		ID: t.ID, File: t.File, Type: t.Type, Scope: t.Scope, Old: t.Old, Comment: t.Comment, Author: t.Author,
		Timestamp: Timestamp(t.Created), Status: "open", ResolutionTarget: t.For,
		Mentions: append([]queue.Mention{}, t.Mentions()...), Replies: []ReplyJSON{},
		Anchor: anchorJSON(v, t), Visual: t.VisualIn(v.Doc), Shared: t.Shared, view: v,
	}
	if t.Origin != nil {
		out.Origin = &OriginJSON{t.Origin.URL, t.Origin.ID}
	}
	if !t.ConsumedAt.IsZero() {
		out.ConsumedAt = new(Timestamp(t.ConsumedAt))
	}
	if t.Resolved {
		out.Status, out.ResolvedAt = "resolved", new(Timestamp(t.ResolvedAt))
		out.ResolvedBy, out.Resolver = new(t.ResolvedBy.Kind), t.ResolvedBy
	}
	for _, reply := range t.Replies {
		out.Replies = append(out.Replies, ReplyJSON{reply.Author, reply.Comment, Timestamp(reply.Timestamp)})
	}
	if t.Type.IsSuggestion() {
		out.Before, out.After = new(t.Before), new(t.After)
	}
	if t.Proposal != nil && !t.Spent {
		out.Proposal = new(t.Proposal.Source)
	}
	if t.Markup != nil {
		out.BeforeSource, out.AfterSource = &t.Markup.Replaces, &t.Markup.Source
	}
	out.Applied, out.Rejected, out.Places = t.Accepted && (t.Resolved || t.Spent), t.Resolved && t.Rejected, placesJSON(w, v, t)
	if p := t.Page; p != nil {
		seen := w.Captures.Sighting(t.Thread)
		out.Page = &PageJSON{
			Target: p.Target, Route: p.Route, Selector: p.Selector, Element: p.Element, Text: p.Text, Context: p.Context,
			Address: p.Address, AddressKind: p.AddressKind, Components: p.Components, Viewport: p.Viewport,
			Orphaned: seen == capture.Gone, Closed: seen == capture.Closed, rewritten: seen == capture.Rewritten,
		}
	}
	return out
}

func placesJSON(w *review.Workspace, v *view.View, t view.Thread) (places []PlaceJSON) {
	if len(t.Places) == 0 {
		return nil
	}
	views := map[string]*view.View{t.File: v}
	viewOf := func(file string) (_ *view.View, err error) {
		if views[file] == nil {
			views[file], err = w.View(file)
		}
		return views[file], err
	}
	others, _ := view.Elsewhere(viewOf, t) // Applying it says what is wrong.
	for _, at := range append([]view.Thread{t}, others...) {
		place := PlaceJSON{File: at.File, State: at.Place.State, Quote: at.Anchor.Quote}
		if at.Placed() {
			place.SpanJSON = new(spanJSON(views[at.File], at.Place.Range))
		}
		places = append(places, place)
	}
	return places
}

func anchorJSON(v *view.View, t view.Thread) AnchorJSON {
	out := AnchorJSON{
		State: t.Place.State, Quote: t.Anchor.Quote, BlockType: t.Anchor.BlockType, Candidates: []SpanJSON{},
		ContextBefore: t.Anchor.ContextBefore, ContextAfter: t.Anchor.ContextAfter,
	}
	headings := t.Anchor.Headings
	switch {
	case t.Placed() && t.IsWhole():
		out.SpanJSON = new(spanJSON(v, t.Place.Range))
	case t.Placed():
		out.SpanJSON = new(spanJSON(v, t.Place.Range))
		headings = v.Doc.Headings(t.Place.Range.Start)
		if out.BlockType == "" {
			block, _ := v.Doc.BlockAt(t.Place.Range)
			out.BlockType = block.Kind
		}
	case t.File != "":
		out.NearLine = v.Doc.Position(t.Place.Near).Line
	}
	if t.Place.State == anchor.Changed {
		out.CurrentQuote = v.Doc.Text(t.Place.Range)
	}
	if t.File == "" && t.Page != nil {
		out.Quote = t.Page.Text
	}
	if len(headings) > 0 {
		out.SectionTitle = headings[len(headings)-1]
	}
	for _, candidate := range t.Place.Candidates {
		out.Candidates = append(out.Candidates, spanJSON(v, candidate))
	}
	return out
}

func spanJSON(v *view.View, r document.Range) SpanJSON {
	from, to, bytes := v.Doc.Position(r.Start), v.Doc.Position(r.End), v.OnDisk(r)
	return SpanJSON{bytes.Start, bytes.End, from.Line, from.Column, to.Line, to.Column, cellJSON(v.Doc, r.Start)}
}

func cellJSON(doc *document.Document, offset int) CellJSON {
	if doc.Format() != document.Notebook {
		return CellJSON{}
	}
	cell, _ := doc.CellAt(offset)
	if _, isShown := doc.BlockAt(document.Range{Start: offset, End: offset}); !isShown && cell.Line(offset) == 0 {
		return CellJSON{} // It is in the JSON between cells.
	}
	return CellJSON{cell.Number, cell.Line(offset)}
}

// Timestamp writes a time as the queue does.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// IsAdrift is [view.Thread.IsAdrift].
func (t ThreadJSON) IsAdrift() bool { return t.File != "" && !t.Anchor.State.Placed() && !t.IsOld() }
