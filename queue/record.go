package queue

import (
	"encoding/json"
	"fmt"
	"time"
)

// version is the format that this package writes.
const version = 1

// A Party is a side of the review.
type Party string

// The two parties.
const (
	Human Party = "human"
	Agent Party = "agent"
)

// An Author is who wrote a record.
type Author struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	Kind  Party  `json:"kind"`
}

// A Type is what a comment asks for.
type Type string

// The types of comment.
const (
	Comment Type = "comment" // free text about the target
	Text    Type = "text"    // a suggested wording
	Remove  Type = "remove"  // a suggestion to take the target out
	Point   Type = "point"   // something goes here
)

// IsSuggestion reports whether the comment asks for an edit of its own: a wording, or a removal.
func (t Type) IsSuggestion() bool { return t == Text || t == Remove }

// ScopeFile is the scope of a comment on a file as a whole.
const ScopeFile = "file"

// SideOld is the side of a comment on text that a change has taken away.
const SideOld = "old"

// Old says which text a comment on the old side of a change was made in.
type Old struct {
	// Side is [SideOld], or empty for a comment on the file as it is.
	Side string `json:"side,omitempty"`
	// Base is the commit that the change was compared with. It is empty for a text that no commit holds.
	Base string `json:"base,omitempty"`
	// OldFile is the file's path from the root in Base, if that is not its own. OldLine is where the text starts there.
	OldFile string `json:"oldFile,omitempty"`
	OldLine int    `json:"oldLine,omitempty"`
}

// IsOld reports whether the comment is on the old side of a change. Its anchor is then in the base's text.
func (o Old) IsOld() bool { return o.Side == SideOld }

// A Kind is what a record does to its thread.
type Kind string

// Records of the first four kinds are entries: they carry an [Entry]. The rest name their thread.
const (
	KindComment  Kind = "comment"
	KindEdit     Kind = "edit"
	KindDelete   Kind = "delete"
	KindRestore  Kind = "restore"
	KindReply    Kind = "reply"
	KindResolve  Kind = "resolve"
	KindReopen   Kind = "reopen"
	KindConsumed Kind = "consumed"
	KindProposal Kind = "proposal"
	KindMove     Kind = "move"
	KindRoute    Kind = "route"
	KindApplied  Kind = "applied"
	// KindOrigin gives the thread a new [Origin], and KindAmend changes or withdraws one of its replies.
	KindOrigin Kind = "origin"
	KindAmend  Kind = "amend"
	// KindRename lists the names that the thread's file has had, and KindShare says that the thread has gone to the shared
	// queue, or with no thread that the file is shared. Both say where a thread is kept, so [Fold] passes over them.
	KindRename Kind = "rename"
	KindShare  Kind = "share"
	// KindMarker is comment-review's way to resolve. It lives in a file of its own.
	KindMarker Kind = "marker"
)

// An Entry is the part of a record that comment-review needs in order to show a comment.
type Entry struct {
	ID         string `json:"id"`
	Slug       string `json:"slug"`
	Selector   string `json:"selector"`
	AnchorText string `json:"anchorText"`
	AnchorSig  string `json:"anchorSig"`
}

// A Proposal is replacement source for a comment's range.
type Proposal struct {
	Source string `json:"source"`
	// Replaces is the source that it was written for. It is valid only while that stands.
	Replaces string `json:"replaces"`
	// Revision is that of the text that it was written on, if known.
	Revision string    `json:"revision,omitempty"`
	Author   Author    `json:"-"`
	Created  time.Time `json:"-"`
}

// A Place is a further place that a suggestion changes in the same way.
type Place struct {
	File   string          `json:"file,omitempty"` // from the folder of the thread's file; "" for that file
	Anchor json.RawMessage `json:"anchor"`
}

// A Change is what applying a thread did to one file, so that it can be undone.
type Change struct {
	File     string        `json:"file,omitempty"` // as in a [Place]
	Revision string        `json:"revision"`       // of the text that it left
	Edits    []Replacement `json:"edits"`
}

// A Replacement is a range of bytes that an edit wrote, with the source that stood there before.
type Replacement struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Was   string `json:"was"`
	From  int    `json:"from"` // where that started, which orders two removals that left one gap
}

// A Page says where a comment is in a running app, or on an element that a script made.
type Page struct {
	Target      string `json:"target,omitempty"` // the app's URL; empty in an HTML file
	Route       string `json:"route,omitempty"`
	Selector    string `json:"selector,omitempty"`
	Element     string `json:"element,omitempty"`
	Text        string `json:"text,omitempty"`
	Address     string `json:"address,omitempty"`     // path:line:column when the comment was made
	AddressKind string `json:"addressKind,omitempty"` // how the address was found
	// Context is the text of the element's row, or the name of the control that it is part of.
	Context string `json:"context,omitempty"`
	// Components are the tags that made the element, innermost first, each with its address: "<Button> src/App.jsx:9:7".
	Components []string `json:"components,omitempty"`
	// Viewport is the width of the page, in CSS pixels.
	Viewport int `json:"viewport,omitempty"`
	// Untraced says that Text was not traced to a literal that is displayed, whatever the source at Address reads.
	Untraced bool `json:"untraced,omitempty"`
	// Evidence is what the picker needs in order to tell the element from its look-alikes.
	Evidence json.RawMessage `json:"evidence,omitempty"`
}

