package handoff

import (
	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Batch is one manifest. Marks is the list to work through; Targets has what each one needs.
type Batch struct {
	ID      string `json:"id"`
	Lease   string `json:"lease"`
	SentAt  string `json:"sentAt"`
	Verdict string `json:"verdict" jsonschema:"changes, or approved: go ahead, and take the marks as notes"`
	Message string `json:"message,omitempty" jsonschema:"the reviewer's, about the whole round"`
	// Approved has the revision of each file that an approval is for.
	Approved     map[string]string `json:"approved,omitempty"`
	Summary      Summary           `json:"summary"`
	Instructions []string          `json:"instructions"`
	Marks        []Mark            `json:"marks"`
	Targets      []Target          `json:"targets"`
	Detached     []Target          `json:"detached"`
	// Settled names the marks that need no more work, so that none is dropped silently.
	Settled []Settled `json:"settled,omitempty"`
	// Rejected lists the agent's own suggestions that a person has turned down since the batch before.
	Rejected       []Rejected `json:"rejected,omitempty"`
	Warnings       []string   `json:"warnings,omitempty"`
	Images         []Image    `json:"images"`
	OverflowVisual []Overflow `json:"overflowVisual"`

	visuals []visual
}

// Summary counts what is in a batch. Open and resolved threads are those of its files.
type Summary struct {
	ActionableCount   int `json:"actionableCount"`
	FYICount          int `json:"fyiCount"`
	OpenCount         int `json:"openCount"`
	ResolvedCount     int `json:"resolvedCount"`
	HumanEditCount    int `json:"humanEditCount"`
	ImageCount        int `json:"imageCount"`
	OmittedImageCount int `json:"omittedImageCount"`
	DetachedCount     int `json:"detachedCount"`
}

// A Mark is one request, under the names that Tailr's users know.
type Mark struct {
	Ref   string     `json:"ref"`
	ID    string     `json:"id"`
	Type  queue.Type `json:"type"`
	Scope string     `json:"scope,omitempty" jsonschema:"file for a comment on the whole file"`
	queue.Old
	Route      string   `json:"route"`
	Address    *string  `json:"address"`
	Selector   string   `json:"selector"`
	Element    string   `json:"element"`
	Text       string   `json:"text,omitempty" jsonschema:"of an element in an app or made by a script; like its selector, as it was when the comment was made"`
	Context    string   `json:"context,omitempty" jsonschema:"the text of that element's row, or the name of the control that it is part of"`
	Components []string `json:"components,omitempty" jsonschema:"the tags that made an app's element, innermost first, with their addresses when the comment was made"`
	Viewport   int      `json:"viewport,omitempty" jsonschema:"the page's width in CSS pixels when the comment was made"`
	Closed     bool     `json:"closed,omitempty" jsonschema:"the element is in a dialog, menu or tab that was not open when the app was last seen"`
	Comment    string   `json:"comment"`
	Before     *string  `json:"before,omitempty"`
	After      *string  `json:"after,omitempty"`
	X          *float64 `json:"x,omitempty"`
	Y          *float64 `json:"y,omitempty"`
	Orphaned   bool     `json:"orphaned"`
	Ambiguous  bool     `json:"ambiguous,omitempty"`
}

// A Target is one block of a file, or one element of an app, with all that concerns it.
type Target struct {
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
	NearLine int    `json:"nearLine,omitempty"`
	Route    string `json:"route,omitempty"`
	Section  string `json:"section,omitempty"`
	Source   string `json:"source,omitempty"`
	// SourceCut is true when Source is only part of a long block. It starts at Line and Column.
	SourceCut bool `json:"sourceCut,omitempty"`
	Orphaned  bool `json:"orphaned,omitempty"`
	// OldSource is the block as a change's base has it, for a comment on the old side.
	OldSource string `json:"oldSource,omitempty" jsonschema:"for a comment on removed text: its source before the change"`
	// Unsaved is true when an editor has edits to the file that are not on disk.
	Unsaved    bool        `json:"unsaved,omitempty"`
	Note       string      `json:"note,omitempty"`
	HumanEdits []HumanEdit `json:"humanEdits"`
	Threads    []Thread    `json:"threads"`

	offset int
}

// A HumanEdit is a change to a block's source that neither the agent nor git made. One side is empty when the
// block was added or removed.
type HumanEdit struct {
	BeforeExcerpt string `json:"beforeExcerpt"`
	AfterExcerpt  string `json:"afterExcerpt"`
	By            string `json:"by" jsonschema:"reviewer if Sidenote saw them save or accept it; else unknown, since a formatter or a script may have made it"`
	// MovedFromLine is where the text began, if the edit was to move it here.
	MovedFromLine int `json:"movedFromLine,omitempty"`
}

// A Thread is a conversation in a target. One with no Ref is context only.
type Thread struct {
	Ref    string  `json:"ref,omitempty"`
	ID     string  `json:"id"`
	Anchor *Anchor `json:"anchor,omitempty"`
	// SameAnchorAs replaces Anchor when an earlier thread of the target has the same one.
	SameAnchorAs     string          `json:"sameAnchorAs,omitempty"`
	Author           string          `json:"author,omitempty"`
	Origin           *OriginJSON     `json:"origin,omitempty" jsonschema:"its thread on a pull request, whose authors are GitHub accounts"`
	Comment          string          `json:"comment"`
	After            *string         `json:"after,omitempty"`
	AfterSource      *string         `json:"afterSource,omitempty" jsonschema:"source that the reviewer wrote for the text with its markup"`
	Places           []PlaceJSON     `json:"places,omitempty" jsonschema:"every place that the suggestion changes; apply edits them all"`
	Applied          bool            `json:"applied,omitempty" jsonschema:"its edit was made already, so only its comment and replies are left"`
	Proposal         *string         `json:"proposal,omitempty"`
	Replies          []Reply         `json:"replies,omitempty"`
	Mentions         []queue.Mention `json:"mentions,omitempty"`
	ResolutionTarget queue.Party     `json:"resolutionTarget"`
	ConsumedAt       *string         `json:"consumedAt"`
	ResolvedBy       *queue.Party    `json:"resolvedBy,omitempty"`
	ResolvedAt       *string         `json:"resolvedAt,omitempty"`
	AddressKind      string          `json:"addressKind,omitempty"`
	Visual           *view.Visual    `json:"visual,omitempty"`
	// Page is set only without a Ref: a mark has the same fields.
	Page *Page `json:"page,omitempty"`

	page *Page // with or without a Ref
}

// A Page is an element in an app, or one that a script made, as it was when the comment was made.
type Page struct {
	Route    string `json:"route,omitempty"`
	Selector string `json:"selector"`
	Element  string `json:"element"`
	Text     string `json:"text"`
	Context  string `json:"context,omitempty"`
}

// A Reply is an answer in a thread.
type Reply struct {
	Author  string `json:"author"`
	Comment string `json:"comment"`
}

// An Anchor is the text that was commented on.
type Anchor struct {
	State         anchor.State `json:"state"`
	Line          int          `json:"line,omitempty"`
	Column        int          `json:"column,omitempty"`
	Quote         string       `json:"quote"`
	CurrentQuote  string       `json:"currentQuote,omitempty"`
	ContextBefore string       `json:"contextBefore,omitempty"`
	ContextAfter  string       `json:"contextAfter,omitempty"`
	Candidates    []SpanJSON   `json:"candidates,omitempty"`
	CellJSON
}

// Settled is a mark that was retracted, or reported before the batch was pulled again.
type Settled struct {
	Ref    string `json:"ref"`
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
}

// Rejected is a suggestion that was turned down.
type Rejected struct {
	ID     string `json:"id"`
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// An Image is a marked screenshot, or a picture that was pasted into a comment.
type Image struct {
	Path    string   `json:"path"`
	Caption string   `json:"caption"`
	Refs    []string `json:"refs"`
	PNG     []byte   `json:"-"`
}

// An Overflow is a visual comment that has no image in the batch.
type Overflow struct {
	Ref     string  `json:"ref,omitempty"`
	ID      string  `json:"id"`
	Label   string  `json:"label"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Section string  `json:"section"`
	Reason  string  `json:"reason"`
}
