package github

import (
	"cmp"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A merger makes the records that bring one thread up to date. It compares GitHub with the thread's origin, which is how
// GitHub last stood, so that what was changed only here stays as it is.
type merger struct {
	*incoming
	pull     *PullRequest
	id       string
	location location // without a Doc if nothing needs it

	origin    queue.Origin // as GitHub stands now
	text      string
	replies   []comment
	proposal  *queue.Proposal
	suggester *comment
}

// merger returns nil for a thread that is up to date.
func (p *PullRequest) merger(in *incoming, key store.Key, known *store.Thread) *merger {
	first := in.comments[0]
	m := &merger{incoming: in, pull: p, id: key.ID, replies: in.comments[1:]}
	m.origin = queue.Origin{ID: in.ID, URL: webAddress(first.URL), Review: p.ID, First: first.ID, Resolved: in.IsResolved}
	m.origin.Suggestion, m.suggester = suggested(in.comments)
	m.origin.Text = digest(first.comment)
	if m.suggester != nil && m.suggester != &in.comments[0] && first.suggestion != nil {
		m.origin.Text = digest(first.comment + "\n") // Its own suggestion is no longer the proposal, so its text shows it.
	}
	isOrphan := known != nil && known.Origin != nil && known.Origin.First != first.ID
	if isOrphan {
		m.origin.First, m.origin.Text, m.replies = known.Origin.First, "", in.comments
	}
	if known != nil && len(m.records(queue.Record{}, known)) == 0 {
		return nil
	}
	if m.location = p.locate(key.File, in.Thread, first.marker); m.suggester != nil {
		m.proposal = m.location.propose(*m.suggester.suggestion)
	}
	if m.text = first.comment; m.proposal != nil && m.suggester == &in.comments[0] {
		m.text, _ = cutSuggestion(m.text)
	}
	switch {
	case isOrphan:
		m.text = "(Deleted on GitHub.)"
	case !m.location.isPhrase:
		m.text = paragraphs(first.quote, m.text)
	}
	return m
}

// A recorder collects one thread's new records.
type recorder struct {
	queue.Thread // as it was, but for Newest
	now          time.Time
	records      []queue.Record
	isNews       bool // somebody else has written what the user has not read
}

// add appends a record that comes after all the others.
func (r *recorder) add(by queue.Author, record queue.Record) {
	record.Author, record.Timestamp = &by, r.Stamp(r.now)
	r.Newest, r.records = record.Timestamp.Time, append(r.records, record)
}

// addWritten appends the record of a comment, under its own time and an id that every clone agrees on.
func (r *recorder) addWritten(c comment, at time.Time, record queue.Record) {
	record.RID, record.Author, record.Timestamp = idFor(c.ID), new(authorOf(c.Author)), queue.Time{Time: at}
	if at.After(r.Newest) {
		r.Newest = at
	}
	r.records, r.isNews = append(r.records, record), r.isNews || !c.ViewerDidAuthor
}

var gitHub = queue.Author{Name: "GitHub", Kind: queue.Human}

func (m *merger) records(place queue.Record, known *store.Thread) []queue.Record {
	first, r := m.comments[0], &recorder{}
	seen := m.origin
	switch {
	case known == nil: // With no time of its own, what follows the comments is stamped alike in every clone.
		r.addWritten(first, first.CreatedAt, m.opening(place))
		seen.Suggestion, seen.Resolved, r.For = "", false, queue.Human
	case known.Deleted:
		return nil
	case known.Origin == nil: // It was published from here.
		r.Thread, r.now = *known.Thread, time.Now()
		seen.Text, seen.Resolved = digest(first.comment), false
		seen.Suggestion, _ = suggested(m.comments[:1])
	default:
		r.Thread, r.now, seen = *known.Thread, time.Now(), *known.Origin
	}
	isEdited := seen.Text != m.origin.Text
	if isEdited {
		record := queue.Record{Kind: queue.KindEdit, Entry: &r.Entry}
		m.setBody(&record, r.Type, r.After)
		r.add(authorOf(first.Author), record)
		r.isNews = !first.ViewerDidAuthor
	}
	m.mergeReplies(r)
	if seen.Suggestion != m.origin.Suggestion {
		m.mergeProposal(r, place, known != nil)
	}
	if r.isNews && r.For == queue.Agent {
		r.add(gitHub, queue.Record{Kind: queue.KindRoute, For: queue.Human})
	}
	m.mergeStatus(r, seen.Resolved, isEdited)
	if known != nil && (known.Origin == nil || *known.Origin != m.origin) {
		r.add(gitHub, queue.Record{Kind: queue.KindOrigin, Origin: &m.origin})
	}
	return r.records
}

func (m *merger) opening(place queue.Record) queue.Record {
	place.Kind, place.Type, place.For, place.Origin = queue.KindComment, queue.Comment, queue.Human, &m.origin
	place.Branch, place.Commit = m.pull.HeadRefName, cmp.Or(m.comments[0].OriginalCommit.OID, m.pull.HeadRefOID)
	m.setBody(&place, queue.Comment, "")
	return place
}

func (m *merger) setBody(record *queue.Record, typ queue.Type, after string) {
	if store.SetBody(record, typ, storable(m.text), after) == nil {
		return
	}
	record.Comment, record.Generated = new("(No text.)"), false
	if m.proposal != nil {
		record.Comment = new("Suggested change")
	}
}

func (m *merger) mergeReplies(r *recorder) {
	left, at := slices.Clone(r.Replies), m.comments[0].CreatedAt
	for _, c := range m.replies {
		at = queue.Thread{Newest: at}.Stamp(c.CreatedAt).Time // GitHub's times are whole seconds.
		origin := &queue.Origin{ID: c.ID, URL: webAddress(c.URL), Text: digest(c.comment)}
		text := new(storable(paragraphs(c.quote, c.comment)))
		i := slices.IndexFunc(left, func(reply queue.Reply) bool {
			if reply.Origin != nil {
				return reply.Origin.ID == origin.ID
			}
			return reply.ID != "" && reply.ID == c.Local && c.isCopyOf(reply.Comment)
		})
		if i < 0 {
			r.addWritten(c, at, queue.Record{Kind: queue.KindReply, Comment: text, Origin: origin})
			continue
		}
		amendment := queue.Record{Kind: queue.KindAmend, Reply: left[i].ID, Origin: origin}
		if seen := left[i].Origin; seen == nil {
			r.add(gitHub, amendment)
		} else if seen.Text != origin.Text {
			amendment.Comment, r.isNews = text, r.isNews || !c.ViewerDidAuthor
			r.add(authorOf(c.Author), amendment)
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, reply := range left {
		if reply.Origin != nil {
			r.add(gitHub, queue.Record{Kind: queue.KindAmend, Reply: reply.ID, Withdrawn: true})
		}
	}
}

func (m *merger) mergeProposal(r *recorder, place queue.Record, isKnown bool) {
	if m.proposal == nil {
		if r.Proposal != nil && r.Proposal.Author.Kind == queue.Human {
			r.add(gitHub, queue.Record{Kind: queue.KindProposal, Withdrawn: true})
		}
		return
	}
	if isKnown { // The new suggestion may be for more of the lines than the thread is on.
		place.Kind, place.Entry = queue.KindMove, nil
		r.add(gitHub, place)
	}
	r.add(authorOf(m.suggester.Author), queue.Record{Kind: queue.KindProposal, Proposal: m.proposal})
}

// mergeStatus follows a resolve or a reopening on GitHub. It also opens a thread that was resolved only here, if somebody
// has written in it since.
func (m *merger) mergeStatus(r *recorder, wasResolved, isEdited bool) {
	want, by := r.Resolved, cmp.Or(r.ResolvedBy, &gitHub)
	if wasResolved != m.IsResolved {
		want, by = m.IsResolved, &queue.Author{Name: cmp.Or(m.ResolvedBy.Login, gitHub.Name), Kind: queue.Human}
	} else if r.isNews && !m.IsResolved {
		want = false
	}
	switch is := r.Resolved && !isEdited; { // A newer body opens a thread by itself.
	case want && !is:
		r.add(*by, queue.Record{Kind: queue.KindResolve})
	case !want && is:
		r.add(gitHub, queue.Record{Kind: queue.KindReopen})
	}
}

// goneRecords deletes a thread that was deleted on GitHub, unless it holds replies that were never there.
func goneRecords(_ queue.Record, known *store.Thread) []queue.Record {
	if known == nil || known.Origin == nil {
		return nil
	}
	origin := *known.Origin
	origin.Gone = true
	r := &recorder{Thread: *known.Thread, now: time.Now()}
	r.add(gitHub, queue.Record{Kind: queue.KindOrigin, Origin: &origin})
	if slices.ContainsFunc(known.Replies, func(reply queue.Reply) bool { return reply.Origin == nil }) {
		r.add(gitHub, queue.Record{Kind: queue.KindReply, Comment: new("(This thread was deleted on GitHub.)")})
	} else {
		r.add(gitHub, known.Tombstone())
	}
	return r.records
}