// IsApp reports whether the page is a running app's. A nil page is not.
func (p *Page) IsApp() bool { return p != nil && p.Target != "" }

// A Visual describes a comment on something that is seen rather than read.
type Visual struct {
	TargetKind string  `json:"targetKind"`
	Label      string  `json:"label,omitempty"`
	Alt        string  `json:"alt,omitempty"`
	Src        string  `json:"src,omitempty"`
	X          float64 `json:"x"` // 0..1 across the surface
	Y          float64 `json:"y"`
	MarkerSeq  int     `json:"markerSeq,omitempty"`
	FenceLine  int     `json:"fenceLine,omitempty"` // a diagram node's line in its fence
	// Viewport is the width of an HTML file's or an app's page, in CSS pixels.
	Viewport int `json:"viewport,omitempty"`
	// FenceText is what that line read, and Revision that of the source that drew the picture.
	FenceText string `json:"fenceText,omitempty"`
	Revision  string `json:"revision,omitempty"`
}

// IsPicture reports whether X and Y point at something that is drawn inside the target.
func (v *Visual) IsPicture() bool { return v.TargetKind != "element" && v.TargetKind != "point" }

// A Record is one line of a log. A field that is absent leaves the thread's value as it was.
type Record struct {
	V    int    `json:"v,omitempty"` // 0 in what comment-review wrote
	RID  string `json:"rid,omitempty"`
	Kind Kind   `json:"kind,omitempty"`
	*Entry
	Thread    string  `json:"thread,omitempty"`
	Artifact  string  `json:"artifact"` // the document's base name
	Timestamp Time    `json:"timestamp"`
	Author    *Author `json:"author,omitempty"`

	Comment *string `json:"comment,omitempty"`
	// Generated marks a Comment that only describes a suggestion, for readers that know none.
	Generated bool    `json:"generated,omitempty"`
	Type      Type    `json:"type,omitempty"`
	Before    *string `json:"before,omitempty"`
	After     *string `json:"after,omitempty"`
	For       Party   `json:"resolutionTarget,omitempty"`
	// Markup is a suggestion that was written as source. After is then how that reads.
	Markup *Proposal `json:"markup,omitempty"`
	Places *[]Place  `json:"places,omitempty"`

	// Anchor is opaque here. With Source, Page and Visual it says where the comment is.
	Anchor json.RawMessage `json:"anchor,omitempty"`
	Source string          `json:"source,omitempty"` // for a running app: the file that Anchor is in
	Page   *Page           `json:"page,omitempty"`
	Visual *Visual         `json:"visual,omitempty"`
	// Scope is [ScopeFile] for a comment on the whole file. Anchor is then its start, for readers that know no scope.
	Scope string `json:"scope,omitempty"`
	Old

	Proposal  *Proposal `json:"proposal,omitempty"`
	Changes   []Change  `json:"changes,omitempty"`
	Withdrawn bool      `json:"withdrawn,omitempty"` // a proposal, an applied edit or a reply
	Rejected  bool      `json:"rejected,omitempty"`  // on a resolve: the suggestion was turned down
	Deleted   bool      `json:"deleted,omitempty"`
	MovedTo   string    `json:"movedTo,omitempty"`   // on a tombstone: the file that has the thread now
	MovedFrom string    `json:"movedFrom,omitempty"` // on the restore that follows it: the file that had it
	// Names are those of a rename, oldest first, relative to the log's folder.
	Names []string `json:"names,omitempty"`
	// Branch and Commit are what git had checked out when a comment was made or restored.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Origin is the thread's, or on a reply or an amendment the reply's. Reply is the rid of the reply to amend.
	Origin *Origin `json:"origin,omitempty"`
	Reply  string  `json:"reply,omitempty"`
	// Through is the time of the body that a resolve or a read saw.
	Through         Time `json:"through,omitzero"`
	Consumed        bool `json:"consumed,omitempty"`
	ConsumedThrough Time `json:"consumedThrough,omitzero"`
}

// ThreadID returns the id of the comment that the record belongs to.
func (r *Record) ThreadID() string {
	if r.Entry != nil {
		return r.ID
	}
	return r.Thread
}

// A Time is written in UTC with exactly three decimals, since comment-review compares the strings.
type Time struct{ time.Time }

// MarshalJSON implements [json.Marshaler].
func (t Time) MarshalJSON() ([]byte, error) {
	if year := t.UTC().Year(); year < 0 || year > 9999 {
		return nil, fmt.Errorf("the year %d cannot be stored", year)
	}
	return t.UTC().AppendFormat(nil, `"2006-01-02T15:04:05.000Z"`), nil
}
