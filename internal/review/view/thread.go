package view

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Thread is a stored thread, placed in one text of its file. Its two pointers are shared with the store and with other
// views, so nothing is assigned through them: see [Thread.With].
type Thread struct {
	// Thread is the same pointer only while the thread is the same.
	*queue.Thread
	// File is empty for a comment on a running app that has no source address.
	File string
	// Anchor is the place as it was described, with the old quote. Place is where that is now.
	Anchor *anchor.Anchor
	Place  anchor.Result
	// Applied is true while its suggestion stands in an editor's buffer but is not saved.
	Applied bool
	// Spent is true for an open thread whose edit was made, until the old text is back.
	Spent bool

	isPast       bool
	index, track int // among the stored threads, and in the view's tracks
}

// With returns the thread as it would be after a change to its stored part.
func (t Thread) With(change func(*queue.Thread)) Thread {
	t.Thread = new(*t.Thread)
	change(t.Thread)
	return t
}

// Placed reports whether the thread's text was found, so that Place.Range holds.
func (t Thread) Placed() bool {
	return t.Place.State.Placed()
}

// IsAdrift reports whether the thread has lost its place. One on the old side of a change never had one in this text.
func (t Thread) IsAdrift() bool { return !t.Placed() && !t.IsOld() }

// Offset returns where the thread starts, or else the nearest place.
func (t Thread) Offset() int { return offsetIn(t.Place) }

func offsetIn(place anchor.Result) int {
	if place.State.Placed() {
		return place.Range.Start
	}
	return place.Near
}

// OnApp reports whether the thread is on a running app.
func (t Thread) OnApp() bool { return t.Page.IsApp() }

// Key returns the thread's address.
func (t Thread) Key() store.Key { return store.Key{File: t.File, ID: t.ID} }

// HasEdit reports whether the thread carries a suggestion or a proposal that is still to be made.
func (t Thread) HasEdit() bool { return t.asksForEdit() && !t.Spent }

func (t Thread) asksForEdit() bool {
	return t.Proposal != nil || t.Type.IsSuggestion()
}

// IsInsertion reports whether the thread suggests text between two words.
func (t Thread) IsInsertion() bool {
	return t.Type == queue.Text && t.Page == nil && t.Before == "" && t.Anchor.Start == t.Anchor.End
}

// NewText returns the suggestion as its author wrote it: a wording, or source.
func (t Thread) NewText() string {
	if t.Markup != nil {
		return t.Markup.Source
	}
	return t.After
}

// Wording returns a digest of the edit that the thread asks for, so that Accept can tell whether it is still what was shown.
func (t Thread) Wording() string {
	return digest(t.Type, t.After, t.Markup, t.Proposal, t.Places, t.RawAnchor)
}

func digest(values ...any) string {
	data, _ := json.Marshal(values) // They were read from JSON, or are plain.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// Unanswered returns what a person wrote in the thread that its edit does not deal with, or "". A
// proposal answers what came before it, and so does a reply by the agent.
func (t Thread) Unanswered() string {
	note, at := "", t.Updated
	if t.Author.Kind == queue.Human {
		note = t.Comment
	}
	for _, reply := range t.Replies {
		if reply.Author.Kind == queue.Human {
			note, at = reply.Comment, reply.Timestamp
		} else if reply.Timestamp.After(at) {
			note = ""
		}
	}
	if t.Proposal != nil && t.Proposal.Created.After(at) {
		return ""
	}
	return note
}
