package preview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

type threadJSON struct {
	ID         string          `json:"id"`
	Type       queue.Type      `json:"type"`
	Author     queue.Author    `json:"author"`
	Created    time.Time       `json:"created"`
	Comment    string          `json:"comment"`
	HTML       string          `json:"html"`
	Whole      bool            `json:"whole,omitempty"`
	Old        bool            `json:"old,omitempty"`
	Quote      string          `json:"quote"`
	Before     string          `json:"before"`
	After      string          `json:"after"`
	Proposal   *proposalJSON   `json:"proposal,omitempty"`
	Markup     *queue.Proposal `json:"markup,omitempty"`
	Verbatim   bool            `json:"verbatim,omitempty"`
	Between    []string        `json:"between,omitempty"`
	Places     int             `json:"places,omitempty"`
	Wording    string          `json:"wording"`
	Accepted   bool            `json:"accepted"`
	HasEdit    bool            `json:"hasEdit"`
	Applied    bool            `json:"applied"`
	For        queue.Party     `json:"for"`
	Resolved   bool            `json:"resolved"`
	ResolvedBy *queue.Author   `json:"resolvedBy,omitempty"`
	ResolvedAt time.Time       `json:"resolvedAt,omitzero"`
	Mentions   []queue.Mention `json:"mentions,omitempty"`
	Replies    []replyJSON     `json:"replies,omitempty"`
	Origin     string          `json:"origin,omitempty"`
	Locator    *locator        `json:"locator,omitempty"`
	At         *fraction       `json:"at,omitempty"`
	App        *appJSON        `json:"app,omitempty"`
}

type proposalJSON struct {
	Replaces string       `json:"replaces"`
	Source   string       `json:"source"`
	Author   queue.Author `json:"author"`
}

type replyJSON struct {
	Author  queue.Author `json:"author"`
	Created time.Time    `json:"created"`
	Comment string       `json:"comment"`
	HTML    string       `json:"html"`
}

type place struct {
	ID         string       `json:"id"`
	State      anchor.State `json:"state"`
	Line       int          `json:"line"`
	Spot       *spot        `json:"spot,omitempty"`
	Near       *int         `json:"near,omitempty"`
	Candidates []int        `json:"candidates,omitempty"`
	Refusal    string       `json:"refusal,omitempty"`
	// Redrawn says that the source of its picture has changed. Node is the label of a diagram's part that is still there.
	Redrawn bool   `json:"redrawn,omitempty"`
	Node    string `json:"node,omitempty"`
}

// maxQuote is more than a card shows of the text that a comment is on.
const maxQuote = 400

func describeThread(doc *document.Document, t *view.Thread) threadJSON {
	quote := t.Anchor.Quote
	described := threadJSON{
		ID: t.ID, Type: t.Type, Whole: t.IsWhole(), Old: t.IsOld(), Author: t.Author, Created: t.Created, Comment: t.Comment, HTML: proseHTML(t.Comment),
		Before: t.Before, After: t.After, HasEdit: t.HasEdit(), Applied: t.Applied, For: t.For,
		Resolved: t.Resolved, ResolvedAt: t.ResolvedAt, ResolvedBy: t.ResolvedBy, Mentions: t.Mentions(),
	}
	if t.HasEdit() || t.Spent || t.Type == queue.Point {
		describeEdit(&described, doc, t)
	}
	if t.Origin != nil {
		described.Origin = t.Origin.URL
	}
	if p := t.Proposal; p != nil {
		described.Proposal = &proposalJSON{p.Replaces, p.Source, p.Author}
	}
	for _, reply := range t.Replies {
		described.Replies = append(described.Replies, replyJSON{reply.Author, reply.Timestamp, reply.Comment, proseHTML(reply.Comment)})
	}
	if p := t.Page; p != nil {
		described.Locator, quote = &locator{Selector: p.Selector, Element: p.Element, Text: p.Text, Evidence: p.Evidence}, p.Text
	}
	if v := t.Visual; v != nil && v.TargetKind == "diagram" {
		quote = cmp.Or(v.Label, quote)
	}
	described.At = pinOf(t)
	described.Quote = quote[:jstext.Offset(quote, maxQuote)]
	return described
}

func describeEdit(described *threadJSON, doc *document.Document, t *view.Thread) {
	described.Markup, described.Places, described.Wording = t.Markup, len(t.Places), t.Wording()
	described.Accepted = t.Applied || len(t.Changes) > 0 && (t.Resolved || t.Spent)
	described.Verbatim = t.Page == nil && slices.Contains([]string{"code", "math", "frontMatter"}, t.Anchor.BlockType)
	switch {
	case t.IsInsertion() || t.Type == queue.Point && t.Visual == nil && t.Page == nil:
		lead := t.Anchor.ContextBefore[strings.LastIndex(t.Anchor.ContextBefore, "\n")+1:]
		trail, _, _ := strings.Cut(t.Anchor.ContextAfter, "\n")
		if described.Between = []string{lead, trail}; t.Place.State == anchor.Exact {
			described.Between[0], described.Between[1] = around(doc, t.Place.Range)
		}
	case t.Page != nil || described.Verbatim:
	case t.Place.State == anchor.Exact && doc.Text(t.Place.Range) == t.Before:
		described.Before = doc.Wording(t.Place.Range)
	default: // Its line ends may be only the source's wrapping.
		described.Before = strings.ReplaceAll(t.Before, "\n", " ")
	}
}

func placeOf(v *view.View, t *view.Thread) place { return placeOn(textSheet{v.Doc}, v, t) }

func placeOn(on sheet, v *view.View, t *view.Thread) place {
	doc := v.Doc
	p := place{ID: t.ID, State: t.Place.State, Line: doc.Position(t.Offset()).Line}
	if t.HasEdit() && !t.Resolved {
		if err := v.Hindrance(*t); err != nil {
			p.Refusal = err.Error()
		}
	}
	switch {
	case t.IsWhole() && !t.IsAdrift():
		p.State = anchor.Exact
		return p
	case t.IsOld(): // It is where it was written, even on a page that does not show that text.
		p.State, p.Spot = anchor.Exact, on.oldSpot(v, t)
	case t.Placed():
		p.Spot = on.spotOf(t.Place.Range)
	}
	if v := t.VisualIn(doc); v != nil && v.Changed {
		if p.Redrawn = true; v.FenceLine > 0 {
			p.Node = v.Label
		}
	}
	if p.Spot == nil {
		p.Near = on.elementAt(t.Offset())
	}
	for _, candidate := range t.Place.Candidates {
		p.Candidates = append(p.Candidates, doc.Position(candidate.Start).Line)
	}
	return p
}
