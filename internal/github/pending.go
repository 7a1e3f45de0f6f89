package github

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// begunHere is the body of a pending review that Sidenote began. Submitting replaces it.
func begunHere() string { return marker{Local: "pending"}.html() }

// A pendingReview is the user's review that is not submitted. GitHub allows one, and it is empty if there is none.
type pendingReview struct {
	api.Review
	ours   []pendingComment // left by a push that did not finish
	theirs int              // comments that the user wrote on GitHub
}

type pendingComment struct {
	api.Comment
	thread  string
	isShown bool // GitHub has it on its lines
}

func pendingIn(said api.Conversation) (pending pendingReview) {
	if i := slices.IndexFunc(said.Reviews, func(r api.Review) bool { return r.State == api.Pending && r.ViewerDidAuthor }); i >= 0 {
		pending.Review = said.Reviews[i]
	}
	for _, t := range said.Threads {
		for i, c := range t.Comments.Nodes {
			switch {
			case c.State != api.Pending:
			case parseRemark(c.Body).Local == "":
				pending.theirs++
			default:
				pending.ours = append(pending.ours, pendingComment{c, t.ID, i > 0 || t.IsOnFile() || t.Line > 0})
			}
		}
	}
	return pending
}

func (r pendingReview) message() string { return parseRemark(r.Body).comment }

// describe says what the user has written in the review on GitHub, or returns "" if it is all Sidenote's.
func (r pendingReview) describe() string {
	if r.ID == "" || strings.TrimSpace(r.Body) == begunHere() && r.theirs == 0 {
		return ""
	}
	text := "You have a pending review on GitHub, with " + handoff.Count(r.theirs, "comment")
	if r.message() != "" {
		text += " and a message"
	}
	return text + "."
}

func (item Item) isIn(c pendingComment) bool {
	body := plaintext.CRLFToLF(c.Body)
	return c.isShown && (body == item.body || body == item.onFile)
}

// resume returns a pending review of the head that holds, of Sidenote's comments, only some of the draft's.
func (p *PullRequest) resume(ctx context.Context, d *Draft) (review pendingReview, err error) {
	review = d.begun
	isStale := func(c pendingComment) bool {
		return !slices.ContainsFunc(d.Items, func(item Item) bool { return item.isIn(c) })
	}
	isOld := review.ID != "" && cmp.Or(review.Commit.OID, p.HeadRefOID) != p.HeadRefOID
	switch {
	case d.Pending != "" && isOld:
		return review, errors.New("your pending review on GitHub is of an earlier commit, so nothing was published; submit or discard it there")
	case d.Pending != "":
		for _, c := range slices.Backward(review.ours) {
			if isStale(c) && err == nil {
				err = p.client.DeleteComment(ctx, c.ID)
			}
		}
		return review, err
	case isOld || slices.ContainsFunc(review.ours, isStale):
		if err := p.client.Discard(ctx, review.ID); err != nil {
			return review, err
		}
	case review.ID != "":
		return review, nil
	}
	id, err := p.client.Begin(ctx, p.ID, p.HeadRefOID, begunHere())
	return pendingReview{Review: api.Review{ID: id}}, err
}
