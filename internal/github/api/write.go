package api

import (
	"context"
	"errors"
)

// MaxBody is the most characters in a comment.
const MaxBody = 65536

// Lines are some lines of one side of a diff. The zero value stands for the whole file.
type Lines struct {
	Side        string
	First, Last int
}

type node struct{ ID, URL string }

var errNoResult = errors.New("GitHub did not confirm a write; nothing is lost, so try again")

// confirmed turns a mutation that has neither an error nor a result into an error.
func confirmed(id string, err error) error {
	if err == nil && id == "" {
		return errNoResult
	}
	return err
}

// Begin starts a pending review of a commit, which only the viewer sees, and returns its id.
func (c *Client) Begin(ctx context.Context, pull, commit, body string) (string, error) {
	var data struct {
		AddPullRequestReview struct{ PullRequestReview node }
	}
	err := c.write(ctx, "addPullRequestReview", "AddPullRequestReviewInput", "pullRequestReview{id}",
		variables{"pullRequestId": pull, "commitOID": commit, "body": body}, &data)
	id := data.AddPullRequestReview.PullRequestReview.ID
	return id, confirmed(id, err)
}

// ErrOutsideDiff is the answer for a thread on lines that GitHub does not take.
var ErrOutsideDiff = errors.New("the lines are outside the pull request's diff")

// AddThread adds a thread to a pending review, and returns its id.
func (c *Client) AddThread(ctx context.Context, review, path string, at Lines, body string) (string, error) {
	input := variables{"pullRequestReviewId": review, "path": path, "body": body}
	if at == (Lines{}) {
		input["subjectType"] = "FILE"
	} else if input["line"], input["side"] = at.Last, at.Side; at.First != at.Last {
		input["startLine"], input["startSide"] = at.First, at.Side
	}
	var data struct {
		AddPullRequestReviewThread struct{ Thread Thread }
	}
	err := c.write(ctx, "addPullRequestReviewThread", "AddPullRequestReviewThreadInput", "thread{id line comments(first:1){nodes{id}}}", input, &data)
	thread := data.AddPullRequestReviewThread.Thread
	refused, _ := errors.AsType[*Refusal](err)
	if at != (Lines{}) && (err == nil && thread.Line == 0 || refused != nil && (refused.Type == "UNPROCESSABLE" || refused.Type == "")) {
		for _, unplaced := range thread.Comments.Nodes { // GitHub may keep such a comment, and never show it.
			_ = c.DeleteComment(ctx, unplaced.ID)
		}
		return "", ErrOutsideDiff
	}
	return thread.ID, confirmed(thread.ID, err)
}

// AddReply adds a reply to a pending review.
func (c *Client) AddReply(ctx context.Context, review, thread, body string) error {
	var data struct {
		AddPullRequestReviewThreadReply struct{ Comment node }
	}
	err := c.write(ctx, "addPullRequestReviewThreadReply", "AddPullRequestReviewThreadReplyInput", "comment{id}",
		variables{"pullRequestReviewId": review, "pullRequestReviewThreadId": thread, "body": body}, &data)
	return confirmed(data.AddPullRequestReviewThreadReply.Comment.ID, err)
}

// DeleteComment takes a comment out of a pending review.
func (c *Client) DeleteComment(ctx context.Context, id string) error {
	return c.write(ctx, "deletePullRequestReviewComment", "DeletePullRequestReviewCommentInput", "clientMutationId", variables{"id": id}, new(any))
}

// Discard deletes a pending review.
func (c *Client) Discard(ctx context.Context, review string) error {
	return c.write(ctx, "deletePullRequestReview", "DeletePullRequestReviewInput", "pullRequestReview{id}",
		variables{"pullRequestReviewId": review}, new(any))
}

// Submit publishes a pending review, and returns its address. event is COMMENT, APPROVE or REQUEST_CHANGES.
func (c *Client) Submit(ctx context.Context, review, event, body string) (string, error) {
	var data struct {
		SubmitPullRequestReview struct{ PullRequestReview node }
	}
	err := c.write(ctx, "submitPullRequestReview", "SubmitPullRequestReviewInput", "pullRequestReview{url}",
		variables{"pullRequestReviewId": review, "event": event, "body": body}, &data)
	url := data.SubmitPullRequestReview.PullRequestReview.URL
	return url, confirmed(url, err)
}

// SetResolved resolves a thread, or opens it again.
func (c *Client) SetResolved(ctx context.Context, thread string, resolved bool) error {
	mutation, input := "unresolveReviewThread", "UnresolveReviewThreadInput"
	if resolved {
		mutation, input = "resolveReviewThread", "ResolveReviewThreadInput"
	}
	return c.write(ctx, mutation, input, "thread{isResolved}", variables{"threadId": thread}, new(any))
}
