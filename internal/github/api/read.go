package api

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// The values of GitHub's enumerations that are used here.
const (
	Left    = "LEFT"
	Right   = "RIGHT"
	Pending = "PENDING"
)

// An Account is a person or an organisation. It is empty for one that was deleted.
type Account struct{ Login string }

// A Commit names one.
type Commit struct{ OID string }

// A PullRequest is one without its reviews.
type PullRequest struct {
	ID, URL, Title           string
	Number                   int
	HeadRefName, BaseRefName string
	HeadRefOID, BaseRefOID   string
	HeadRepositoryOwner      Account
	ViewerDidAuthor          bool
}

const pullFields = "id number url title headRefName baseRefName headRefOid baseRefOid headRepositoryOwner{login} viewerDidAuthor"

// A Review is a verdict and its message.
type Review struct {
	ID, URL, State, Body string
	Author               Account
	Commit               Commit
	ViewerDidAuthor      bool
}

// A Thread is a conversation on some lines of a file, or on all of it. A line that GitHub does not give is 0.
type Thread struct {
	ID, Path                        string
	Line, StartLine                 int // in the head; Line is the last
	OriginalLine, OriginalStartLine int // in the first comment's commit
	DiffSide, StartDiffSide         string
	SubjectType                     string
	IsResolved                      bool
	ResolvedBy                      Account
	ViewerCanReply                  bool
	Comments                        Page[Comment]
}

// IsOnFile reports whether the thread is on its file as a whole.
func (t Thread) IsOnFile() bool { return t.SubjectType == "FILE" }

// A Comment is one in a [Thread].
type Comment struct {
	ID, URL, State, Body, DiffHunk string
	Author                         Account
	CreatedAt                      time.Time
	OriginalCommit                 Commit
	ViewerDidAuthor                bool
}

// A Page is a part of a list.
type Page[T any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []T
}

const (
	pageInfo     = "pageInfo{hasNextPage endCursor}"
	commentsPage = pageInfo + " nodes{id url state body diffHunk author{login} createdAt originalCommit{oid} viewerDidAuthor}"
	threadsPage  = pageInfo + " nodes{id path line startLine originalLine originalStartLine diffSide startDiffSide subjectType " +
		"isResolved resolvedBy{login} viewerCanReply comments(first:100){" + commentsPage + "}}"
	reviewsPage = pageInfo + " nodes{id url state body author{login} commit{oid} viewerDidAuthor}"

	// maxPages and maxRead bound what one pull request may hold, and so a server whose pages never end.
	maxPages = 500
	maxRead  = 128 << 20
)

// PullRequest returns the one with a number.
func (c *Client) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	var data struct {
		Repository struct{ PullRequest PullRequest }
	}
	err := c.ask(ctx, "query($owner:String!,$name:String!,$number:Int!){repository(owner:$owner,name:$name){pullRequest(number:$number){"+
		pullFields+"}}}", variables{"owner": c.Owner, "name": c.Name, "number": number}, &data)
	refused, _ := errors.AsType[*Refusal](err)
	if err == nil && data.Repository.PullRequest.ID == "" || refused != nil && refused.Type == "NOT_FOUND" && refused.At == "pullRequest" {
		err = fmt.Errorf("%s has no pull request %d; check the number, or set GH_REPO if it is in another repository", c, number)
	}
	return data.Repository.PullRequest, err
}

// From returns the open pull requests from branches of a name, in any fork, newest first.
func (c *Client) From(ctx context.Context, branch string) ([]PullRequest, error) {
	var data struct {
		Repository struct{ PullRequests Page[PullRequest] }
	}
	err := c.ask(ctx, "query($owner:String!,$name:String!,$branch:String!){repository(owner:$owner,name:$name){"+
		"pullRequests(headRefName:$branch,states:[OPEN],first:100,orderBy:{field:CREATED_AT,direction:DESC}){nodes{"+pullFields+"}}}}",
		variables{"owner": c.Owner, "name": c.Name, "branch": branch}, &data)
	return data.Repository.PullRequests.Nodes, err
}

// Conversation is all that has been said in a pull request's reviews, with the viewer's pending one.
type Conversation struct {
	Threads []Thread // each with all its comments
	Reviews []Review
}

// Conversation reads every page, or fails: what is missing from the result counts as deleted.
func (c *Client) Conversation(ctx context.Context, pull string) (all Conversation, err error) {
	r := &reading{Client: c, ctx: ctx, until: c.transport.read + maxRead}
	if all.Threads, err = pages[Thread](r, pull, "", "PullRequest", "reviewThreads(first:50,after:$after){"+threadsPage+"}"); err != nil {
		return all, err
	}
	for i := range all.Threads {
		if comments := &all.Threads[i].Comments; comments.PageInfo.HasNextPage {
			rest, err := pages[Comment](r, all.Threads[i].ID, comments.PageInfo.EndCursor, "PullRequestReviewThread",
				"comments(first:100,after:$after){"+commentsPage+"}")
			if err != nil {
				return all, err
			}
			comments.Nodes = append(comments.Nodes, rest...)
		}
	}
	all.Reviews, err = pages[Review](r, pull, "", "PullRequest", "reviews(first:100,after:$after){"+reviewsPage+"}")
	return all, err
}

// A reading is the requests for one conversation.
type reading struct {
	*Client
	ctx   context.Context
	pages int
	until int64
}

// pages reads one list of a node, from a cursor on.
func pages[T any](r *reading, node, after, nodeType, list string) (nodes []T, err error) {
	for {
		if r.pages++; r.pages > maxPages || r.transport.read > r.until {
			return nil, fmt.Errorf("the pull request's reviews are over the limit of %d pages or %d MB", maxPages, maxRead>>20)
		}
		given := variables{"id": node}
		if after != "" {
			given["after"] = after
		}
		var data struct{ Node map[string]*Page[T] } // It has that list alone.
		if err := r.ask(r.ctx, "query($id:ID!,$after:String){node(id:$id){...on "+nodeType+"{"+list+"}}}", given, &data); err != nil {
			return nil, err
		}
		var page *Page[T]
		for _, page = range data.Node {
			break
		}
		if page == nil {
			return nil, errors.New("GitHub's reply is not complete; nothing is lost, so try again")
		}
		if nodes, after = append(nodes, page.Nodes...), page.PageInfo.EndCursor; !page.PageInfo.HasNextPage {
			return nodes, nil
		}
	}
}
