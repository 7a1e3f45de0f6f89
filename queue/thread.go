package queue

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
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

// A Mention names a person in a comment, as @[label](mailto:email). It notifies and never routes.
type Mention struct {
	Label string `json:"label"`
	Email string `json:"email"`
}

// NoMail is the domain of the addresses that stand in for people who have no email.
const NoMail = "@sidenote.invalid"

// Address returns what a mention of the author holds: their email, or else one made of their name, such as
// "ada.lovelace@sidenote.invalid". The agent, and someone without a name, get no made-up one.
func (a Author) Address() string {
	words := strings.FieldsFunc(strings.ToLower(a.Name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	if a.Email != "" || a.Kind == Agent || len(words) == 0 {
		return a.Email
	}
	return strings.Join(words, ".") + NoMail
}

var mention = lazy.Regexp(`@\[([^\[\]\n]+)\]\(mailto:([^\s()@]+@[^\s()@]+)\)`)

// PlainMentions returns a text with each mention as a person reads it: @label.
func PlainMentions(text string) string { return mention().ReplaceAllString(text, "@$1") }

// ReplaceMentions returns a text with each mention as write gives it.
func ReplaceMentions(text string, write func(Mention) string) string {
	return mention().ReplaceAllStringFunc(text, func(whole string) string {
		m := mention().FindStringSubmatch(whole)
		return write(Mention{Label: m[1], Email: m[2]})
	})
}

// Mentions returns the people named in the comment and its replies, each once.
func (t Thread) Mentions() []Mention {
	var found []Mention
	scan := func(text string) {
		if !strings.Contains(text, "@") { // Then the pattern need not even be compiled.
			return
		}
		for _, m := range mention().FindAllStringSubmatch(text, -1) {
			if !slices.ContainsFunc(found, func(seen Mention) bool { return strings.EqualFold(seen.Email, m[2]) }) {
				found = append(found, Mention{Label: m[1], Email: m[2]})
			}
		}
	}
	scan(t.Comment)
	for _, reply := range t.Replies {
		scan(reply.Comment)
	}
	return found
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
