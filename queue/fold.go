package queue

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
)

// Fold turns one document's records into its threads, in order of id. Deleted threads are
// included and marked. The result does not depend on the order of the records or on duplicates.
func Fold(records []Record) []Thread {
	sorted := make([]*Record, len(records))
	for i := range records {
		sorted[i] = &records[i]
	}
	return fold(sorted)
}

// FoldLines is [Fold] for lines.
func FoldLines(lines []*Line) []Thread {
	records := make([]*Record, len(lines))
	for i, line := range lines {
		records[i] = &line.Record
	}
	return fold(slices.DeleteFunc(records, func(r *Record) bool { return r.Kind == "" }))
}

func fold(sorted []*Record) []Thread {
	slices.SortFunc(sorted, compare)
	sorted = slices.CompactFunc(sorted, func(a, b *Record) bool { return compare(a, b) == 0 })

	var byThread [][]*Record
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n].ThreadID() == sorted[0].ThreadID() {
			n++
		}
		byThread, sorted = append(byThread, sorted[:n]), sorted[n:]
	}
	threads := make([]Thread, len(byThread))
	parallel.Each(len(threads), func(i int) { threads[i] = foldThread(oncePerRID(byThread[i])) })
	// A thread has no entry when its comment's line is torn, or is on another branch.
	return slices.DeleteFunc(threads, func(t Thread) bool { return t.ID == "" })
}

// oncePerRID keeps the last of the records that share a rid. Such copies can differ: one that was moved to another
// file names that file, and a tool may have written one again without a field.
func oncePerRID(records []*Record) []*Record {
	if len(records) == 1 {
		return records
	}
	last := make(map[string]*Record, len(records))
	for _, r := range records {
		last[r.RID] = r
	}
	return slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return r.RID != "" && last[r.RID] != r })
}

// compare is a total order on records that groups threads and puts the winner of a conflict last.
func compare(a, b *Record) int {
	if c := cmp.Compare(a.ThreadID(), b.ThreadID()); c != 0 {
		return c
	}
	if c := cmp.Or(a.Timestamp.Compare(b.Timestamp.Time), a.rank()-b.rank(), cmp.Compare(a.RID, b.RID)); c != 0 {
		return c
	}
	// Duplicates, or records without a rid. One that cannot be encoded compares as empty.
	left, _ := json.Marshal(a)
	right, _ := json.Marshal(b)
	return bytes.Compare(left, right)
}

func (r *Record) rank() int {
	switch r.Kind {
	case KindDelete:
		return 2
	case KindResolve, KindMarker:
		return 1
	}
	return 0
}

func foldThread(records []*Record) Thread {
	t := Thread{Type: Comment, For: Agent, Author: Author{Kind: Human}}
	var receipts []*Record // resolves and reads, which hold only for the body that they saw
	for _, r := range records {
		switch r.Kind {
		case KindRename, KindShare:
			continue
		case KindComment, KindEdit, KindRestore, KindDelete:
			t.enter(r)
		case KindMove:
			t.reword(r)
			t.place(r)
		case KindRoute:
			t.route(r)
		case KindReply:
			if r.Comment != nil {
				t.Replies = append(t.Replies, Reply{
					Author: r.author(Human), Comment: *r.Comment, Timestamp: r.Timestamp.Time, ID: r.RID, For: t.For, Origin: r.Origin,
				})
			}
		case KindAmend:
			t.amend(r)
		case KindOrigin:
			t.Origin = r.Origin
		case KindProposal:
			t.propose(r)
		case KindApplied:
			t.Accepted, t.Changes = !r.Withdrawn, r.Changes
		case KindResolve, KindMarker, KindConsumed:
			receipts = append(receipts, r)
		case KindReopen:
			t.ReopenedBy = r.author(Human).Kind
			receipts = slices.DeleteFunc(receipts, func(r *Record) bool { return r.Kind != KindConsumed })
		}
		if r.Kind == KindReopen || r.Kind == KindRestore && r.MovedFrom == "" || r.Kind == KindRoute && r.For == Agent {
			t.Returned = r.Timestamp.Time
		}
		t.Newest = r.Timestamp.Time
		if r.rank() == 0 && r.Kind != KindConsumed && r.Kind != KindApplied && r.Kind != KindOrigin && r.author(Human).Kind == Human {
			t.Touched = r.Timestamp.Time
		}
	}
	for _, r := range receipts {
		t.receive(r)
	}
	return t
}

