package queue

import (
	"encoding/json"
	"time"
)

// A Thread is a comment and all that has happened to it.
type Thread struct {
	ID      string
	Type    Type
	Comment string
	// Before and After are the rendered text of a suggestion.
	Before, After string
	Author        Author
	For           Party // who must resolve it
	Proposal      *Proposal
	Replies       []Reply
	// Markup is set for a suggestion that was written as source, and Places for one that changes several places.
	Markup *Proposal
	Places []Place
	// Accepted says that the suggestion or proposal was applied, and Changes what that did.
	Accepted bool
	Changes  []Change
	Rejected bool // with Resolved

	Created time.Time
	Updated time.Time // of the body
	Touched time.Time // when a person last wrote, edited, answered, moved or reopened it
	Newest  time.Time // of its latest record
	// Returned is when it was last reopened, restored after a deletion, or handed to the agent.
	Returned time.Time

	Resolved   bool
	ResolvedBy *Author
	ResolvedAt time.Time
	ReopenedBy Party     // who did so last; empty if nobody has
	ConsumedAt time.Time // when the agent read this body; zero if it has not
	Deleted    bool
	MovedTo    string // with Deleted: the file that has the thread now
	HasMoved   bool   // to or from another file, whose queue may have more of its records

	// Branch and Commit are where it was made. Either is empty if git had none.
	Branch, Commit string
	// Origin is set for a thread that was imported from another system, or published there.
	Origin *Origin
	// Shared says that git carries the thread. [Fold] leaves it false: a workspace knows which queue that is.
	Shared bool

	RawAnchor json.RawMessage // empty for a comment that has only Entry's evidence
	Source    string
	Page      *Page
	Visual    *Visual
	Scope     string
	Old
	Entry Entry
	// Foreign is true when comment-review wrote or edited the comment.
	Foreign bool
}

// IsWhole reports whether the comment is on its file as a whole.
func (t Thread) IsWhole() bool { return t.Scope == ScopeFile }

// A Reply is an answer in a thread.
type Reply struct {
	Author    Author
	Comment   string
	Timestamp time.Time
	ID        string // the rid of its record
	For       Party  // whom the thread was for at the time
	Origin    *Origin
}

// Stamp returns the time for the thread's next record: now, or just after its newest record when
// the clock is behind, so that a change always wins over what its writer saw.
func (t Thread) Stamp(now time.Time) Time {
	next := t.Newest.Truncate(time.Millisecond).Add(time.Millisecond)
	if now = now.Truncate(time.Millisecond); now.After(next) {
		next = now
	}
	return Time{next.UTC()}
}
