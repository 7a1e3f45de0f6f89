package queue

import "slices"

// An Origin ties a thread or a reply to its counterpart in another system, such as a pull request's review. It also
// holds how that last stood, so that a change made there can be told from one made here.
type Origin struct {
	// ID is that system's name for the thread or the reply.
	ID  string `json:"id"`
	URL string `json:"url,omitempty"`
	// Review names what holds the thread there, and First the thread's first comment.
	Review string `json:"review,omitempty"`
	First  string `json:"first,omitempty"`
	// Text and Suggestion are digests of what it said and suggested.
	Text       string `json:"text,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
	Resolved   bool   `json:"resolved,omitempty"`
	// Gone says that it was deleted there.
	Gone bool `json:"gone,omitempty"`
}

// IsWithheld reports whether the thread is kept from the agent. Strangers can write in a thread that has an origin, so a
// person reads it first, and may then hand it over.
func (t Thread) IsWithheld() bool { return t.Origin != nil && t.For == Human }

// amend folds a record that is about one of the thread's replies.
func (t *Thread) amend(r *Record) {
	i := slices.IndexFunc(t.Replies, func(reply Reply) bool { return reply.ID == r.Reply })
	switch {
	case i < 0 || r.Reply == "":
	case r.Withdrawn:
		t.Replies = slices.Delete(t.Replies, i, i+1)
	default:
		if r.Comment != nil {
			t.Replies[i].Comment = *r.Comment
		}
		if r.Origin != nil {
			t.Replies[i].Origin = r.Origin
		}
	}
}