func (t *Thread) enter(r *Record) {
	if r.Entry == nil {
		return
	}
	first := t.ID == ""
	if first {
		t.ID, t.Author, t.Created, t.Origin = r.ID, r.author(Human), r.Timestamp.Time, r.Origin
	}
	t.Deleted, t.MovedTo = r.Kind == KindDelete, r.MovedTo
	t.HasMoved = t.HasMoved || r.MovedTo != "" || r.MovedFrom != ""
	if t.Deleted {
		return
	}
	t.Entry = *r.Entry
	if r.Branch != "" || r.Commit != "" {
		t.Branch, t.Commit = r.Branch, r.Commit
	}
	t.Foreign = t.Foreign || r.V == 0
	if first || r.Kind != KindRestore {
		t.Updated = r.Timestamp.Time
	}
	switch {
	case r.Kind == KindRestore && !first: // It only repeats a body, and another clone may have had a newer one.
	case r.Generated:
		t.Comment = ""
	case r.Comment != nil:
		t.Comment = *r.Comment
	}
	t.reword(r)
	t.route(r)
	t.place(r)
}

func (t *Thread) reword(r *Record) {
	if slices.Contains([]Type{Comment, Text, Remove, Point}, r.Type) {
		t.Type = r.Type
	}
	if r.Before != nil {
		t.Before = *r.Before
	}
	if r.Places != nil {
		t.Places = *r.Places
	}
	if r.After != nil && (*r.After != t.After || !reflect.DeepEqual(r.Markup, t.Markup)) {
		// A new wording is the latest word: it sets aside a proposal that answered the old one.
		t.After, t.Markup, t.Proposal, t.Accepted, t.Changes = *r.After, r.Markup, nil, false, nil
	}
}

func (t *Thread) route(r *Record) {
	if r.For == Human || r.For == Agent {
		t.For = r.For
	}
}

// place takes the fields that say where a comment is together, since they describe one spot.
func (t *Thread) place(r *Record) {
	if len(r.Anchor) > 0 || r.Page != nil {
		t.RawAnchor, t.Source, t.Page, t.Visual, t.Scope, t.Old = r.Anchor, r.Source, r.Page, r.Visual, r.Scope, r.Old
	}
}

func (t *Thread) propose(r *Record) {
	if r.Withdrawn {
		t.Proposal = nil
	} else if r.Proposal != nil {
		proposal := *r.Proposal
		proposal.Author, proposal.Created = r.author(Agent), r.Timestamp.Time
		t.Proposal, t.Accepted, t.Changes = &proposal, false, nil
	}
}

func (t *Thread) receive(r *Record) {
	through := cmp.Or(r.Through, r.ConsumedThrough, r.Timestamp)
	if t.Updated.After(through.Time) {
		return
	}
	if r.Kind == KindConsumed || r.Kind == KindMarker && r.V == 0 {
		t.ConsumedAt = r.Timestamp.Time
	}
	if r.Kind != KindConsumed {
		t.Resolved, t.ResolvedBy, t.ResolvedAt = true, new(r.author(Agent)), r.Timestamp.Time
		t.Rejected = r.Rejected
	}
}

// author returns who wrote the record, or a nameless member of the party that usually does.
func (r *Record) author(usual Party) Author {
	author := Author{Kind: usual}
	if r.Author != nil {
		author = *r.Author
	}
	if author.Kind != Human && author.Kind != Agent {
		author.Kind = usual
	}
	return author
}
